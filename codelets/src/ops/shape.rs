//! Refuses tensors that an operation cannot take.

use std::fmt;

use vertex_runtime::{graph::Tensor, numbers::Element, registry, vertex::Instance};

/// A tensor has a shape or a type that an operation cannot take, or has a flaw. The graph is as it was, unless the
/// operation turned out to be too large for the chip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(pub(super) String);

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ShapeError {}

/// Refuses the argument `name` if it has a flaw.
pub(super) fn sound<T: Element>(name: &str, tensor: &Tensor<T>) -> Result<(), ShapeError> {
    tensor.flaw().map_or(Ok(()), |why| Err(ShapeError(format!("`{name}` is unusable: {why}"))))
}

/// Refuses the argument `name` unless it `fits`.
pub(super) fn require<T: Element>(name: &str, tensor: &Tensor<T>, fits: bool, needs: &str) -> Result<(), ShapeError> {
    sound(name, tensor)?;
    if fits { Ok(()) } else { Err(ShapeError(format!("`{name}` has shape {:?}, and needs {needs}", tensor.shape()))) }
}

/// Refuses the argument `name` unless it has just this shape.
pub(super) fn shaped<T: Element>(name: &str, tensor: &Tensor<T>, shape: &[usize]) -> Result<(), ShapeError> {
    require(name, tensor, tensor.shape() == shape, &format!("{shape:?}"))
}

/// The shape to which NumPy would broadcast `left` and `right`, if there is one.
pub(super) fn broadcast_shape(left: &[usize], right: &[usize]) -> Option<Vec<usize>> {
    let rank = left.len().max(right.len());
    let len = |shape: &[usize], axis: usize| (axis + shape.len()).checked_sub(rank).map_or(1, |axis| shape[axis]);
    let lens = (0..rank).map(|axis| match (len(left, axis), len(right, axis)) {
        (1, len) | (len, 1) => Some(len),
        (left, right) => (left == right).then_some(left),
    });
    lens.collect()
}

/// The instantiation of one of the library's vertices that has this name.
pub(super) fn instance(name: String) -> Result<&'static Instance, ShapeError> {
    registry::find(&name).map_err(|why| ShapeError(format!("the operation needs the vertex `{name}`: {why}")))
}
