//! From a vertex and its arguments to a launch. A single tile and a graph share every stage.
//!
//! A [`Binding`] is [resolved](resolve) against the declaration, its data is [placed](place) in tile memory, and the
//! addresses are [linked](link) into vertex state, which gives a [`Launch`]. Users reach the public types through
//! [`tile`](crate::tile).

pub(crate) mod allocate;
mod argument;
pub(crate) mod block;
mod launch;
pub(crate) mod link;
mod mistake;
pub(crate) mod place;
mod regions;
pub(crate) mod resolve;
pub(crate) mod sizes;
mod typed;

#[cfg(feature = "graph")]
pub(crate) use argument::SliceItem;
pub use argument::{Argument, Bindable, Binding, Located, Unwritten};
pub(crate) use launch::GivenBuffer;
pub use launch::{Bound, Launch, Typed};
#[cfg(feature = "files")]
pub(crate) use mistake::range_of;
pub use mistake::{BindError, Mistake, MistakeKind};
pub(crate) use resolve::unavailable;
#[cfg(feature = "graph")]
pub(crate) use typed::AcceptedAs;
pub use typed::{Holds, IntoArgument};
