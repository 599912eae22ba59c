//! The directions of an edge, as types.

use crate::descriptor::Role;

/// What a body may do with an edge.
pub trait Direction: Copy {
    /// This direction, as data.
    const ROLE: Role;
}

/// A direction that lets a body write.
#[diagnostic::on_unimplemented(
    message = "an `Input` cannot be written",
    label = "this writes to an `Input`",
    note = "declare the field `InOut`, or `Output`; vertices that update one tensor together can `share` it in the graph"
)]
pub trait Writable: Direction {}

/// The direction of an [`Input`](super::Input).
#[derive(Clone, Copy, Debug)]
pub struct Read;

impl Direction for Read {
    const ROLE: Role = Role::Input;
}

/// The direction of an [`InOut`](super::InOut) if `KEEPS` its old contents, and otherwise of an [`Output`](super::Output).
#[derive(Clone, Copy, Debug)]
pub struct Write<const KEEPS: bool>;

impl<const KEEPS: bool> Direction for Write<KEEPS> {
    const ROLE: Role = if KEEPS { Role::InOut } else { Role::Output };
}

#[diagnostic::do_not_recommend]
impl<const KEEPS: bool> Writable for Write<KEEPS> {}

/// The direction of [`State`](super::State).
#[derive(Clone, Copy, Debug)]
pub struct Own;

impl Direction for Own {
    const ROLE: Role = Role::State;
}

#[diagnostic::do_not_recommend]
impl Writable for Own {}
