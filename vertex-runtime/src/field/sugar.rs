//! What `#[vertex]` turns index expressions into.
//!
//! The macro cannot see types, so each method exists twice: for views, and for whatever has `Index`. Method
//! resolution picks the one that applies, and slices, arrays and maps keep their meaning.
#![expect(missing_docs, reason = "each trait says what its methods are for")]

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::{
    Accepts, Assignable, Edge, Padded, Position, Rows,
    direction::Writable,
    member::{Member, Place, Through},
};
use crate::execution::Site;

/// A value that has been loaded, which `*` turns into a place as it does a reference.
#[derive(Debug)]
pub struct Loaded<T>(T);

/// A view or a place in tile memory. The macro borrows it mutably where it would an array.
#[derive(Debug)]
pub struct Reached<T>(T);

macro_rules! dereferences {
    ($($wrapper:ident),*) => {$(
        impl<T> Deref for $wrapper<T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.0
            }
        }
    )*};
}

dereferences!(Loaded, Reached);

impl<T> DerefMut for Reached<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// What indexing gives that still refers to tile memory, and is not a copy.
#[diagnostic::on_unimplemented(
    message = "tile memory cannot be borrowed mutably",
    label = "this is a copy of the `{Self}` in tile memory",
    note = "assign to it, or read it into a local, change that, and assign it back"
)]
pub trait InPlace {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, D, L, M> InPlace for Edge<T, D, L, M> {}

/// Indexing a view. The `__at` methods are for an index that a member or another index follows.
pub trait IndexView: Sized {
    #[inline(always)]
    #[track_caller]
    fn __index<I: Position<Self>>(&self, at: I) -> Loaded<I::Value> {
        Loaded(at.load(self, Site::caller()))
    }

    #[inline(always)]
    #[track_caller]
    fn __index_mut<I: Position<Self>>(&self, at: I) -> Loaded<I::Value>
    where
        I::Value: InPlace,
    {
        self.__index(at)
    }

    #[inline(always)]
    #[track_caller]
    fn __index_receiver<I: Position<Self>>(&self, at: I) -> Loaded<I::Value> {
        self.__index(at)
    }

    #[inline(always)]
    #[track_caller]
    fn __at<I: Through<Self>>(&self, at: I) -> Reached<I::Part> {
        Reached(at.reach(self, false, Site::caller()))
    }

    #[inline(always)]
    #[track_caller]
    fn __at_mut<I: Through<Self>>(&self, at: I) -> Reached<I::Part> {
        Reached(at.reach(self, true, Site::caller()))
    }

    #[inline(always)]
    #[track_caller]
    fn __at_receiver<I: Through<Self>>(&self, at: I) -> Reached<I::Part> {
        self.__at(at)
    }

    #[inline(always)]
    #[track_caller]
    fn __assign<I: Assignable<Self, Direction: Writable, Value: Accepts<Given>>, Given>(&self, at: I, value: Given) {
        at.store(self, Accepts::accept(value), Site::caller());
    }

