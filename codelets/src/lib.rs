//! IPU codelets in safe Rust, under the names and fields that PopLibs gives them.
//!
//! Linking this crate registers them: add `use codelets as _;` to run them by name.
#![forbid(unsafe_code)]

pub mod binary_op;
pub mod cast;
pub mod cast_quarter;
pub mod dynamic_slice;
mod estimate;
pub mod fill;
pub mod gather;
pub mod inverse_std_deviation;
pub mod layer_norm;
pub mod matmul;
pub mod multi_slice;
pub mod normalise_image;
pub mod ops;
pub mod reduce;
pub mod reduce_add;
pub mod repeat;
mod row_share;
pub mod scalar_multiply;
pub mod scaled_add;
pub mod softmax;
pub mod transpose;
pub mod unary_op;
pub mod uniform;
