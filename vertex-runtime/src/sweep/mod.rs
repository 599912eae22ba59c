//! Runs a vertex on inputs made from its declaration, looking for findings and for results that vary.
//!
//! Each case takes awkward sizes and the least alignment that the declaration allows. It runs in both modes, on every
//! instruction set of the host, and with the workers in several orders.

pub(crate) mod case;
mod complete;
mod outcome;
mod search;
mod trial;

pub use case::Case;
pub use outcome::{Cause, Failure, Summary, SweepError};
pub use search::{Sweep, sweep};
