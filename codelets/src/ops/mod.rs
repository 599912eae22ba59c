//! Operations on whole tensors, which plan over the tiles and add the reference vertices to a graph.
//!
//! Each appends its steps to a `Vec` of programs, and maps its result. Whatever part of an input is on no tile yet is
//! mapped where the operation needs it.

mod elementwise;
mod layer_norm;
mod plan;
mod reduce;
mod shape;

pub use elementwise::{
    Normalisation, inverse_std_deviation, normalise_image, scalar_multiply, scalar_multiply_in_place,
};
pub use layer_norm::{add_layer_norm, layer_norm};
pub use reduce::reduce_add;
pub use shape::ShapeError;
