//! Functions of each element, or of each pair of elements, computed on the tiles that have them.

use std::{any::Any, fmt::Debug, ops::Range};

use vertex_runtime::{
    graph::{AnyTensor, Graph, Program, Tensor},
    prelude::*,
    vertex::Instance,
};

use super::{
    ShapeError,
    mapping::{Shares, settle_evenly, shares},
    plan::transient,
    shape::{broadcast_shape, instance, require, sound},
};
use crate::{
    binary_op::{BinaryOp, Comparison},
    unary_op::UnaryOp,
};

/// A value that is repeated so many times in a row is sent once and repeated by a vertex, and not sent for each.
const LEAST_REPEATED: usize = 8;

/// `operation` of each element.
///
/// # Errors
/// If the library has no vertex for this operation and type.
pub fn unary<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    operation: UnaryOp,
    input: &Tensor<T>,
) -> Result<Tensor<T>, ShapeError> {
    let vertex = instance(format!("popops::UnaryOp1D<{operation:?},{}>", T::TYPE))?;
    apply(graph, steps, &step_name(operation), [("input", input)], |[input], out| {
        Binding::new(vertex).set("in", input).set("out", out)
    })
}

/// The GELU of each element, in its exact form with the error function.
///
/// # Errors
/// As for [`unary`].
pub fn gelu<T: Float>(graph: &mut Graph, steps: &mut Vec<Program>, input: &Tensor<T>) -> Result<Tensor<T>, ShapeError> {
    unary(graph, steps, UnaryOp::GeluErf, input)
}

/// Each element converted to `Dst`, between `f32`, `Half` and the integers `i32` and `u8`, but not between those two.
///
/// A tensor that has the type already is given back as it is.
///
/// # Errors
/// If the library has no cast between the two types.
pub fn cast<Dst: Convert>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<impl Convert>,
) -> Result<Tensor<Dst>, ShapeError> {
    fn vertex<Src: Element, Dst: Element>(_: &Tensor<Src>) -> Result<&'static Instance, ShapeError> {
        instance(format!("popops::Cast1D<{},{}>", Src::TYPE, Dst::TYPE))
    }
    sound("input", input)?;
    if let Some(same) = same_type(input) {
        settle_evenly(graph, input);
        return Ok(same);
    }
    let vertex = vertex::<_, Dst>(input)?;
    apply(graph, steps, "cast", [("input", input)], |[input], out| {
        Binding::new(vertex).set("numElems", input.len()).set("src", input).set("dst", out)
    })
}

/// `tensor` itself, if its elements are of type `U`.
pub(super) fn same_type<U: Element>(tensor: &Tensor<impl Element>) -> Option<Tensor<U>> {
    (tensor as &dyn Any).downcast_ref().cloned()
}

/// `operation` of each pair of elements, once the two are broadcast to one shape as in NumPy.
///
/// The elements may be `f32` or `Half`, and also `i32` for a sum, a difference or a product.
///
/// # Errors
/// If the shapes do not broadcast, or the library has no vertex for this operation and type.
pub fn binary<T: Number>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    operation: BinaryOp,
    left: &Tensor<T>,
    right: &Tensor<T>,
) -> Result<Tensor<T>, ShapeError> {
    apply_to_pairs(graph, steps, operation, left, right)
}

/// Whether `comparison` holds for each pair of elements, once the two are broadcast to one shape as in NumPy.
///
/// # Errors
/// If the shapes do not broadcast.
pub fn compare<T: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    comparison: Comparison,
    left: &Tensor<T>,
    right: &Tensor<T>,
) -> Result<Tensor<bool>, ShapeError> {
    apply_to_pairs(graph, steps, comparison, left, right)
}

macro_rules! arithmetic {
    ($($name:ident, $operation:ident, $operator:literal;)*) => {$(
        #[doc = concat!("`left ", $operator, " right`, as [`binary`] computes it.")]
        ///
        /// # Errors
        /// As for [`binary`].
        pub fn $name<T: Number>(
            graph: &mut Graph,
            steps: &mut Vec<Program>,
            left: &Tensor<T>,
            right: &Tensor<T>,
        ) -> Result<Tensor<T>, ShapeError> {
            binary(graph, steps, BinaryOp::$operation, left, right)
        }
    )*};
}

