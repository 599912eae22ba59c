//! The lane vector itself: making one, and converting it.

use std::{fmt, marker::PhantomData, panic::RefUnwindSafe};

use super::{Engine, Host, LANES};
use crate::{
    execution::{Site, lane_loop},
    numbers::{
        Convert, Element, Float, Quarter, QuarterMetadata,
        lanewise::{Raw, needs_exact_rounding, round_each},
    },
    simd::kernels::{self, per_lane},
};

/// Thirty-two values of `T`, computed together.
///
/// Indexing an edge with a [`LaneIndex`](super::LaneIndex) gives one. Its operators take another, or a single `T`,
/// and give in each lane the bits that the scalar operator would. An integer that overflows stops a
/// checked launch, so use [`wrapping_add`](Self::wrapping_add) and the like where it is meant to wrap.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// let x: Lanes<f32> = Lanes::cycle([1.0, 4.0]);
/// let y = x.sqrt() * 3.0 + x;
/// assert_eq!(y.to_array()[..4], [4.0, 10.0, 4.0, 10.0]);
/// ```
#[derive(Clone, Copy)]
pub struct Lanes<T: Element, M = Host>(pub(crate) Raw<T>, PhantomData<M>);

impl<T: Element, M> RefUnwindSafe for Lanes<T, M> {}

/// Lanes, or one value that stands for all of them.
#[diagnostic::on_unimplemented(
    message = "lanes of `{T}` do not combine with `{Self}`",
    note = "both sides need one element type: convert with `widen`, `narrow` or `cast`",
    note = "a constant of a generic float is `T::from_f32(0.5)`"
)]
pub trait IntoLanes<T: Element, M> {
    /// The lanes.
    fn into_lanes(self) -> Lanes<T, M>;
}

impl<T: Element, M> IntoLanes<T, M> for Lanes<T, M> {
    #[inline(always)]
    fn into_lanes(self) -> Self {
        self
    }
}

impl<T: Element, M: Engine> IntoLanes<T, M> for T {
    #[inline(always)]
    fn into_lanes(self) -> Lanes<T, M> {
        Lanes::splat(self)
    }
}

impl<T: Element, M: Engine> Lanes<T, M> {
    #[inline(always)]
    pub(crate) fn from_raw(raw: Raw<T>) -> Self {
        Self(raw, PhantomData)
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self::from_raw(kernels::splat::<M::Isa, _>(value.to_raw()))
    }

    /// `pattern` over and over, so that loop index `i` meets `pattern[i % N]`. `N` must divide 32.
    #[inline(always)]
    #[track_caller]
    pub fn cycle<const N: usize>(pattern: [T; N]) -> Self {
        const { assert!(LANES.is_multiple_of(N), "the length of a pattern must divide 32") };
        if let Some(index) = lane_loop::single_index() {
            return Self::splat(pattern[index % N]);
        }
        if M::CHECKED {
            lane_loop::check_pattern(N, Site::caller());
        }
        lane_loop::note_pattern(N);
        Self::build(|lane| pattern[lane % N])
    }

    /// What `value` gives for each number from 0 to 31. Loop index `i` meets that of `i % 32`.
    #[inline(always)]
    #[track_caller]
    pub fn from_fn(mut value: impl FnMut(usize) -> T) -> Self {
        if let Some(index) = lane_loop::single_index() {
            return Self::splat(value(index % LANES));
        }
        if M::CHECKED {
            lane_loop::refuse_in_chunks(
                Site::caller(),
                "`from_fn` runs scalar code for each lane, with an index or not",
            );
        }
        lane_loop::note_pattern(LANES);
        Self::build(value)
    }

    #[inline(always)]
    pub(crate) fn build(mut value: impl FnMut(usize) -> T) -> Self {
        let (mut raw, mut lane) = ([Default::default(); LANES], 0);
        while lane < LANES {
            raw[lane] = value(lane).to_raw();
            lane += 1;
        }
        Self::from_raw(raw)
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> T {
        T::from_raw(self.0[lane % LANES])
    }

    /// The lanes, in order.
    ///
    /// Inside a lane loop, an index may look only at its own: `Lanes::from_fn(|lane| table[keys[lane] as usize])`.
    #[inline(always)]
    #[track_caller]
    pub fn to_array(self) -> [T; LANES] {
        if M::CHECKED {
            lane_loop::close_fold(Site::caller());
        }
        per_lane(&self.0, T::from_raw)
    }

    /// [`to_array`](Self::to_array) where `#[vertex]` has seen that only the parameter of a `from_fn` indexes it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __own_lanes(self) -> [T; LANES] {
        [self.lane(lane_loop::current().lane.into()); LANES]
    }
}

impl<T: Convert, M: Engine> Lanes<T, M> {
    /// Converts each lane, as [`Convert::cast`] does.
    #[inline(always)]
    #[track_caller]
    pub fn cast<U: Convert>(self) -> Lanes<U, M> {
        Lanes::from_raw(if const { T::TYPE.is_float() || U::TYPE.is_float() } {
            U::from_floats::<M>(&T::to_floats::<M>(&self.0), Site::caller())
        } else {
            per_lane(&self.0, |raw| T::from_raw(raw).cast::<U>().to_raw())
        })
    }
}

impl<T: Float, M: Engine> Lanes<T, M> {
    /// The same numbers as floats, exactly.
    #[inline(always)]
    pub fn widen(self) -> Lanes<f32, M> {
        Lanes::from_raw(T::to_floats::<M>(&self.0))
    }

    /// Rounds each lane to `U`.
    #[inline(always)]
    #[track_caller]
    pub fn narrow<U: Float>(self) -> Lanes<U, M> {
        self.cast()
    }

    /// Rounds each lane as [`Quarter::narrow`] does.
    #[inline(always)]
    #[track_caller]
    pub fn to_quarter(self, metadata: QuarterMetadata) -> Lanes<Quarter, M> {
        let floats = self.widen().0;
        Lanes::from_raw(if M::CHECKED && needs_exact_rounding::<M>(&floats, metadata.overflow_threshold()) {
            round_each(&mut { floats }, 0, Site::caller(), |result| result.to_quarter(metadata).to_bits())
        } else {
            per_lane(
                &floats,
                #[inline(always)]
                |value| Quarter::from_f32(value, metadata).to_bits(),
            )
        })
    }
}

impl<M: Engine> Lanes<Quarter, M> {
    /// The numbers that the lanes stand for, exactly.
    #[inline(always)]
    pub fn to_f32(self, metadata: QuarterMetadata) -> Lanes<f32, M> {
        Lanes::from_raw(per_lane(
            &self.0,
            #[inline(always)]
            |bits| Quarter::from_bits(bits).to_f32(metadata),
        ))
    }
}

impl<T: Element, M: Engine> fmt::Debug for Lanes<T, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        per_lane(&self.0, T::from_raw).fmt(f)
    }
}
