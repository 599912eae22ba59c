//! Refuses tensors that an operation cannot take.

use std::fmt;

use vertex_runtime::{graph::Tensor, numbers::Element};

/// A tensor has the wrong shape for an operation, or has a flaw. The graph is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(String);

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
