//! Refuses writes to constants, and two writes to one element in a step.

use crate::graph::{
    ProblemKind,
    interval::{Interval, IntervalSet, for_each_overlap},
    problem::Problems,
    variable::{Variable, describe},
    vertices::VertexSet,
};

fn writes_constant(variables: &[Variable], intervals: &[Interval]) -> Option<String> {
    let mut written = intervals.iter().map(|interval| &variables[interval.variable as usize]);
    written
        .find(|variable| variable.constant.is_some())
        .map(|constant| format!("writes the constant `{}`", constant.name))
}

fn writes_twice(variables: &[Variable], twice: Interval) -> String {
    format!("writes a broadcast view, which has {} more than once", describe(variables, twice))
}

/// Why a copy or the host cannot write `intervals`, in words that follow the name of the writer.
pub(in crate::graph) fn check_destination(
    variables: &[Variable],
    intervals: &[Interval],
) -> Result<(), (ProblemKind, String)> {
    if let Some(why) = writes_constant(variables, intervals) {
        return Err((ProblemKind::Constant, why));
    }
    let mut repeated = None;
    for_each_overlap(intervals.iter().map(|&interval| (interval, ())).collect(), |twice, _| {
        repeated.get_or_insert(twice);
    });
    repeated.map_or(Ok(()), |twice| Err((ProblemKind::Broadcast, writes_twice(variables, twice))))
}

pub(super) fn check_edges(set: &VertexSet, shared: &IntervalSet, variables: &[Variable], problems: &mut Problems) {
    let mut refuse = |kind, edge, why: &dyn Fn() -> String| {
        let message = || format!("in compute set `{}`, {} {}", set.name, set.describe(edge), why());
        problems.add(kind, set.subject(edge), message);
    };
    let mut writes = Vec::new();
    for (index, edge) in (0_u32..).zip(&set.edges).filter(|(_, edge)| set.field_of(edge).role.is_writable()) {
        let intervals = set.intervals_of(edge);
        match writes_constant(variables, intervals) {
            Some(why) => refuse(ProblemKind::Constant, edge, &|| why.clone()),
            None => writes.extend(intervals.iter().map(|&interval| (interval, index))),
        }
    }
    for_each_overlap(writes, |twice, [first, second]| {
        let (edge, other) = (&set.edges[first as usize], &set.edges[second as usize]);
        if first == second {
            refuse(ProblemKind::Broadcast, edge, &|| writes_twice(variables, twice));
        } else if !shared.contains(&[twice]) {
            refuse(ProblemKind::TwoWriters, edge, &|| {
                let (other, elements) = (set.describe(other), describe(variables, twice));
                format!("and {other} both write {elements}: give each its own slice, or `share` the tensor")
            });
        }
    });
}
