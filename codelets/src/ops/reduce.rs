//! Sums, maxima and truth values along axes.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
    vertex::Instantiated,
};

use super::{
    ShapeError,
    elementwise::{cast, same_type},
    mapping::{settle, settle_evenly, spread},
    plan::{Axis, Cost, Plan, STEP},
    shape::{instance, require},
};
use crate::{
    reduce::{Reduction, cycles},
    reduce_add::ReduceAdd,
};

/// The sum of `input` along `axes`, which the result does not have. It is taken in float, and rounded once.
///
/// # Errors
/// If `input` lacks one of the axes, or one is named twice.
pub fn sum<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<T>,
    axes: impl AsRef<[usize]>,
) -> Result<Tensor<T>, ShapeError> {
    reduce::<T, f32>(graph, steps, Reduction::Sum, input, axes.as_ref())
}

/// The greatest of `input` along `axes`, which the result does not have. NaN is passed over.
///
/// # Errors
/// As for [`sum`], or if one of the axes is empty.
pub fn max<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<T>,
    axes: impl AsRef<[usize]>,
) -> Result<Tensor<T>, ShapeError> {
    let has_elements = axes.as_ref().iter().all(|&axis| input.shape().get(axis) != Some(&0));
    require("input", input, has_elements, "an element along each axis of a maximum")?;
    reduce::<T, f32>(graph, steps, Reduction::Max, input, axes.as_ref())
}

/// Whether any of `input` is true along `axes`, which the result does not have.
///
/// # Errors
/// As for [`sum`].
pub fn any(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<bool>,
    axes: impl AsRef<[usize]>,
) -> Result<Tensor<bool>, ShapeError> {
    reduce::<bool, bool>(graph, steps, Reduction::Any, input, axes.as_ref())
}

/// Whether all of `input` is true along `axes`, which the result does not have.
///
/// # Errors
/// As for [`sum`].
pub fn all(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<bool>,
    axes: impl AsRef<[usize]>,
) -> Result<Tensor<bool>, ShapeError> {
    reduce::<bool, bool>(graph, steps, Reduction::All, input, axes.as_ref())
}

fn reduce<T: Convert, Partial: Convert>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    reduction: Reduction,
    input: &Tensor<T>,
    axes: &[usize],
) -> Result<Tensor<T>, ShapeError> {
    let (shape, rank) = (input.shape(), input.shape().len());
    let (reduced, kept): (Vec<_>, Vec<_>) = (0..rank).partition(|axis| axes.contains(axis));
    require("input", input, reduced.len() == axes.len(), &format!("the axes {axes:?}, which must all differ"))?;
    // The axes after the last reduced one stay last, so that consecutive elements stay together.
    let (outer, inner) = kept.split_at(kept.partition_point(|axis| Some(axis) < reduced.last()));
    let lens = [outer, &reduced, inner].map(|axes| axes.iter().map(|&axis| shape[axis]).product::<usize>());
    settle_evenly(graph, input);
    let input = input.permute([outer, &reduced, inner].concat()).reshape(lens);
    graph.scope(format!("{reduction:?}").to_lowercase(), |graph| {
        let mut partials = reduce_parts::<T, Partial>(graph, steps, reduction, &input)?;
        while partials.shape()[1] > 1 {
            graph.mark_transient(&partials);
            partials = reduce_parts(graph, steps, reduction, &partials)?;
        }
        let results = partials.reshape(Vec::from_iter(kept.iter().map(|&axis| shape[axis])));
        same_type(&results).map(Ok).unwrap_or_else(|| {
            graph.mark_transient(&results);
            cast(graph, steps, &results)
        })
    })
}

/// Cuts the middle axis of `input` into parts, and reduces each part to one element.
fn reduce_parts<In: Convert, Out: Convert>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    reduction: Reduction,
    input: &Tensor<In>,
) -> Result<Tensor<Out>, ShapeError> {
    let vertex = instance(format!("ReduceAxis<{reduction:?},{},{}>", In::TYPE, Out::TYPE))?;
    let [outer, depth, inner] = [0, 1, 2].map(|axis| input.shape()[axis]);
    // With such a grain, each stage leaves far fewer partials than it was given.
    let axes = [(outer, 1), (depth, 32), (inner, 16)].map(|(len, grain)| Axis { len, grain });
    let plan = Plan::new(graph, axes, |block @ [outer, depth, inner], [_, parts, _]| Cost {
        cycles: cycles::<In>(block) + if parts > 1 { STEP + cycles::<Out>([1, parts, inner.min(16)]) } else { 0 },
        bytes: outer * inner * (depth * size_of::<In>() + size_of::<Out>()),
    })?;
    let partials = graph.variable::<Out>("partials", [outer, plan.parts[1], inner]);
    let by_part = partials.permute([1, 0, 2]);
    plan.add_steps(graph, steps, "reduce", |graph, block| {
        let [outer, depth, inner] = block.ranges.each_ref().map(ExactSizeIterator::len);
        Binding::new(vertex)
            .set("source", block.of(input, [0, 1, 2]))
            .set("destination", block.claim(graph, block.of(&by_part.index(block.part[1]), [0, 2])))
            .set("outer", outer)
            .set("depth", depth)
            .set("inner", inner)
    });
    Ok(partials)
}

/// The sum of `partials` along their first axis, in float and in order. Each tile takes an even share of the result.
///
/// # Errors
/// If `partials` has no first axis, or one longer than 65,535.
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
