//! The members of a struct in tile memory, each of which is read and written on its own.
//!
//! `cells[0].particles[i].at.x` is a chain of places, of which only the last is loaded. `#[vertex]` cannot see types, so
//! it leaves the `.at` and `.x` as they are. They then apply to a struct that `#[derive(Plain)]` generates, whose
//! fields have the same names and hold places.

use std::{fmt, marker::PhantomData, ops::Range};

use super::{Assignable, Edge, Execution, Position, View, direction::Writable};
use crate::{
    descriptor::layout::Span,
    execution::Site,
    numbers::{Element, Number, Packed, Plain},
};

/// A `T` in tile memory that has not been loaded.
pub struct Member<T, D, M> {
    view: View<M>,
    /// The padding that follows it, as host addresses. A store counts as writing that too.
    padding: (usize, usize),
    marker: PhantomData<(T, D)>,
}

impl<T, D, M: Copy> Clone for Member<T, D, M> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, D, M: Copy> Copy for Member<T, D, M> {}

impl<T, D, M> fmt::Debug for Member<T, D, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Member<{}>", std::any::type_name::<T>())
    }
}

/// A type whose members have places of their own. `#[derive(Plain)]` implements it.
#[diagnostic::on_unimplemented(
    message = "the members of `{Self}` cannot be reached in tile memory",
    note = "use `#[derive(Plain)]`, or copy the element to a local first"
)]
pub trait Members: Plain {
    /// The place of one, with a field for each member.
    type Place<D, M: Execution>: Place<Value = Self, Direction = D, Mode = M>;

    /// The places of the members of `whole`.
    fn place<D, M: Execution>(whole: Member<Self, D, M>) -> Self::Place<D, M>;
}

/// A place in tile memory.
pub trait Place {
    /// What is there.
    type Value: Plain;
    /// The direction of its edge.
    type Direction;
    /// The copy of the body.
    type Mode: Execution;

    /// All of it.
    fn whole(&self) -> Member<Self::Value, Self::Direction, Self::Mode>;
}

impl<T: Plain, D, M: Execution> Place for Member<T, D, M> {
    type Value = T;
    type Direction = D;
    type Mode = M;

    #[inline(always)]
    fn whole(&self) -> Self {
        *self
    }
}

impl<T: Plain, D, M: Execution> Member<T, D, M> {
    /// Element `at` of `view`, which must be in bounds.
    #[inline(always)]
    fn element(view: View<M>, at: usize, write: bool, site: Site) -> Self {
        if view.traits.over_read == 0 || write {
            view.spot::<T>(at, write, site);
        }
        Self { view: view.part::<T>(at, 1), padding: (0, 0), marker: PhantomData }
    }

    /// The member at `offset`. The next member, or the end of the struct, is at `next`.
    #[inline(always)]
    pub fn member<U: Members>(self, offset: usize, next: usize) -> U::Place<D, M> {
        let (start, end) = (self.view.window.host_address(), offset + size_of::<U>());
        let is_last = next == size_of::<T>() && self.padding.1 > 0;
        let padding = match (next - end, is_last) {
            (0, true) => self.padding,
            (own, true) if self.padding.0 == start + next => (start + end, own + self.padding.1),
            (own, _) => (start + end, own),
        };
        U::place(Member { view: self.view.part::<u8>(offset, size_of::<U>()), padding, marker: PhantomData })
    }

    #[inline(always)]
    pub(super) fn load(self, site: Site) -> T {
        self.view.read(0, site)
    }

    #[inline(always)]
    pub(super) fn store(self, value: T, site: Site) {
        self.view.write(0, value, site);
        self.fill_padding();
    }

