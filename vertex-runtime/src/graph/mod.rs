//! Whole programs over all of a chip's tiles.
//!
//! A [`Graph`] holds variables, their mapping to tiles, and compute sets of vertices. [`Graph::compile`] checks it
//! against one or more [`Program`]s, plans every exchange, places everything in tile memory, and gives an [`Engine`],
//! which runs any number of times and keeps a [`Record`] of where memory and cycles go.

mod builder;
mod compile;
mod interval;
mod names;
mod problem;
mod program;
mod record;
mod run;
mod snapshot;
mod split;
mod tensor;
mod unusable;
mod variable;
mod vertices;
mod view;

pub use builder::{ComputeSet, DEFAULT_RESERVE, Graph};
#[cfg(feature = "profile")]
pub(crate) use names::group_by_pattern;
pub use problem::{CompileError, Problem, ProblemKind};
pub use program::Program;
pub use record::{
    CopyReason, EdgeCopies, LiveItem, MemoryUse, Peak, Record, Step, StepKind, TileLoad, TileMemory, Traffic,
    VariableGroup, VariableMemory,
};
pub use run::{Engine, Options, Progress, RunError};
pub use snapshot::Snapshot;
pub use split::{MIN_BYTES_PER_TILE, split_evenly};
pub use tensor::Tensor;
pub use view::AnyTensor;
