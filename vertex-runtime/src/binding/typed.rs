//! What the methods of a typed binding accept.

use std::borrow::Cow;

use half::f16;

use super::argument::{Argument, Unwritten};
use crate::{
    field::{Edge, Rows},
    memory::{Buffer, Extent},
    numbers::{Element, Half, Precision, Value, Values},
};

/// Something that can be given for a field declared as `F`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given for this field",
    label = "not what the field is declared as",
    note = "a vector takes a slice, array, `Vec`, buffer or tensor of its own element type, and rows take one each",
    note = "state, or an edge of one value, takes a value of its own type"
)]
pub trait IntoArgument<F, P> {
    /// Converts it to the form that a binding by name takes.
    fn into_argument(self) -> Argument<P>;
}

/// A host type for elements of type `T`: `T` itself, or [`f16`](struct@f16) for [`Half`].
#[diagnostic::on_unimplemented(message = "this field holds `{T}`, not `{Self}`", label = "the wrong element type")]
pub trait Holds<T>: Copy + Into<T> {}

#[diagnostic::do_not_recommend]
impl<T: Element> Holds<T> for T {}
#[diagnostic::do_not_recommend]
impl Holds<Half> for f16 {}

/// What a binding takes for elements of type `T`: a type that [`Holds`] them, or float literals for [`Half`].
#[diagnostic::on_unimplemented(
    message = "this field holds `{T}`, not `{Self}`",
    label = "the wrong element type",
    note = "convert the elements first, as with `Half::from_f32`; float literals need no conversion"
)]
pub trait AcceptedAs<T>: Copy {
    type Held: Holds<T>;

    fn argument<P>(items: &[Self]) -> Argument<P>;

    /// The error is the first literal that `T` cannot hold, with its position.
    fn held(items: &[Self]) -> Result<Cow<'_, [Self::Held]>, (usize, Value)>;
}

#[diagnostic::do_not_recommend]
impl<T: Element, H: Holds<T>> AcceptedAs<T> for H {
    type Held = Self;

    fn argument<P>(items: &[Self]) -> Argument<P> {
        values(items)
    }

    fn held(items: &[Self]) -> Result<Cow<'_, [Self]>, (usize, Value)> {
        Ok(items.into())
    }
}

// A tile has no `f64`, so these are literals. They round, or are refused, as in a binding by name.
#[diagnostic::do_not_recommend]
impl AcceptedAs<Half> for f64 {
    type Held = Half;

    fn argument<P>(items: &[Self]) -> Argument<P> {
        items.into()
    }

    fn held(items: &[Self]) -> Result<Cow<'_, [Half]>, (usize, Value)> {
        let halves = Values::convert(items.iter().copied().map(Value::Float), Half::TYPE, Precision::Rounded)?;
        Ok(halves.to_vec().expect("they were converted to halves").into())
    }
}

/// Nothing implements this trait. Giving a single value for a vector requires it, so that the compiler prints this
/// message in place of a list of impls.
#[diagnostic::on_unimplemented(
    message = "this field is a vector, `{Self}`, but is given one value",
    label = "put it in an array: `[value]`, or `[value; len]`"
)]
pub trait OneValue {
    fn never() -> !;
}

fn values<T: Element, P>(items: &[impl Holds<T>]) -> Argument<P> {
    Argument::Values(Values::encode::<T>(items))
}

macro_rules! into_arguments {
    (#$attribute:tt $([$($generics:tt)*] $given:ty => $field:ty, $place:ty, |$value:ident| $argument:expr;)*) => {$(
        #$attribute
        impl<$($generics)*> IntoArgument<$field, $place> for $given {
            fn into_argument(self) -> Argument<$place> {
                let $value = self;
                $argument
            }
        }
    )*};
}

into_arguments! {
    #[diagnostic::do_not_recommend]
    [P] usize => usize, P, |count| count.into();
    [P, T: Element] T => T, P, |value| values::<T, P>(&[value]);
    [P] f16 => Half, P, |value| values::<Half, P>(&[value]);
    [P, D, T: Element] T => Edge<T, D>, P, |value| values::<T, P>(&[value]);
    [P, D] f16 => Edge<Half, D>, P, |value| values::<Half, P>(&[value]);
    [P] f64 => Half, P, |literal| literal.into();
    [P, D] f64 => Edge<Half, D>, P, |literal| literal.into();
    [P, T: Element, H: AcceptedAs<T>, const N: usize] [H; N] => [T; N], P, |items| H::argument(&items);
    [P, D, T: Element] Unwritten => Edge<[T], D>, P, |unwritten| unwritten.into();
    [D, T: Element] Buffer<T> => Edge<T, D>, Extent, |buffer| buffer.into();
    [D, T: Element] Buffer<T> => Edge<[T], D>, Extent, |buffer| buffer.into();
}

#[doc(hidden)]
impl<P, D, T: Element> IntoArgument<Edge<[T], D>, P> for T
where
    [T]: OneValue,
{
    fn into_argument(self) -> Argument<P> {
        <[T]>::never()
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty, |$rows:ident| $owned:expr $(, $clone:ident)?;)*) => {$(
        into_arguments! {
            /// Its elements are checked one by one, so that an error names their type.
            [P, D, T: Element, H: AcceptedAs<T>, $($generics)*] $sequence => Edge<[T], D>, P,
                |items| H::argument(&items[..]);
            [P, E, H: IntoArgument<E, P> $(+ $clone)?, $($generics)*] $sequence => Rows<E>, P,
                |$rows| Argument::Rows($owned.map(H::into_argument).collect());
        }
    )*};
}

sequences! {
    [] Vec<H>, |rows| rows.into_iter();
    [const N: usize] [H; N], |rows| rows.into_iter();
    [] &[H], |rows| rows.iter().cloned(), Clone;
    [] &Vec<H>, |rows| rows.iter().cloned(), Clone;
    [const N: usize] &[H; N], |rows| rows.iter().cloned(), Clone;
}
