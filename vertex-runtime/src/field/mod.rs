//! A vertex's fields, as its body sees them.

mod access;
mod declared;
pub mod direction;
mod edge;
mod execution;
mod padded;
mod position;
mod rows;
#[doc(hidden)]
pub mod sugar;
mod window;

pub(crate) use access::OutOfBounds;
pub use declared::{Count, CountStorage, Field, If};
pub use edge::{Edge, Elements, InOut, InOutIf, Input, Output, State};
pub use execution::Execution;
pub(crate) use execution::{Generators, generators_of};
pub use padded::Padded;
pub use position::{Assignable, Position};
pub use rows::Rows;
pub(crate) use window::Context;
#[doc(hidden)]
pub use window::Frame;
