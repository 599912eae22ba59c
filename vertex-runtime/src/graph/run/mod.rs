//! A compiled graph, and how it runs.

mod chip;
mod compute;
mod engine;
mod error;
mod exchange;
mod flow;
mod interpreter;
mod locate;
mod options;
mod parallel;
mod sharing;
mod state;

pub(super) use chip::{Chip, HostView, TileRange};
pub(super) use compute::{Compute, TileWork, VertexLaunch};
pub use engine::Engine;
pub use error::RunError;
pub(super) use exchange::{Exchange, Transfer};
pub(super) use flow::{Flow, Programs};
pub use interpreter::Progress;
pub use options::Options;
pub(super) use state::Action;
