//! Declare IPU vertices in Rust, and run them on an emulated tile that checks what silicon would break.
//!
//! ```
//! use vertex_runtime::prelude::*;
//!
//! #[vertex]
//! struct Total {
//!     values: Input<[f32]>,
//!     sum: Output<f32>,
//! }
//!
//! #[vertex]
//! impl Total {
//!     fn compute(&self) {
//!         self.sum.set(lanes(self.values.len()).sum(|i| self.values[i]));
//!     }
//! }
//!
//! let mut tile = Tile::default();
//! let launch = tile.bind(Total::binding().values([1.0, 2.5]))?;
//! tile.run(&launch)?;
//! assert_eq!(tile.read(launch.sum), [3.5]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | declare a vertex | [`#[vertex]`](macro@vertex) |
//! | write a body | [`field::Edge`], [`lanes::Lanes`], [`vertex::Team`], [`numbers::Float`] |
//! | run one | [`tile::Tile`], [`tile::Binding`], [`registry`] |
//! | test one | [`sweep`], [`finding::Finding`] |
//!
//! The features `cpp`, `graph`, `profile`, `files` and `cli` add the modules of those names, and are on by default. `serde`
//! makes findings and mistakes serialisable, and `export` adds the translation of bodies to [`export`].
//! The manual is in the repository's `docs` folder.

mod binding;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cpp")]
pub mod cpp;
pub mod descriptor;
mod execution;
pub mod export;
pub mod field;
#[cfg(feature = "files")]
pub mod files;
pub mod finding;
#[cfg(feature = "graph")]
pub mod graph;
#[doc(hidden)]
mod instrument;
pub mod lanes;
pub mod memory;
pub mod numbers;
pub mod prelude;
#[cfg(feature = "profile")]
pub mod profile;
pub mod registry;
mod shadow;
mod simd;
pub mod sweep;
pub mod target;
mod text;
pub mod tile;
pub mod vertex;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use half;
#[doc(inline)]
pub use vertex_macros::{Plain, vertex};
