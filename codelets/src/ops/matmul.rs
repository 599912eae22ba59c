//! The matrix product.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
};

use super::{
    ShapeError,
    mapping::{GRAIN, even_shares},
    plan::{Axis, Block, Cost, Plan, transient},
    shape::{broadcast_shape, instance, require, sound},
    transpose::{swap_last_axes, with_consecutive_rows},
};
use crate::matmul::{BAND, cycles};

/// The product of matrices `[.., rows, inner]` and `[.., inner, columns]`, whose other axes are broadcast together.
///
/// Products are summed in float, and rounded once. It is quickest when `right` is the transpose of a variable, as it is
/// for weights that are stored `[outputs, inputs]`. Otherwise it takes one more step, to transpose `right`.
///
/// # Errors
/// If an operand has fewer than two axes, the inner lengths differ, or the other axes do not broadcast.
pub fn matmul<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    left: &Tensor<T>,
    right: &Tensor<T>,
) -> Result<Tensor<T>, ShapeError> {
    require("left", left, left.shape().len() >= 2, "at least two axes")?;
    require("right", right, right.shape().len() >= 2, "at least two axes")?;
    let (left_batch, &[rows, inner]) = left.shape().split_last_chunk().expect("it has two axes");
    let (right_batch, &[depth, columns]) = right.shape().split_last_chunk().expect("it has two axes");
    require("right", right, depth == inner, &format!("{inner} rows, since `left` has shape {:?}", left.shape()))?;
    let batch = broadcast_shape(left_batch, right_batch);
    require("right", right, batch.is_some(), &format!("first axes that broadcast with {left_batch:?}"))?;
    let batch = batch.unwrap_or_default();
    let shape = |rows, columns| [&batch[..], &[rows, columns]].concat();
    sound("left", &left.broadcast(shape(rows, inner)))?;
    sound("right", &right.broadcast(shape(inner, columns)))?;

    // Against a single matrix, a batch is just more rows.
    let (count, is_single) = (batch.iter().product::<usize>(), right_batch.iter().product::<usize>() == 1);
    let (batches, all_rows) = if is_single { (1, count * rows) } else { (count, rows) };
    let plan = plan::<T>(graph, [batches, all_rows, columns, inner])?;
    graph.scope("matmul", |graph| {
        let left = with_consecutive_rows(graph, steps, left)?.broadcast(shape(rows, inner));
        let right = with_consecutive_rows(graph, steps, &swap_last_axes(right))?;
        let right = if is_single { right } else { right.broadcast(shape(columns, inner)) };
        let (left, right) = (left.reshape([batches, all_rows, inner]), right.reshape([batches, columns, inner]));
        let partials = multiply_blocks(graph, steps, &plan, &left, &right)?;
        let output = graph.variable::<T>("output", shape(rows, columns));
        sum_blocks(graph, steps, &plan, &partials, &output.reshape([batches, all_rows, columns]))?;
        Ok(output)
    })
}

/// The number of results in a block.
fn results(block: &Block<4>) -> usize {
    block.ranges[..3].iter().map(ExactSizeIterator::len).product()
}

/// The partial products of all the blocks that have the same results as `block`, with a row for each.
fn partials_with(partials: &Tensor<f32>, plan: &Plan<4>, block: &Block<4>) -> Tensor<f32> {
    partials.index(block.number / plan.parts[3])
}

/// Gives each block's products, which stay in one piece on its tile.
fn multiply_blocks<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    plan: &Plan<4>,
    left: &Tensor<T>,
    right: &Tensor<T>,
) -> Result<Tensor<f32>, ShapeError> {
    let vertex = instance(format!("MatMulPartial<{}>", T::TYPE))?;
    let shape = [plan.parts[..3].iter().product(), plan.parts[3], plan.block[..3].iter().product()];
    let partials = transient::<f32>(graph, "partials", shape);
    plan.add_steps(graph, steps, "products", |graph, block| {
        let [batches, rows, columns, inner] = block.ranges.each_ref().map(ExactSizeIterator::len);
        let out = block.claim(graph, partials_with(&partials, plan, block).index(block.part[3]));
        Binding::new(vertex)
            .set("left", block.of(left, [0, 1, 3]))
            .set("right", block.of(right, [0, 2, 3]))
            .set("out", out.slice(0..results(block)))
            .set("batches", batches)
            .set("rows", rows)
            .set("columns", columns)
            .set("inner", inner)
    });
    Ok(partials)
}

/// The tiles that split an inner axis each add up a share of their results, and send it to an evenly spread `output`.
fn sum_blocks<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    plan: &Plan<4>,
    partials: &Tensor<f32>,
    output: &Tensor<T>,
) -> Result<(), ShapeError> {
    let vertex = instance(format!("poplin::ReduceAdd<{},float,false,false>", T::TYPE))?;
    let flat = output.flatten();
    even_shares::<T>(graph, flat.len()).for_each(|(tile, elements)| graph.map(&flat.slice(elements), tile));
    plan.add_steps(graph, steps, "sums", |_, block| {
        let each = results(block).div_ceil(plan.parts[3]).next_multiple_of(GRAIN);
        let [start, end] = [0, 1].map(|next| ((block.part[3] + next) * each).min(results(block)));
        Binding::new(vertex)
            .set("partials", partials_with(partials, plan, block).slice_axis(1, start..end).rows())
            .set("out", block.of(output, [0, 1, 2]).regions(std::slice::from_ref(&(start..end))))
            .set("numPartials", plan.parts[3])
            .set("numElems", end - start)
    });
    Ok(())
}

/// The plan for so many batches, rows, columns and inner elements.
fn plan<T: Float>(graph: &Graph, [batches, rows, columns, inner]: [usize; 4]) -> Result<Plan<4>, ShapeError> {
    let axes = [(batches, 1), (rows, BAND), (columns, 4), (inner, 32)].map(|(len, grain)| Axis { len, grain });
    let chip_bytes = graph.target().tiles() * graph.room();
    let partial_bytes = [batches, rows, columns].into_iter().fold(size_of::<f32>(), usize::saturating_mul);
    Plan::new(graph, axes, |block @ [batches, rows, columns, inner], [.., splits]| {
        if partial_bytes.saturating_mul(splits) > chip_bytes || splits > u16::MAX.into() {
            return Cost::IMPOSSIBLE;
        }
        let results = batches * rows * columns;
        // Each partial is received and added on some tile, which takes about two cycles.
        let summing = if splits > 1 { splits + 2 * results } else { 0 };
        let bytes = batches * (rows + columns) * inner * size_of::<T>() + results * size_of::<f32>();
        Cost { cycles: cycles::<T>(block) + summing, bytes }
    })
}
