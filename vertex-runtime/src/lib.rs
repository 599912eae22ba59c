//! Declare IPU vertices in Rust, and run them on an emulated tile that checks what silicon would break.

#[cfg(feature = "cli")]
pub mod cli;
pub mod descriptor;
pub mod export;
pub mod field;
#[cfg(feature = "files")]
pub mod files;
pub mod finding;
#[cfg(feature = "graph")]
pub mod graph;
pub mod lanes;
pub mod memory;
pub mod numbers;
pub mod prelude;
#[cfg(feature = "profile")]
pub mod profile;
pub mod registry;
mod shadow;
pub mod sweep;
pub mod target;
pub mod tile;
pub mod vertex;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use half;
pub use vertex_macros::{Plain, vertex};
