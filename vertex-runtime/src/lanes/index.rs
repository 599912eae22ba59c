//! The index that a lane loop passes to its closure.

use std::{
    marker::PhantomData,
    ops::{Add, Mul, Range, Sub},
};

use super::{Engine, Host, LANES, Lanes, Mask};
use crate::numbers::Element;

/// Up to 32 consecutive indices. An edge indexed with it gives [`Lanes`].
///
/// Add or subtract a `usize` to reach other elements. Multiply by one for a [`Strided`] index.
#[derive(Clone, Copy, Debug)]
pub struct LaneIndex<M = Host> {
    /// The index in lane 0.
    pub(crate) start: usize,
    /// How many indices of the loop came before lane 0.
    pub(crate) base: usize,
    /// The first lane that counts. It is 0 unless the loop goes lane by lane.
    pub(crate) first: usize,
    /// One past the last lane that counts, from 1 to 32.
    pub(crate) end: usize,
    /// How many indices go to each worker in turn, or 0 if the loop is not shared.
    pub(crate) grain: usize,
    pub(crate) engine: PhantomData<M>,
}

impl<M: Engine> LaneIndex<M> {
    #[inline(always)]
    pub(crate) fn is_whole(self) -> bool {
        self.first == 0 && self.end == LANES
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Range<usize> {
        self.first..self.end
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        ((1_u64 << self.end) - (1 << self.first)) as u32
    }

    #[inline(always)]
    pub(crate) fn zero_inactive<T: Element>(self, lanes: Lanes<T, M>) -> Lanes<T, M> {
        if self.is_whole() { lanes } else { self.active().select(lanes, T::default()) }
    }

    /// The lanes that count: all of them, except in a loop's tail. The others read as zero and are never stored.
    #[inline(always)]
    pub fn active(self) -> Mask<M> {
        Mask::from_bits(self.bits())
    }

    /// The indices themselves.
    #[inline(always)]
    pub fn values(self) -> Lanes<u32, M> {
        Lanes::from_fn(|lane| lane as u32) + self.start as u32
    }
}

/// Indices a fixed step apart, such as `i * 3 + 1`. They are read and written one by one.
#[derive(Clone, Copy, Debug)]
pub struct Strided<M = Host> {
    /// Its `start` is the index in lane 0, already multiplied.
    pub(crate) index: LaneIndex<M>,
    pub(crate) step: usize,
}

impl<M> Mul<usize> for LaneIndex<M> {
    type Output = Strided<M>;

    #[inline(always)]
    fn mul(self, step: usize) -> Strided<M> {
        Strided { index: Self { start: self.start.wrapping_mul(step), ..self }, step }
    }
}

impl<M> Mul<LaneIndex<M>> for usize {
    type Output = Strided<M>;

    #[inline(always)]
    fn mul(self, index: LaneIndex<M>) -> Strided<M> {
        index * self
    }
}

// An index that wraps is far out of bounds, and is reported if it is used.
macro_rules! offsets {
    ($($index:ident: $($start:ident).+;)*) => {$(
        impl<M> Add<usize> for $index<M> {
            type Output = Self;

            #[inline(always)]
            fn add(mut self, offset: usize) -> Self {
                self.$($start).+ = self.$($start).+.wrapping_add(offset);
                self
            }
        }

        impl<M> Sub<usize> for $index<M> {
            type Output = Self;

            #[inline(always)]
            fn sub(mut self, offset: usize) -> Self {
                self.$($start).+ = self.$($start).+.wrapping_sub(offset);
                self
            }
        }

        impl<M> Add<$index<M>> for usize {
            type Output = $index<M>;

            #[inline(always)]
            fn add(self, index: $index<M>) -> $index<M> {
                index + self
            }
        }
    )*};
}

offsets! {
    LaneIndex: start;
    Strided: index.start;
}
