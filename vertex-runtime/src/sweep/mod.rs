//! Runs a vertex on inputs made from its declaration, looking for findings and for results that vary.
//!
//! ```
//! use vertex_runtime::{prelude::*, sweep::sweep};
//!
//! #[vertex]
//! struct Lookup {
//!     table: Input<[f32]>,
//!     #[edge(values = 0..table.len())]
//!     index: Input<u32>,
//!     found: Output<f32>,
//! }
//!
//! #[vertex]
//! impl Lookup {
//!     fn compute(&self) {
//!         self.found.set(self.table[self.index.get() as usize]);
//!     }
//! }
//!
//! println!("{}", sweep("Lookup")?);
//! # Ok::<(), vertex_runtime::sweep::SweepError>(())
//! ```
//!
//! An input starts as a *draft* of random sizes, state and placement (`draft`). The vertex's generator, if it has one,
//! replaces some fields (`case`). The sizes are moved until they meet the contracts (`outline`, `repair`), and elements
//! are drawn (`data`, `input`). The input then runs in several ways, whose results are compared with each other and
//! with any reference (`trial`, `compare`). `search` tries the small inputs of a case, `climb` takes one size up to its
//! limit, and `shrink` makes a failure small.

mod budget;
pub(crate) mod case;
mod climb;
mod compare;
mod coverage;
mod data;
mod draft;
mod input;
mod model;
mod moves;
mod outcome;
mod outline;
mod parallel;
mod random;
mod repair;
mod run;
mod search;
mod shrink;
mod subject;
mod trial;

pub use case::Case;
pub use compare::Tolerance;
pub use coverage::{Coverage, Lengths, Skipped, Summary};
pub use model::Model;
pub use outcome::{Cause, Failure, Reference, SweepError};
#[cfg(feature = "cli")]
pub(crate) use parallel::in_parallel;
pub use run::{Sweep, sweep, sweep_against};
