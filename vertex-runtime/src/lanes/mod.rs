//! Thirty-two elements at a time, with the same bits on every instruction set.

mod arithmetic;
mod index;
mod instruction_set;
pub(crate) mod isa;
pub(crate) mod kernels;
mod loops;
mod mask;
mod maths;

mod storage;
mod vector;

pub use index::{LaneIndex, Strided};
pub use instruction_set::InstructionSet;
pub(crate) use instruction_set::Tier;
pub use isa::{Engine, Host};
pub(crate) use loops::keep_inactive;
pub use loops::{LaneLoop, LoopRange, lanes};
pub use mask::Mask;
pub(crate) use storage::{Computed, Converted, Raw, Stored};
pub use vector::{IntoLanes, Lanes};

/// Elements in one [`Lanes`]. It is the same on every host, so that sums are too.
pub const LANES: usize = 32;
