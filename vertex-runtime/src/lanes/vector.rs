//! The lane vector itself: making one, converting it, and reducing it to one value.

use std::{fmt, marker::PhantomData, panic::Location};

use super::{
    Engine, Host, LANES,
    kernels::{self, per_lane},
    storage::{Raw, needs_care, round_with_care},
};
use crate::numbers::{Convert, Element, Float, Number, Quarter, QuarterMetadata};

/// Thirty-two values of `T`, computed together.
///
/// Indexing an edge with a [`LaneIndex`](super::LaneIndex) gives one. Its operators take another, or a single `T`,
/// and give in each lane the bits that the scalar operator would. Integers wrap.
#[derive(Clone, Copy)]
pub struct Lanes<T: Element, M = Host>(pub(crate) Raw<T>, PhantomData<M>);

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
    pub fn cycle<const N: usize>(pattern: [T; N]) -> Self {
        const { assert!(LANES.is_multiple_of(N), "the length of a pattern must divide 32") };
        Self::from_fn(|lane| pattern[lane % N])
    }

    /// What `value` gives for each lane number, in order.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> T) -> Self {
        let (mut raw, mut lane) = ([Default::default(); LANES], 0);
        while lane < LANES {
            raw[lane] = value(lane).to_raw();
            lane += 1;
        }
        Self::from_raw(raw)
    }

    /// The lanes, in order.
    #[inline(always)]
    pub fn to_array(self) -> [T; LANES] {
        per_lane(&self.0, T::from_raw)
    }

    /// Combines neighbouring lanes of `self` followed by `other`, which halves their number.
    #[inline(always)]
    pub(crate) fn pair_up(self, other: Self, combine: impl Fn(Self, Self) -> Self) -> Self {
        let even = kernels::unzip::<M::Isa, _, false>(&self.0, &other.0);
        let odd = kernels::unzip::<M::Isa, _, true>(&self.0, &other.0);
        combine(Self::from_raw(even), Self::from_raw(odd))
    }

    /// Combines neighbours, then neighbouring pairs, and so on, down to one value.
    #[inline(always)]
    pub fn reduce(mut self, combine: impl Fn(Self, Self) -> Self + Copy) -> T {
        for _ in 0..LANES.ilog2() {
            self = self.pair_up(self, combine);
        }
        T::from_raw(self.0[0])
    }
}

impl<T: Number, M: Engine> Lanes<T, M> {
    /// The sum of all 32 lanes, in the order of [`reduce`](Self::reduce).
    #[inline(always)]
    pub fn sum(self) -> T {
        self.reduce(
            #[inline(always)]
            |a, b| a + b,
        )
    }
}

impl<T: Convert, M: Engine> Lanes<T, M> {
    /// Converts each lane, as [`Convert::cast`] does.
    #[inline(always)]
    #[track_caller]
    pub fn cast<U: Convert>(self) -> Lanes<U, M> {
        Lanes::from_raw(if const { T::TYPE.is_float() || U::TYPE.is_float() } {
            U::from_floats::<M>(&T::to_floats::<M>(&self.0))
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
        Lanes::from_raw(if M::CHECKED && needs_care::<M>(&floats, metadata.overflow_threshold()) {
            round_with_care(&mut { floats }, 0, Location::caller(), |result| result.to_quarter(metadata).to_bits())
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
        self.to_array().fmt(f)
    }
}
