//! Thirty-two elements at a time, with the same bits on every instruction set.
//!
//! A lane loop means what the plain loop over its indices means. It takes 32 indices at once where that gives the same
//! result. A loop that draws random numbers or holds another loop goes one index at a time, and a checked launch
//! refuses one in which an index needs the result of another.

mod arithmetic;
mod index;
mod loops;
mod mask;
mod maths;
mod reduction;
mod vector;

pub use index::{LaneIndex, Strided};
pub use loops::{LaneLoop, LoopRange, lanes};
pub use mask::Mask;
pub(crate) use reduction::ExactSum;
pub use vector::{IntoLanes, Lanes};

pub use crate::{
    execution::{Engine, Host, Independent},
    simd::{InstructionSet, LANES},
};
