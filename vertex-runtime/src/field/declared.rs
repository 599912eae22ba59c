//! The types that a field can be declared with, and what each becomes in a body, a contract and a binding.

use std::marker::PhantomData;

use super::{Edge, Execution, Frame, Rows, View, direction::Direction, view::Traits};
use crate::{
    descriptor::{Form, Role, Shape, layout::Layout},
    memory::{Buffer, Extent},
    numbers::{Element, ElementType, Plain, Widened},
};

/// The type of a vertex's field.
#[diagnostic::on_unimplemented(
    message = "a vertex cannot have a field of type `{Self}`",
    label = "not a field type",
    note = "a field is an edge (`Input<T>`, `Output<[T]>`, `Rows<InOut<[T]>>`) or state (`T`, `[T; N]`, `usize`, `State<T>`)",
    note = "`T` is `bool`, an integer of 8 to 64 bits, `f32`, `Half` or `Quarter`; a struct is viewed with `.cast()`"
)]
pub trait Field {
    /// Its elements as they are stored, what the body may do with them, and where they are.
    #[doc(hidden)]
    const KIND: (ElementType, Role, Form);
    /// What the body sees, given the layouts of the field and its rows.
    #[doc(hidden)]
    type View<L: Layout, R: Layout, M: Execution>: Copy;
    /// What a contract sees.
    #[doc(hidden)]
    type Size<'a>;
    /// Where a launch bound by type has it: a [`Buffer`], or one for each row.
    type Placed;

    #[doc(hidden)]
    fn view<L: Layout, R: Layout, M: Execution>(frame: Frame<M>, field: usize, over_read: u8) -> Self::View<L, R, M>;

    #[doc(hidden)]
    fn size(shape: &Shape) -> Self::Size<'_>;

    #[doc(hidden)]
    fn placed(pieces: &[Extent]) -> Self::Placed;
}

#[inline(always)]
fn view_of<M: Execution>(frame: Frame<M>, traits: Traits) -> View<M> {
    View::new(frame, traits.field.into(), traits).expect("each field has a slot")
}

/// Constant state was written when the launch was bound and cannot change, so the checker need not hear of it.
#[inline(always)]
fn constant<T: Plain, M: Execution>(frame: Frame<M>, field: usize) -> T {
    let spot = frame.window(field).and_then(
        #[inline(always)]
        |window| window.element(0),
    );
    spot.expect("each field has a slot of its size").read()
}

fn buffer<T: Element>(piece: &Extent) -> Buffer<T> {
    Buffer::new(piece.allocation, piece.address(), piece.len())
}

#[diagnostic::do_not_recommend]
impl<T: Element> Field for T {
    const KIND: (ElementType, Role, Form) = (T::TYPE, Role::Constant, Form::Value);
    type View<L: Layout, R: Layout, M: Execution> = T;
    type Size<'a> = T::Wide;
    type Placed = Buffer<T>;

    #[inline(always)]
    fn view<L: Layout, R: Layout, M: Execution>(frame: Frame<M>, field: usize, _: u8) -> T {
        constant(frame, field)
    }

    fn size(shape: &Shape) -> T::Wide {
        T::widen_value(shape.value)
    }

    fn placed(pieces: &[Extent]) -> Buffer<T> {
        buffer(&pieces[0])
    }
}

/// The unsigned type that holds a `usize` in vertex state.
#[diagnostic::on_unimplemented(message = "a count cannot be stored as `{Self}`", note = "use `u8`, `u16` or `u32`")]
pub trait CountStorage {
    #[doc(hidden)]
    const TYPE: ElementType;
}

macro_rules! count_storage {
    ($($stored:ty),*) => {$(
        impl CountStorage for $stored {
            const TYPE: ElementType = <Self as Element>::TYPE;
        }
    )*};
}

count_storage!(u8, u16, u32);

/// For `stored = ..`: `Yes` if `CONDITION` holds, and otherwise `No`.
#[derive(Debug)]
pub struct If<const CONDITION: bool, Yes, No>(PhantomData<(Yes, No)>);

