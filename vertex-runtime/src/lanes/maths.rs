//! The functions of [`Float`], lane by lane.

use fearless_simd::prelude::*;

use super::{Engine, IntoLanes, LANES, Lanes};
use crate::{
    execution::Site,
    numbers::{Float, Number, transcendental},
    simd::{
        isa::Isa,
        kernels::{build, operation::LESS, per_lane, piece},
    },
};

impl<T: Number, M: Engine> Lanes<T, M> {
    /// The lesser in each lane, or the one that is not NaN.
    #[inline(always)]
    pub fn min(self, other: impl IntoLanes<T, M>) -> Self {
        let other = other.into_lanes();
        (other.compare::<LESS>(self) | self.is_nan()).select(other, self)
    }

    /// The greater in each lane, or the one that is not NaN.
    #[inline(always)]
    pub fn max(self, other: impl IntoLanes<T, M>) -> Self {
        let other = other.into_lanes();
        (self.compare::<LESS>(other) | self.is_nan()).select(other, self)
    }

    /// Each lane brought within `low` and `high`, as by [`Float::clamp`].
    #[inline(always)]
    pub fn clamp(self, low: impl IntoLanes<T, M>, high: impl IntoLanes<T, M>) -> Self {
        let (low, high) = (low.into_lanes(), high.into_lanes());
        let raised = self.compare::<LESS>(low).select(low, self);
        high.compare::<LESS>(raised).select(high, raised)
    }

    /// The magnitude of each lane.
    #[inline(always)]
    #[track_caller]
    pub fn abs(self) -> Self {
        Self::from_raw(T::magnitude::<M>(&self.0, Site::caller()))
    }
}

/// Functions that every instruction set rounds correctly.
macro_rules! instructions {
    ($($name:ident),*) => {$(
        #[doc = concat!("[`Float::", stringify!($name), "`] of each lane.")]
        #[inline(always)]
        #[track_caller]
        pub fn $name(self) -> Self {
            let floats = self.widen().0;
            Self::rounded(build::<M::Isa, f32>(#[inline(always)] |simd, at| piece(simd, &floats, at).$name()), [&floats; 2])
        }
    )*};
}

/// Functions that are a loop over the lanes. It is compiled once for each instruction set, and vectorised if it can be.
macro_rules! loops {
    ($($name:ident => $in_float:path),*) => {$(
        #[doc = concat!("[`Float::", stringify!($name), "`] of each lane.")]
        #[inline(always)]
        #[track_caller]
        pub fn $name(self) -> Self {
            #[inline(never)]
            fn each<I: Isa>(floats: &[f32; LANES]) -> [f32; LANES] {
                I::simd().vectorize(#[inline(always)] || per_lane(floats, #[inline(always)] |x| $in_float(x)))
            }
            let floats = self.widen().0;
            Self::rounded(each::<M::Isa>(&floats), [&floats; 2])
        }
    )*};
}

impl<T: Float, M: Engine> Lanes<T, M> {
    #[inline(always)]
    #[track_caller]
    fn rounded(results: [f32; LANES], operands: [&[f32; LANES]; 2]) -> Self {
        Self::from_raw(T::from_function::<M>(&results, operands, Site::caller()))
    }

    /// [`Float::recip`] of each lane.
    #[inline(always)]
    #[track_caller]
    pub fn recip(self) -> Self {
        Self::splat(T::ONE) / self
    }

    /// [`Float::rsqrt`] of each lane: the bits of `1.0 / x.sqrt()`, sooner.
    #[inline(always)]
    #[track_caller]
    pub fn rsqrt(self) -> Self {
        let floats = self.widen().0;
        Self::rounded(M::Isa::rsqrt(&floats), [&floats; 2])
    }

    /// [`Float::powf`] of each lane.
    #[inline(always)]
    #[track_caller]
    pub fn powf(self, exponent: impl IntoLanes<T, M>) -> Self {
        let (bases, exponents) = (self.widen().0, exponent.into_lanes().widen().0);
        Self::rounded(std::array::from_fn(|lane| libm::powf(bases[lane], exponents[lane])), [&bases, &exponents])
    }

    instructions!(sqrt, floor, ceil);
    loops!(
        exp => transcendental::exp, ln => transcendental::ln, tanh => transcendental::tanh,
        sin => libm::sinf, cos => libm::cosf, erf => libm::erff
    );
}
