//! The index that a lane loop passes to its closure.

use std::{
    marker::PhantomData,
    ops::{Add, Mul, Sub},
};

use super::{Engine, Host, LANES, Lanes, Mask};
use crate::{numbers::Element, simd::kernels};

/// Up to 32 consecutive indices. An edge indexed with it gives [`Lanes`].
///
/// Add or subtract a `usize` to reach other elements. Multiply by one for a [`Strided`] index.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Steps {
///     x: Input<[i32]>,
///     #[edge(len = x.len().saturating_sub(1))]
///     steps: Output<[i32]>,
/// }
///
/// #[vertex]
/// impl Steps {
///     fn compute(&self) {
///         lanes(self.steps.len()).each(|i| self.steps[i] = self.x[i + 1] - self.x[i]);
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Steps::binding().x([1, 4, 9]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.steps), [3, 5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LaneIndex<M = Host> {
    /// The index in lane 0.
    pub(crate) start: usize,
    /// How many indices of the loop came before lane 0.
    pub(crate) position: usize,
    /// Whether that is none. It is a constant in the code for most chunks.
    pub(crate) is_first: bool,
    /// How many indices it stands for, from 1 to 32.
    pub(crate) count: usize,
    /// If its loop goes one index at a time: the lane that a store takes. A load then fills every lane.
    pub(crate) single: Option<usize>,
    pub(crate) engine: PhantomData<M>,
}

impl<M: Engine> LaneIndex<M> {
    /// Whether every lane holds a value that counts.
    #[inline(always)]
    pub(crate) fn is_whole(self) -> bool {
        self.count == LANES || self.single.is_some()
    }

    /// One bit for each of the first `count` lanes.
    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        ((1_u64 << self.count) - 1) as u32
    }

    /// `lanes` where there is an index, and `others` past a tail.
    #[inline(always)]
    pub(crate) fn or_past_tail<T: Element>(self, lanes: Lanes<T, M>, others: Lanes<T, M>) -> Lanes<T, M> {
        if self.is_whole() { lanes } else { Mask::from_bits(self.bits()).select(lanes, others) }
    }

    /// `lanes`, with zero past a tail. A screening copy repeats the `first` instead, so that it can test every lane alike.
    #[inline(always)]
    pub(crate) fn with_tail_filled<T: Element>(self, lanes: Lanes<T, M>, first: impl FnOnce() -> T) -> Lanes<T, M> {
        self.or_past_tail(lanes, Lanes::splat(if M::SCREENS { first() } else { T::default() }))
    }

    /// The lanes that count: all of them, except in a loop's tail. The others are never stored.
    #[inline(always)]
    pub fn active(self) -> Mask<M> {
        Mask::from_bits(if self.is_whole() { u32::MAX } else { self.bits() })
    }

    /// The indices themselves.
    #[inline(always)]
    pub fn values(self) -> Lanes<u32, M> {
        const NUMBERS: [u32; LANES] = {
            let (mut numbers, mut lane) = ([0; LANES], 0);
            while lane < LANES {
                numbers[lane] = lane as u32;
                lane += 1;
            }
            numbers
        };
        let first = Lanes::splat(self.start as u32);
        if self.single.is_some() {
            first
        } else {
            let values = first.wrapping_add(Lanes::from_raw(kernels::copy::<M::Isa, _>(&NUMBERS)));
            if M::SCREENS { self.or_past_tail(values, first) } else { values }
        }
    }
}

/// Indices a fixed step apart, such as `i * 3 + 1`. They are read and written one by one.
#[derive(Clone, Copy, Debug)]
pub struct Strided<M = Host> {
    /// Its `start` is the index in lane 0, already multiplied.
    pub(crate) index: LaneIndex<M>,
    pub(crate) step: usize,
}

/// An address on a tile wraps at 32 bits, so `-1_i32 as usize` steps backwards. Any wider value stays far out of bounds.
#[inline(always)]
fn signed(value: usize) -> usize {
    if value >> 32 == 0 { value as i32 as usize } else { value }
}

impl<M> Mul<usize> for LaneIndex<M> {
    type Output = Strided<M>;

    #[inline(always)]
    fn mul(self, step: usize) -> Strided<M> {
        // With both limits, no product wraps round to an index that is in bounds.
        let step = (signed(step) as isize).clamp(i32::MIN as isize, i32::MAX as isize);
        Strided {
            index: Self { start: (self.start as isize).saturating_mul(step) as usize, ..self },
            step: step as usize,
        }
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
                self.$($start).+ = self.$($start).+.wrapping_add(signed(offset));
                self
            }
        }

        impl<M> Sub<usize> for $index<M> {
            type Output = Self;

            #[inline(always)]
            fn sub(mut self, offset: usize) -> Self {
                self.$($start).+ = self.$($start).+.wrapping_sub(signed(offset));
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
