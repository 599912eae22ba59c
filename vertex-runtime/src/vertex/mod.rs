//! A vertex as the runtime holds it, and the workers as its body directs them.

#[doc(hidden)]
pub(crate) mod declaring;
mod dynamic;
mod instance;
pub(crate) mod names;
mod random;
mod sums;
mod supervisor;
mod team;

pub use dynamic::{DynamicBody, Fields};
pub(crate) use instance::BodyCopy;
pub use instance::{Instance, Instantiated};
pub use random::{Draw, Random};
pub use sums::WorkerSums;
pub use supervisor::Supervisor;
pub use team::{Team, TeamLoop, share};

pub use crate::execution::Site;
