//! A compiled graph, and how it runs.

mod chip;
mod compute;
mod engine;
mod error;
mod exchange;
mod flow;
mod options;
mod parallel;
mod sharing;

pub(super) use chip::{Chip, HostView, TileRange};
pub(super) use compute::{Compute, TileWork};
pub(super) use engine::Action;
pub use engine::{Engine, Progress};
pub use error::RunError;
pub(super) use exchange::Exchange;
pub(super) use flow::Flow;
pub use options::Options;
