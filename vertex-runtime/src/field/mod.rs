//! A vertex's fields, as its body sees them.

mod bounds;
pub(crate) mod declared;
pub mod direction;
mod dot;
mod edge;
mod lane_access;
pub(crate) mod member;
mod mode;
mod padded;
mod position;
mod print;
mod raw;
mod rows;
pub(crate) mod sugar;
mod view;
pub(crate) mod window;

pub(crate) use bounds::OutOfBounds;
pub use declared::{CountStorage, Field, If};
pub use edge::{Edge, Elements, InOut, InOutIf, Input, Output, State};
pub use mode::Execution;
pub(crate) use mode::General;
pub use padded::Padded;
pub use position::{Accepts, Assignable, Position};
pub use raw::RawEdge;
pub use rows::Rows;
#[cfg(feature = "cpp")]
pub(crate) use view::Traits;
pub(crate) use view::View;
pub(crate) use window::{Context, Frame};
