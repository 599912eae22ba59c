//! Takes rows of a table by indices that are known only when the program runs.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
};

use super::{
    ShapeError,
    mapping::{settle, settle_evenly},
    plan::{Axis, Block, Cost, Plan, STEP},
    shape::{instance, require, sound},
};
use crate::gather::cycles;

/// `table.index(i)` for each of `indices`, whose shape takes the place of the table's first axis.
///
/// The run fails if an index is not within the table. The elements may be `f32`, `Half` or `i32`.
///
/// # Errors
/// If the table has no rows, or its elements are of another type.
pub fn gather<T: Element>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    table: &Tensor<T>,
    indices: &Tensor<u32>,
) -> Result<Tensor<T>, ShapeError> {
    require("table", table, table.shape().first().is_some_and(|&rows| rows > 0), "at least one row")?;
    sound("indices", indices)?;
    let (rows, count, width) = (table.shape()[0], indices.len(), table.len() / table.shape()[0]);
    let (shape, vertex) =
        ([indices.shape(), &table.shape()[1..]].concat(), instance(format!("LookUpRows<{}>", T::TYPE))?);
    let bytes =
        |rows: usize, count: usize, width: usize| (rows + count) * width * size_of::<T>() + count * size_of::<u32>();
    let axes = [(rows, 1), (count, 1), (width, 16)].map(|(len, grain)| Axis { len, grain });
    // A piece of a row costs at least a cycle to exchange, which keeps the table's blocks from being needlessly narrow.
    let plan = Plan::new(graph, axes, |[rows, count, width], [parts, ..]| Cost {
        cycles: cycles::<T>(count, width) + rows + if parts > 1 { STEP + bytes(0, count, width) / 4 } else { 0 },
        bytes: bytes(rows, count, width),
    })?;
    let parts = plan.parts[0];
    let picking = Plan::new(graph, [Axis { len: parts, grain: parts }, axes[1], axes[2]], |[_, count, width], _| {
        Cost { cycles: cycles::<T>(count, width), bytes: bytes(parts * count, count, width) }
    })?;

    settle_evenly(graph, indices);
    let (table, indices) = (table.reshape([rows, width]), indices.flatten());
    let binding = |graph: &mut Graph, block: &Block<3>, out: &Tensor<T>| {
        Binding::new(vertex)
            .set("indices", block.of(&indices, [1]))
            .set("out", block.claim(graph, block.of(out, [1, 2])))
            .set("width", block.ranges[2].len())
            .set("tableRows", rows)
            .set("first", block.ranges[0].start)
            .set("rows", block.ranges[0].len())
    };
    graph.scope("gather", |graph| {
        let candidates = graph.variable::<T>("rows", [parts, count, width]);
        plan.add_steps(graph, steps, "look up", |graph, block| {
            let own = settle(graph, block.of(&table, [0, 2]), block.tile);
            binding(graph, block, &candidates.index(block.part[0])).set("table", own).set("partRows", 0)
        });
        if parts == 1 {
            return Ok(candidates.reshape(shape));
        }
        graph.mark_transient(&candidates);
        let output = graph.variable::<T>("output", [count, width]);
        picking.add_steps(graph, steps, "pick", |graph, block| {
            binding(graph, block, &output).set("table", block.of(&candidates, [0, 1, 2])).set("partRows", plan.block[0])
        });
        Ok(output.reshape(shape))
    })
}
