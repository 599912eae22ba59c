//! One emulated tile: binding a vertex to its memory, and running it.

mod binding;
mod emulator;
mod error;
pub(crate) mod execute;
mod halt;
mod launch;
pub(crate) mod link;
pub(crate) mod place;
pub(crate) mod resolve;
mod settings;
pub(crate) mod sizes;
mod supply;

#[cfg(feature = "graph")]
pub(crate) use binding::Item;
pub use binding::{Argument, Bindable, Binding, Located, Unwritten};
pub use emulator::Tile;
pub(crate) use error::debug_as_display;
pub use error::{BindError, Error, MemoryError, Mistake, MistakeKind};
pub use launch::{Bound, Launch, Typed};
pub use settings::{Mode, Settings, WorkerOrder};
pub use supply::{Holds, Supply};
