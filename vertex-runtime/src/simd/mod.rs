//! The host's vector instructions, as operations on arrays of 32 machine numbers.
//!
//! Nothing here knows about tiles. [`numbers`](crate::numbers) builds the tile's arithmetic from these operations.

pub(crate) mod dot;
mod instruction_set;
pub(crate) mod isa;
pub(crate) mod kernels;
pub(crate) mod status;
mod truths;

pub use instruction_set::InstructionSet;
pub(crate) use truths::Truths;

/// Elements in one [`Lanes`](crate::lanes::Lanes). It is the same on every host, so that sums are too.
pub const LANES: usize = 32;