impl<const CONDITION: bool, Yes: CountStorage, No: CountStorage> CountStorage for If<CONDITION, Yes, No> {
    const TYPE: ElementType = if CONDITION { Yes::TYPE } else { No::TYPE };
}

/// A `usize` field with `stored = S`.
#[derive(Debug)]
pub struct Count<S, Declared = usize>(PhantomData<(S, Declared)>);

macro_rules! counts {
    ($([$($generics:tt)*] $count:ty as $stored:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Field for $count {
            const KIND: (ElementType, Role, Form) = (<$stored as CountStorage>::TYPE, Role::Constant, Form::Value);
            type View<L: Layout, R: Layout, M: Execution> = usize;
            type Size<'a> = usize;
            type Placed = Extent;

            #[inline(always)]
            fn view<L: Layout, R: Layout, M: Execution>(frame: Frame<M>, field: usize, _: u8) -> usize {
                match const { <$stored as CountStorage>::TYPE.bytes() } {
                    1 => constant::<u8, M>(frame, field).into(),
                    2 => constant::<u16, M>(frame, field).into(),
                    _ => constant::<u32, M>(frame, field) as usize,
                }
            }

            fn size(shape: &Shape) -> usize {
                u32::widen_value(shape.value)
            }

            fn placed(pieces: &[Extent]) -> Extent {
                pieces[0]
            }
        }
    )*};
}

counts! {
    [] usize as u32;
    [S: CountStorage] Count<S> as S;
}

/// Fields that a contract sees as a [`Shape`].
macro_rules! shaped {
    ($(
        [$($generics:tt)*] $field:ty: $role:expr, $form:expr, $view:ty, |$frame:ident, $traits:ident| $make:expr,
        $placed:ty, |$pieces:ident| $place:expr;
    )*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, $($generics)*> Field for $field {
            const KIND: (ElementType, Role, Form) = (T::TYPE, $role, $form);
            type View<L: Layout, R: Layout, M: Execution> = $view;
            type Size<'a> = &'a Shape;
            type Placed = $placed;

            #[inline(always)]
            fn view<L: Layout, R: Layout, M: Execution>($frame: Frame<M>, field: usize, over_read: u8) -> $view {
                let $traits = Traits::of($frame.mode(), field, $role, over_read);
                $make
            }

            fn size(shape: &Shape) -> &Shape {
                shape
            }

            fn placed($pieces: &[Extent]) -> $placed {
                $place
            }
        }
    )*};
}

shaped! {
    [const N: usize] [T; N]: Role::Constant, Form::Array(N),
        [T; N], |frame, traits| if N == 0 { [T::default(); N] } else { constant(frame, traits.field.into()) },
        Buffer<T>, |pieces| buffer(&pieces[0]);
    [D: Direction] Edge<T, D>: D::ROLE, if D::ROLE.is_state() { Form::Value } else { Form::Scalar },
        Edge<T, D, L::Seen, M>, |frame, traits| Edge::new(view_of(frame, traits), 1),
        Buffer<T>, |pieces| buffer(&pieces[0]);
    [D: Direction] Edge<[T], D>: D::ROLE, Form::Vector,
        Edge<[T], D, L::Seen, M>, |frame, traits| {
            let view = view_of(frame, traits);
            Edge::new(view, view.window.len::<T>())
        },
        Buffer<T>, |pieces| buffer(&pieces[0]);
    [D: Direction] Rows<Edge<T, D>>: D::ROLE, Form::ScalarRows,
        Rows<Edge<T, D, R::Seen, M>, L::Seen, M>, |frame, traits| Rows::new(frame, traits),
        Vec<Buffer<T>>, |pieces| pieces.iter().map(buffer).collect();
    [D: Direction] Rows<Edge<[T], D>>: D::ROLE, Form::Rows,
        Rows<Edge<[T], D, R::Seen, M>, L::Seen, M>, |frame, traits| Rows::new(frame, traits),
        Vec<Buffer<T>>, |pieces| pieces.iter().map(buffer).collect();
}
