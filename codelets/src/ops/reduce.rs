//! Sums along the first axis.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
    vertex::Instantiated,
};

use super::{
    ShapeError,
    plan::{settle, spread},
    shape::require,
};
use crate::reduce_add::ReduceAdd;

/// The sum of `partials` along their first axis, in float and in order. Each tile takes an even share of the result.
pub fn reduce_add<Out: Float, Partial: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    partials: &Tensor<Partial>,
) -> Result<Tensor<Out>, ShapeError>
where
    ReduceAdd<Out, Partial, false>: Instantiated,
{
    let fits = partials.shape().first().is_some_and(|&depth| depth <= u16::MAX.into());
    require("partials", partials, fits, "a first axis of at most 65535")?;
    let (depth, shape) = (partials.shape()[0], &partials.shape()[1..]);
    let (output, set) = (graph.variable::<Out>("reduce_add/output", shape), graph.compute_set("reduce_add"));
    let (rows, sums) = (partials.reshape([depth, output.len()]), output.flatten());
    let column_bytes = depth * size_of::<Partial>();
    for (tile, columns) in spread(graph, output.len(), column_bytes, size_of::<Out>().min(size_of::<Partial>())) {
        let vertex = ReduceAdd::<Out, Partial, false>::binding()
            .num_partials(depth)
            .num_elems(columns.len())
            .partials(settle(graph, rows.slice_axis(1, columns.clone()), tile).rows())
            .out(settle(graph, sums.slice(columns), tile));
        graph.add_vertex(set, tile, vertex);
    }
    steps.push(set.into());
    Ok(output)
}
