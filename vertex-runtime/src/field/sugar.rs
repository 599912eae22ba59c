//! What `#[vertex]` turns index expressions into.
//!
//! The macro cannot see types, so each method exists twice: for views, and for whatever has `Index`. Method
//! resolution picks the one that applies, and slices, arrays and maps keep their meaning.

use std::{
    ops::{Deref, Index, IndexMut},
    panic::Location,
};

use super::{Assignable, Edge, Padded, Position, Rows, direction::Writable, position::Accepts};

/// A value that has been loaded, which `*` turns into a place as it does a reference.
pub struct Loaded<T>(T);

impl<T> Deref for Loaded<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// What indexing gives that still refers to tile memory, and is not a copy.
#[diagnostic::on_unimplemented(
    message = "an element of an edge cannot be borrowed mutably, or changed in part",
    label = "this is a copy of the `{Self}` in tile memory",
    note = "read it into a local, change that, and assign the whole element"
)]
pub trait InPlace {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, D, L, M> InPlace for Edge<T, D, L, M> {}

pub trait IndexView: Sized {
    #[inline(always)]
    #[track_caller]
    fn __index<I: Position<Self>>(&self, at: I) -> Loaded<I::Value> {
        Loaded(at.load(self, Location::caller()))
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
    fn __assign<I: Assignable<Self, Direction: Writable, Value: Accepts<Given>>, Given>(&self, at: I, value: Given) {
        at.store(self, Accepts::accept(value), Location::caller());
    }

    #[inline(always)]
    #[track_caller]
    fn __update<I: Assignable<Self, Direction: Writable>>(&self, at: I, update: impl FnOnce(&mut I::Value)) {
        let mut value = at.load(self, Location::caller());
        update(&mut value);
        at.store(self, value, Location::caller());
    }
}

impl<T: ?Sized, D, L, M> IndexView for Edge<T, D, L, M> {}
impl<E, L, M> IndexView for Rows<E, L, M> {}
impl<T, const FROM: usize, const TO: usize, M> IndexView for Padded<T, FROM, TO, M> {}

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

pub trait IndexShared<I>: Index<I> {
    #[inline(always)]
    #[track_caller]
    fn __index(&self, at: I) -> &Self::Output {
        self.index(at)
    }

    #[inline(always)]
    #[track_caller]
    fn __index_receiver(&self, at: I) -> &Self::Output {
        self.index(at)
    }
}

impl<T: Index<I> + ?Sized, I> IndexShared<I> for T {}

pub trait IndexUnique<I>: IndexMut<I> {
    #[inline(always)]
    #[track_caller]
    fn __index_mut(&mut self, at: I) -> &mut Self::Output {
        self.index_mut(at)
    }

    /// Chosen over the shared form only where the receiver is already a `&mut`.
    #[inline(always)]
    #[track_caller]
    fn __index_receiver(&mut self, at: I) -> &mut Self::Output {
        self.index_mut(at)
    }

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
