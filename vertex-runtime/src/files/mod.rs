//! A vertex's inputs from .npz, .safetensors and .npy files or from text, and its results to a file.
//!
//! [`Inputs`] makes a [`Binding`](crate::tile::Binding), and [`Outputs`] takes what a launch left. Both name a field
//! as the vertex does, and its rows as `field.0`, `field.1` and so on.

mod array;
mod contents;
#[cfg(feature = "cli")]
mod destination;
mod disk;
mod error;
mod format;
mod inputs;
mod key;
mod literal;
mod metadata;
mod npy;
mod npz;
mod outputs;
mod python;
mod safetensors;

#[cfg(feature = "cli")]
pub(crate) use destination::Destination;
pub use error::{FileError, MAX_FILE_BYTES};
pub use inputs::Inputs;
pub use outputs::Outputs;
