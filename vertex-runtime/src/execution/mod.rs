//! What is executing on this thread: which copy of a body, which workers, and which indices of a lane loop.
//!
//! Halves, lanes and the calls that `#[vertex]` inserts are ordinary values and functions, with no reference to their
//! launch. They find what they need of it here, and they [report](report) here what goes wrong.

mod doubt;
mod engine;
mod incident;
pub(crate) mod lane_loop;
pub(crate) mod progress;
mod site;
pub(crate) mod stack;
pub(crate) mod state;
pub(crate) mod unwind;
mod workers;

pub(crate) use doubt::doubt;
pub use engine::{Engine, Host, Independent};
pub(crate) use incident::{Incident, has_reported, report, take_reports};
pub use site::Site;
pub(crate) use workers::{ActiveWorkers, Chunk, first_of};
