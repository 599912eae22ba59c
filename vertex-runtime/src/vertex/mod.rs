//! A vertex as the runtime holds it, and the workers as its body directs them.

#[doc(hidden)]
pub mod declaring;
mod instance;
mod random;
mod sums;
mod supervisor;
mod team;
pub(crate) mod unwind;

pub(crate) use instance::BodyCopy;
pub use instance::{Instance, Instantiated};
pub use random::{Draw, Random};
pub use sums::WorkerSums;
pub use supervisor::Supervisor;
pub use team::{Team, TeamLoop, share};