arithmetic! {
    add, Add, "+";
    subtract, Subtract, "-";
    multiply, Multiply, "*";
    divide, Divide, "/";
}

fn apply_to_pairs<In: Element, Out: Element>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    operation: impl Debug,
    left: &Tensor<In>,
    right: &Tensor<In>,
) -> Result<Tensor<Out>, ShapeError> {
    let vertex = instance(format!("popops::BinaryOp1D<{operation:?},{}>", In::TYPE))?;
    apply(graph, steps, &step_name(operation), [("left", left), ("right", right)], |[left, right], out| {
        Binding::new(vertex).set("in1", left).set("in2", right).set("out", out)
    })
}

/// Adds a step called `name`, in which each tile has the `vertex` for its share of the named `operands` and the result.
fn apply<In: Element, Out: Element, const N: usize>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    name: &str,
    operands: [(&str, &Tensor<In>); N],
    vertex: impl Fn([Tensor<In>; N], Tensor<Out>) -> Binding<AnyTensor>,
) -> Result<Tensor<Out>, ShapeError> {
    let mut shape = Vec::new();
    for (role, operand) in operands {
        let both = broadcast_shape(&shape, operand.shape());
        require(role, operand, both.is_some(), &format!("one that broadcasts with {shape:?}"))?;
        shape = both.unwrap_or_default();
        sound(role, &operand.broadcast(&shape))?;
    }
    let operands = operands.map(|(_, operand)| operand);
    operands.iter().for_each(|operand| settle_evenly(graph, operand));
    let output = graph.variable::<Out>(format!("{name}/output"), &shape);
    let shares = shares(graph, output.len(), operands.into_iter().find(|operand| operand.len() == output.len()));
    let mut flat = Vec::new();
    for operand in operands {
        flat.push(graph.scope(name, |graph| broadcast(graph, steps, operand, &shape, &shares))?);
    }
    let set = graph.compute_set(name);
    for (&tile, regions) in &shares {
        let out = output.regions(regions);
        graph.map(&out, tile);
        graph.add_vertex(set, tile, vertex(std::array::from_fn(|at| flat[at].regions(regions)), out));
    }
    steps.push(set.into());
    Ok(output)
}

/// The elements of `operand` once it is broadcast to `shape`, along one axis, for tiles that take these `shares`.
fn broadcast<T: Element>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    operand: &Tensor<T>,
    shape: &[usize],
    shares: &Shares,
) -> Result<Tensor<T>, ShapeError> {
    // Along the axes from `split` on, the operand has one value.
    let ones = operand.shape().iter().rev().take_while(|&&len| len == 1).count();
    let split = if ones == operand.shape().len() { 0 } else { shape.len() - ones };
    let times: usize = shape[split..].iter().product();
    if times < LEAST_REPEATED {
        return Ok(operand.broadcast(shape).flatten());
    }
    let values = operand.reshape(&operand.shape()[..operand.shape().len() - ones]).broadcast(&shape[..split]).flatten();
    let vertex = instance(format!("RepeatValues<{}>", T::TYPE))?;
    let (repeated, set) = (transient::<T>(graph, "repeated", [values.len() * times]), graph.compute_set("repeat"));
    for (&tile, regions) in shares {
        let (mut positions, mut rows) = (Vec::new(), Vec::new());
        for &Range { start, end } in regions {
            positions.push(start / times..end.div_ceil(times));
            let row = |value: usize| repeated.slice(start.max(value * times)..end.min((value + 1) * times));
            rows.extend((start / times..end.div_ceil(times)).map(row));
        }
        graph.map(&repeated.regions(regions), tile);
        graph.add_vertex(set, tile, Binding::new(vertex).set("values", values.regions(&positions)).set("out", rows));
    }
    steps.push(set.into());
    Ok(repeated)
}

/// The name of an operation's variant in lower case, with underscores between its words.
fn step_name(operation: impl Debug) -> String {
    let mut name = String::new();
    for letter in format!("{operation:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
