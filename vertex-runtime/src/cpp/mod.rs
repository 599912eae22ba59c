//! Runs Poplar C++ codelets, unmodified, under the checker. It needs clang 16 or later when the program runs.
//!
//! ```no_run
//! use vertex_runtime::{cpp, prelude::*};
//!
//! cpp::load(&cpp::Sources::default().file("scale.cpp").include("include").define("UNROLL=4"))?;
//! let mut tile = Tile::default();
//! let launch = tile.bind(Binding::named("Scale<float>")?.set("x", [1.0]).set("y", Unwritten(1)).set("factor", 3.0))?;
//! tile.run(&launch)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A file goes through these steps:
//!
//! 1. clang compiles it to unoptimised LLVM IR, against stand-ins for Poplar's headers (`toolchain`, `headers`).
//! 2. Its classes are read from the IR's debug information (`ir`, `discover`), and held against any declarations of
//!    them in Rust (`agreement`, `load`).
//! 3. At a vertex's first launch, what its `compute` can reach is rewritten so that every access is checked
//!    (`rewrite`). Only then does clang optimise it, into a shared library (`body`, `library`).
//! 4. A launch gives that code a table of what it may touch (`abi`, `session`). The code calls back for whatever it
//!    cannot settle inline (`hooks`, `access`, `services`).

mod abi;
mod access;
mod agreement;
mod body;
mod cache;
mod clang;
mod class;
mod declare;
mod discover;
mod error;
mod headers;
mod hooks;
mod ir;
mod library;
mod load;
mod maths;
mod printf;
mod program;
mod rewrite;
mod services;
mod session;
mod sources;
mod toolchain;
mod unit;

pub use class::Skipped;
pub use error::LoadError;
#[doc(hidden)]
pub use load::cpp_file;
#[cfg(feature = "export")]
pub(crate) use load::twins_in;
pub use load::{Imported, Loaded, import, load};
pub use sources::Sources;
