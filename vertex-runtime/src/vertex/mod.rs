//! A vertex as the runtime holds it, and the workers as its body directs them.

mod copies;
#[doc(hidden)]
pub(crate) mod declaring;
mod dynamic;
mod foreign;
mod instance;
pub(crate) mod names;
mod random;
mod sums;
mod supervisor;
mod team;

pub(crate) use copies::{Copies, ScreeningCopy};
pub use dynamic::{DynamicBody, Fields};
#[cfg(feature = "cpp")]
pub(crate) use foreign::ForeignBody;
#[doc(hidden)]
pub use instance::{CppFile, MaybeBody, NoBody};
pub use instance::{Instance, Instantiated};
pub use random::{Draw, Random};
pub use sums::WorkerSums;
pub use supervisor::Supervisor;
pub use team::{Team, TeamLoop, share};

pub use crate::execution::Site;
