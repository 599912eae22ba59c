//! How generated code tells our types from a user's own of the same name, and explains an edge that is kept.

use std::marker::PhantomData;

use super::{Supervisor, Team};
use crate::lanes::{Host, LaneIndex, Mask, Strided};

/// Gives every type `__IS_OURS`. Ours have an inherent constant of that name, which is chosen first.
pub trait NotOurs {
    /// False.
    const __IS_OURS: bool = false;
}

impl<T: ?Sized> NotOurs for T {}

macro_rules! ours {
    ($($type:ident),*) => {$(
        impl $type {
            #[doc(hidden)]
            pub const __IS_OURS: bool = true;
        }
    )*};
}

ours!(Mask, LaneIndex, Strided, Team, Supervisor);

/// Whether a name is one of ours, as a type.
#[derive(Debug)]
pub struct IsOurs<const YES: bool>;

/// The type that a name stands for in a body.
pub trait Resolves {
    /// `Ours`, which has the hidden parameter, or else the type as it is `Written`.
    type To<Written, Ours>;
}

impl Resolves for IsOurs<true> {
    type To<Written, Ours> = Ours;
}

impl Resolves for IsOurs<false> {
    type To<Written, Ours> = Written;
}

/// Settles the hidden parameter of a function in which no name turns out to be ours.
pub trait Allows<M> {}

impl<M> Allows<M> for IsOurs<true> {}
impl Allows<Host> for IsOurs<false> {}

/// A field of a vertex that can be the member `To` of a user's struct.
#[diagnostic::on_unimplemented(
    message = "this field of the vertex is not of the type that the struct's member has",
    label = "an edge lasts only for its launch, which a struct's own `Input` or `Output` does not say",
    note = "pass edges as arguments of `#[vertex]` functions, or keep them in a tuple or a generic struct"
)]
pub trait KeptAs<To> {
    /// The field itself.
    fn kept(self, member: PhantomData<To>) -> To;
}

#[diagnostic::do_not_recommend]
impl<T> KeptAs<T> for T {
    #[inline(always)]
    fn kept(self, _: PhantomData<T>) -> T {
        self
    }
}

/// Never called. It lets the compiler learn the member's type before it looks at the field's.
pub fn member_of<To>(_: PhantomData<To>) -> To {
    unreachable!("the call is in a branch that is never taken")
}
