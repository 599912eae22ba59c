//! IPU codelets in safe Rust, under the names and fields that PopLibs gives them.
//!
//! Linking this crate registers them: add `use codelets as _;` to run them by name.
#![forbid(unsafe_code)]

pub mod inverse_std_deviation;
pub mod layer_norm;
pub mod normalise_image;
pub mod ops;
pub mod reduce_add;
pub mod scalar_multiply;
