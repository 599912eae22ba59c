//! What an edge can be indexed with.

use std::ops::{Range, RangeFrom, RangeTo};

use super::{Edge, Execution, direction::Writable};
use crate::{
    descriptor::layout::Span,
    execution::Site,
    lanes::{IntoLanes, LaneIndex, Lanes, Strided},
    numbers::{Element, Plain},
};

/// An index that reads from the view `V`.
#[diagnostic::on_unimplemented(
    message = "this field cannot be indexed with `{Self}`",
    label = "not an index of this field",
    note = "a vector takes a `usize`, a lane index or a range, and rows take a `usize`",
    note = "an edge of one value has `get()` and `set(value)`"
)]
pub trait Position<V>: Sized {
    /// What is there.
    type Value;

    #[doc(hidden)]
    fn load(self, view: &V, site: Site) -> Self::Value;
}

/// An index that writes to the view `V`.
#[diagnostic::on_unimplemented(
    message = "this field cannot be assigned at `{Self}`",
    label = "not one element, or one for each lane",
    note = "assign an element, at a `usize`, or lanes, at a lane index"
)]
pub trait Assignable<V>: Position<V> + Copy {
    /// The view's direction, which must be [`Writable`].
    type Direction;

    #[doc(hidden)]
    fn store(self, view: &V, value: Self::Value, site: Site)
    where
        Self::Direction: Writable;
}

/// What an index reaches, to which a `Given` can be assigned: the same type, or for lanes one element for them all.
#[diagnostic::on_unimplemented(
    message = "`{Given}` cannot be stored where the edge has `{Self}`",
    label = "not the edge's type",
    note = "convert it with `narrow`, `widen` or `cast`; lanes are stored at a lane index"
)]
pub trait Accepts<Given> {
    #[doc(hidden)]
    fn accept(given: Given) -> Self;
}

// An element accepts one type only, so that `edge[0] = terms.sum()` infers it.
#[diagnostic::do_not_recommend]
impl<T: Plain> Accepts<T> for T {
    #[inline(always)]
    fn accept(given: T) -> T {
        given
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, M, Given: IntoLanes<T, M>> Accepts<Given> for Lanes<T, M> {
    #[inline(always)]
    fn accept(given: Given) -> Self {
        given.into_lanes()
    }
}

// A range is not `Assignable`, which is the one error that assigning a view to it should give.
#[diagnostic::do_not_recommend]
impl<T: ?Sized, D, L, M> Accepts<Self> for Edge<T, D, L, M> {
    fn accept(given: Self) -> Self {
        given
    }
}

macro_rules! positions {
    ($($index:ty, $bound:ident => $value:ty, $load:ident, $store:ident;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: $bound, D, L, M: Execution> Position<Edge<[T], D, L, M>> for $index {
            type Value = $value;

            #[inline(always)]
            fn load(self, edge: &Edge<[T], D, L, M>, site: Site) -> $value {
                edge.view.$load(self, site)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: $bound, D, L, M: Execution> Assignable<Edge<[T], D, L, M>> for $index {
            type Direction = D;

            #[inline(always)]
            fn store(self, edge: &Edge<[T], D, L, M>, value: $value, site: Site) {
                edge.view.$store(self, value, site);
            }
        }
    )*};
}

positions! {
    usize, Plain => T, read, write;
    LaneIndex<M>, Element => Lanes<T, M>, load, store;
    Strided<M>, Element => Lanes<T, M>, gather, scatter;
}

macro_rules! ranges {
    ($($range:ident => $layout:ty, |$edge:ident, $at:ident| $view:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Plain, D, L, M: Execution> Position<Edge<[T], D, L, M>> for $range<usize> {
            type Value = Edge<[T], D, $layout, M>;

            #[inline(always)]
            fn load(self, $edge: &Edge<[T], D, L, M>, _: Site) -> Self::Value {
                let $at = self;
                $view
            }
        }
    )*};
}

ranges! {
    Range => Span, |edge, range| edge.slice(range);
    RangeTo => Span, |edge, range| edge.slice(0..range.end);
    RangeFrom => L, |edge, range| edge.skip(range.start);
}