    #[inline(always)]
    fn fill_padding(self) {
        if M::CHECKED && self.padding.1 > 0 && self.view.traits.is_output {
            let offset = self.view.offset_of(self.padding.0);
            if M::SCREENS {
                self.view.mode.screener().screen.keep_fresh(self.view.traits.field, offset..offset + self.padding.1);
            } else {
                self.view.mode.monitor().checker.fill_padding(offset..offset + self.padding.1);
            }
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Members for T {
    type Place<D, M: Execution> = Member<T, D, M>;

    #[inline(always)]
    fn place<D, M: Execution>(whole: Member<T, D, M>) -> Member<T, D, M> {
        whole
    }
}

impl<T: Plain, const N: usize> Members for [T; N] {
    type Place<D, M: Execution> = Member<Self, D, M>;

    #[inline(always)]
    fn place<D, M: Execution>(whole: Member<Self, D, M>) -> Member<Self, D, M> {
        whole
    }
}

/// The place of a short vector, whose `.0` is the place of its numbers.
#[derive(Debug)]
pub struct PackedPlace<T, const N: usize, D, M>(pub Member<[T; N], D, M>);

impl<T: Number, const N: usize, D, M: Execution> Place for PackedPlace<T, N, D, M> {
    type Value = Packed<T, N>;
    type Direction = D;
    type Mode = M;

    #[inline(always)]
    fn whole(&self) -> Member<Packed<T, N>, D, M> {
        Member { view: self.0.view, padding: self.0.padding, marker: PhantomData }
    }
}

impl<T, const N: usize, D, M> std::ops::Deref for PackedPlace<T, N, D, M> {
    type Target = Member<[T; N], D, M>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Number, const N: usize> Members for Packed<T, N> {
    type Place<D, M: Execution> = PackedPlace<T, N, D, M>;

    #[inline(always)]
    fn place<D, M: Execution>(whole: Member<Self, D, M>) -> Self::Place<D, M> {
        PackedPlace(Member { view: whole.view, padding: whole.padding, marker: PhantomData })
    }
}

type Vector<T, D, M> = Edge<[T], D, Span, M>;

impl<T: Plain, const N: usize, D, M: Execution> Member<[T; N], D, M> {
    #[inline(always)]
    fn as_edge(&self) -> Vector<T, D, M> {
        Edge::new(self.view, N)
    }

    /// `N`, with no load.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "`#[vertex]` spares only `len` the load")]
    pub fn len(&self) -> usize {
        N
    }
}

#[diagnostic::do_not_recommend]
impl<T: Plain, const N: usize, D, M: Execution, I: Position<Vector<T, D, M>>> Position<Member<[T; N], D, M>> for I {
    type Value = I::Value;

    #[inline(always)]
    fn load(self, array: &Member<[T; N], D, M>, site: Site) -> I::Value {
        self.load(&array.as_edge(), site)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Plain, const N: usize, D, M: Execution, I: Assignable<Vector<T, D, M>>> Assignable<Member<[T; N], D, M>> for I {
    type Direction = I::Direction;

    #[inline(always)]
    fn store(self, array: &Member<[T; N], D, M>, value: I::Value, site: Site)
    where
        I::Direction: Writable,
    {
        self.store(&array.as_edge(), value, site);
        array.fill_padding();
    }
}

/// An index that a member or another index follows, so that it need load nothing.
#[diagnostic::on_unimplemented(
    message = "this field cannot be indexed with `{Self}`",
    label = "not an index of this field",
    note = "before a member or another index, a vector takes a `usize` or a range, and rows take a `usize`"
)]
pub trait Through<V> {
    /// The place or the view that it reaches.
    type Part;

    /// `write` says how an index out of bounds is described.
    fn reach(self, view: &V, write: bool, site: Site) -> Self::Part;
}

#[diagnostic::do_not_recommend]
impl<T: Members, D, L, M: Execution> Through<Edge<[T], D, L, M>> for usize {
    type Part = T::Place<D, M>;

    #[inline(always)]
    fn reach(self, edge: &Edge<[T], D, L, M>, write: bool, site: Site) -> Self::Part {
        T::place(Member::element(edge.view, self, write, site))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Members, const N: usize, D, M: Execution> Through<Member<[T; N], D, M>> for usize {
    type Part = T::Place<D, M>;

    #[inline(always)]
    fn reach(self, array: &Member<[T; N], D, M>, write: bool, site: Site) -> Self::Part {
        T::place(Member { padding: array.padding, ..Member::element(array.view, self, write, site) })
    }
}

macro_rules! views {
    ($([$($generics:tt)*] $index:ty => $view:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Through<$view> for $index
        where
            Self: Position<$view>,
        {
            type Part = <Self as Position<$view>>::Value;

            #[inline(always)]
            fn reach(self, view: &$view, _: bool, site: Site) -> Self::Part {
                self.load(view, site)
            }
        }
    )*};
}

views! {
    [V] Range<usize> => V;
    [V] std::ops::RangeTo<usize> => V;
    [V] std::ops::RangeFrom<usize> => V;
    [E, L, M] usize => super::Rows<E, L, M>;
}
