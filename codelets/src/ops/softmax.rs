//! Softmax, with rows split over tiles when they are long or few.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
};

use super::{
    ShapeError,
    plan::{Axis, Block, Cost, Plan, transient},
    shape::{instance, require},
    transpose::with_consecutive_rows,
};
use crate::softmax::{apply_cycles, moments_cycles};

/// The exponentials of `input`, divided by their sum along `axis`. It is computed in float, and rounded once.
///
/// An element that is more than 67 below the greatest along the axis gives exactly zero, as minus infinity does.
///
/// # Errors
/// If `input` has no such axis.
pub fn softmax<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<T>,
    axis: usize,
) -> Result<Tensor<T>, ShapeError> {
    let rank = input.shape().len();
    require("input", input, axis < rank, &format!("an axis {axis}"))?;
    let axis_last = input.permute(Vec::from_iter((0..axis).chain(axis + 1..rank).chain([axis])));
    let (rows, width) = (axis_last.shape()[..rank - 1].iter().product(), input.shape()[axis]);
    let (measure, apply) =
        (instance(format!("SoftmaxMoments<{}>", T::TYPE))?, instance(format!("SoftmaxApply<{}>", T::TYPE))?);
    let axes = [Axis { len: rows, grain: 1 }, Axis { len: width, grain: 32 }];
    let plan = Plan::new(graph, axes, |[rows, width], [_, parts]| Cost {
        cycles: moments_cycles::<T>(rows, width) + apply_cycles(rows, width, parts),
        bytes: 2 * rows * (width * size_of::<T>() + parts * size_of::<f32>()),
    })?;
    graph.scope("softmax", |graph| {
        let source = with_consecutive_rows(graph, steps, &axis_last)?.reshape([rows, width]);
        let moments = transient::<f32>(graph, "moments", [rows, 2, plan.parts[1]]);
        let (output, by_part) = (graph.variable::<T>("output", [rows, width]), moments.permute([2, 0, 1]));
        let on_rows = |vertex, block: &Block<2>| {
            let [rows, width] = block.ranges.each_ref().map(ExactSizeIterator::len);
            Binding::new(vertex).set("source", block.of(&source, [0, 1])).set("rows", rows).set("width", width)
        };
        plan.add_steps(graph, steps, "moments", |graph, block| {
            on_rows(measure, block).set("moments", block.claim(graph, block.of(&by_part.index(block.part[1]), [0])))
        });
        plan.add_steps(graph, steps, "apply", |graph, block| {
            on_rows(apply, block)
                .set("moments", block.of(&moments, [0]))
                .set("destination", block.claim(graph, block.of(&output, [0, 1])))
                .set("parts", plan.parts[1])
        });
        Ok(output.reshape(axis_last.shape()).permute(Vec::from_iter((0..axis).chain([rank - 1]).chain(axis..rank - 1))))
    })
}
