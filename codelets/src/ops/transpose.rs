//! Rearranges an operand whose last axis is not the one that is consecutive in memory.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
};

use super::{
    ShapeError,
    mapping::settle_evenly,
    plan::{Axis, Cost, Plan, transient},
    shape::instance,
};
use crate::transpose::cycles;

/// `tensor`, which has at least two axes, with the last two exchanged.
pub(super) fn swap_last_axes<T: Element>(tensor: &Tensor<T>) -> Tensor<T> {
    let rank = tensor.shape().len();
    tensor.permute(Vec::from_iter((0..rank - 2).chain([rank - 1, rank - 2])))
}

/// Whether the first two elements along the last axis are side by side in one variable.
fn has_consecutive_rows<T: Element>(tensor: &Tensor<T>) -> bool {
    let first_row = (1..tensor.shape().len()).fold(tensor.clone(), |part, _| part.index(0));
    first_row.slice(0..first_row.len().min(2)).is_contiguous()
}

/// The values of `tensor`, all on tiles, in a form whose rows can be exchanged whole.
///
/// The rows of a transposed view would be exchanged element by element, so tiles transpose it in blocks first.
pub(super) fn with_consecutive_rows<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    tensor: &Tensor<T>,
) -> Result<Tensor<T>, ShapeError> {
    let source = match *tensor.shape() {
        [.., rows, _] if rows > 1 && !tensor.is_empty() && !has_consecutive_rows(tensor) => {
            Some(swap_last_axes(tensor))
        }
        _ => None,
    };
    let Some(source) = source.filter(has_consecutive_rows) else {
        settle_evenly(graph, tensor);
        return Ok(tensor.clone());
    };
    let [rows, columns] = *source.shape().last_chunk().expect("it has two axes");
    let (batches, vertex) = (source.len() / (rows * columns), instance(format!("TransposeMatrices<{}>", T::TYPE))?);
    let axes = [Axis { len: batches, grain: 1 }, Axis { len: rows, grain: 32 }, Axis { len: columns, grain: 32 }];
    let plan = Plan::new(graph, axes, |block, _| {
        let elements = block.iter().product();
        Cost { cycles: cycles(elements), bytes: 2 * elements * size_of::<T>() }
    })?;
    settle_evenly(graph, &source);
    let source = source.reshape([batches, rows, columns]);
    let transposed = transient::<T>(graph, "transposed", [batches, columns, rows]);
    plan.add_steps(graph, steps, "transpose", |graph, block| {
        let [batches, rows, columns] = block.ranges.each_ref().map(ExactSizeIterator::len);
        Binding::new(vertex)
            .set("source", block.of(&source, [0, 1, 2]))
            .set("destination", block.claim(graph, block.of(&transposed, [0, 2, 1])))
            .set("batches", batches)
            .set("rows", rows)
            .set("columns", columns)
    });
    Ok(transposed.reshape(tensor.shape()))
}
