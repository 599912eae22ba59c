//! Puts a finding in the terms of the graph: its compute set, its loops and its variable.

use crate::{
    finding::Finding,
    graph::{
        interval::IntervalList,
        variable::Variable,
        vertices::{Connection, VertexSet},
    },
};

/// Completes `finding`, which knows the number of its vertex in `set`.
pub(super) fn locate(finding: &mut Finding, set: &VertexSet, variables: &[Variable], iterations: &[u64]) {
    let Some(origin) = &mut finding.in_graph else { return };
    (origin.compute_set, origin.iterations) = (set.name.clone(), iterations.to_vec());
    // A graph that has been compiled has refused no vertex, so a vertex's number is its position.
    let mut edges = set.edges[set.list[origin.vertex].edges()].iter();
    let is_result = |edge: &&Connection| set.field_of(edge).role.is_writable() && !set.intervals_of(edge).is_empty();
    let edge = match finding.field {
        Some(field) => edges.filter(|edge| set.field_of(edge).name == field).nth(finding.row.unwrap_or(0)),
        None => edges.find(is_result),
    };
    let intervals = edge.map_or(&[][..], |edge| set.intervals_of(edge));
    let position = finding.field.and(finding.element).and_then(|element| usize::try_from(element).ok());
    let element = position.and_then(|at| IntervalList::new(intervals.to_vec()).cut(at..at + 1).next());
    let Some(variable) = element.as_ref().or(intervals.first()).map(|it| &variables[it.variable as usize]) else {
        return;
    };
    origin.variable = Some(variable.name.clone());
    origin.element = element.map(|element| element.start as usize);
    origin.index = origin.element.map(|position| {
        let along =
            |axis: usize| position / variable.shape[axis + 1..].iter().product::<usize>() % variable.shape[axis];
        (0..variable.shape.len()).map(along).collect()
    });
}
