//! One emulated tile: binding a vertex to its memory, and running it.

mod emulator;
mod error;
pub(crate) mod execute;
mod halt;
mod handles;
mod screening;
mod settings;
mod values;

pub use emulator::Tile;
pub use error::Error;
pub use settings::{Configure, Mode, Settings, WorkerOrder};

pub use crate::{
    binding::{
        Argument, BindError, Bindable, Binding, Bound, Holds, IntoArgument, Launch, Located, Mistake, MistakeKind,
        Typed, Unwritten,
    },
    memory::MemoryError,
};
