//! The checker behind checked mode.
//!
//! Each place in a body that touches a watched edge has a [cursor](cursor::Cursor), which predicts its next access.
//! While the prediction holds, an access costs one comparison and extends a [run](run::Run). The runs carry their
//! source line and their workers, so that judging them later loses nothing and needs no second launch.
//!
//! At the end of a phase, a [screen] tries to show from the runs' bounds alone that no two workers met. That settles
//! the usual splits in constant time. Otherwise the runs are replayed into the [word shadow](words), which is exact.
//! Initialisation is a bit a byte, and a read is looked up in it only if its edge is not known to be wholly written.

mod checker;
mod cursor;
mod findings;
mod log;
mod monitor;
mod plan;
mod run;
mod screen;
mod words;

pub(crate) use checker::Checker;
pub(crate) use findings::Place;
pub use monitor::Monitor;
pub(crate) use monitor::{Scene, Sharing, Touch, Watch};
pub(crate) use plan::Plan;
pub(crate) use run::Run;