    #[inline(always)]
    #[track_caller]
    fn __update<I: Assignable<Self, Direction: Writable>>(&self, at: I, update: impl FnOnce(&mut I::Value)) {
        let mut value = at.load(self, Site::caller());
        update(&mut value);
        at.store(self, value, Site::caller());
    }
}

impl<T: ?Sized, D, L, M> IndexView for Edge<T, D, L, M> {}
impl<E, L, M> IndexView for Rows<E, L, M> {}
impl<T, const FROM: usize, const TO: usize, M> IndexView for Padded<T, FROM, TO, M> {}
impl<T, const N: usize, D, M> IndexView for Member<[T; N], D, M> {}

/// What a `for` loop is given, unchanged. Views have a method of this name of their own, which is chosen first.
///
/// The compiler words every unmet bound of `IntoIterator` as "not an iterator", which hides a missing length.
pub trait Iterated: Sized {
    #[inline(always)]
    fn __iterated(self) -> Self {
        self
    }
}

impl<T> Iterated for T {}

macro_rules! forward {
    ($receiver:ty, $output:ty, $to:ident: $($method:ident),*) => {$(
        #[inline(always)]
        #[track_caller]
        fn $method(self: $receiver, at: I) -> $output {
            self.$to(at)
        }
    )*};
}

/// Indexing anything else, to read.
pub trait IndexShared<I>: Index<I> {
    forward!(&Self, &Self::Output, index: __index, __index_receiver, __at, __at_receiver);
}

impl<T: Index<I> + ?Sized, I> IndexShared<I> for T {}

/// Indexing anything else, to write. Its `_receiver` methods are chosen only where the receiver is already a `&mut`.
pub trait IndexUnique<I>: IndexMut<I> {
    forward!(&mut Self, &mut Self::Output, index_mut: __index_mut, __index_receiver, __at_mut, __at_receiver);

    #[inline(always)]
    #[track_caller]
    fn __assign(&mut self, at: I, value: Self::Output)
    where
        Self::Output: Sized,
    {
        *self.index_mut(at) = value;
    }

    #[inline(always)]
    #[track_caller]
    fn __update(&mut self, at: I, update: impl FnOnce(&mut Self::Output)) {
        update(self.index_mut(at));
    }
}

impl<T: IndexMut<I> + ?Sized, I> IndexUnique<I> for T {}

/// A reference to the member that ends a chain such as `cells[0].at.x`.
///
/// For a place in tile memory, its own methods apply. For anything else, those of the two traits below do.
#[derive(Debug)]
pub struct Leaf<R>(pub R);

impl<P: Place> Leaf<&P> {
    #[inline(always)]
    #[track_caller]
    pub fn __get(self) -> Loaded<P::Value> {
        Loaded(self.0.whole().load(Site::caller()))
    }
}

impl<P: Place> Leaf<&mut P> {
    #[inline(always)]
    #[track_caller]
    pub fn __set(self, value: P::Value)
    where
        P::Direction: Writable,
    {
        self.0.whole().store(value, Site::caller());
    }

    #[inline(always)]
    #[track_caller]
    pub fn __change(self, update: impl FnOnce(&mut P::Value))
    where
        P::Direction: Writable,
    {
        let mut value = self.0.whole().load(Site::caller());
        update(&mut value);
        self.0.whole().store(value, Site::caller());
    }

    #[inline(always)]
    #[track_caller]
    pub fn __get_mut(self) -> Loaded<P::Value>
    where
        P::Value: InPlace,
    {
        Leaf(&*self.0).__get()
    }
}

/// Reading a member of an ordinary value.
pub trait LeafShared<'a, T: ?Sized> {
    fn __get(self) -> &'a T;
}

impl<'a, T: ?Sized> LeafShared<'a, T> for Leaf<&'a T> {
    #[inline(always)]
    fn __get(self) -> &'a T {
        self.0
    }
}

/// Writing a member of an ordinary value.
pub trait LeafUnique<'a, T: ?Sized + 'a>: Sized {
    fn __get_mut(self) -> &'a mut T;

    #[inline(always)]
    fn __set(self, value: T)
    where
        T: Sized,
    {
        *self.__get_mut() = value;
    }

    #[inline(always)]
    fn __change(self, update: impl FnOnce(&mut T)) {
        update(self.__get_mut());
    }
}

impl<'a, T: ?Sized> LeafUnique<'a, T> for Leaf<&'a mut T> {
    #[inline(always)]
    fn __get_mut(self) -> &'a mut T {
        self.0
    }
}

/// Whatever has two indices and is not [`Rows`], whose own method takes precedence.
pub trait NotRows {
    #[inline(always)]
    fn __look_ahead<I>(&self, _: &I) {}
}

impl<T: ?Sized> NotRows for T {}
