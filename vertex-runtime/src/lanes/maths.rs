//! The functions of [`Float`], lane by lane.

use fearless_simd::prelude::*;

use super::{
    Engine, IntoLanes, LANES, Lanes,
    isa::Isa,
    kernels::{build, per_lane, piece},
};
use crate::numbers::{Float, Number};

impl<T: Number, M: Engine> Lanes<T, M> {
    /// The lesser in each lane, or the one that is not NaN.
    #[inline(always)]
    pub fn min(self, other: impl IntoLanes<T, M>) -> Self {
        let other = other.into_lanes();
        (other.lt(self) | self.is_nan()).select(other, self)
    }

    /// The greater in each lane, or the one that is not NaN.
    #[inline(always)]
    pub fn max(self, other: impl IntoLanes<T, M>) -> Self {
        let other = other.into_lanes();
        (self.lt(other) | self.is_nan()).select(other, self)
    }

    /// Each lane brought within `low` and `high`, as by [`Float::clamp`].
    #[inline(always)]
    pub fn clamp(self, low: impl IntoLanes<T, M>, high: impl IntoLanes<T, M>) -> Self {
        let (low, high) = (low.into_lanes(), high.into_lanes());
        let raised = self.lt(low).select(low, self);
        high.lt(raised).select(high, raised)
    }

    /// The magnitude of each lane.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::from_raw(T::magnitude::<M>(&self.0))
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
            Self::rounded(build::<M::Isa, f32>(#[inline(always)] |simd, at| piece(simd, &floats, at).$name()))
        }
    )*};
}

/// Functions that are a loop over the lanes. It is compiled once for each instruction set, and vectorised if it can be.
macro_rules! loops {
    ($($name:ident),*) => {$(
        #[doc = concat!("[`Float::", stringify!($name), "`] of each lane.")]
        #[inline(always)]
        #[track_caller]
        pub fn $name(self) -> Self {
            #[inline(never)]
            fn each<I: Isa>(floats: &[f32; LANES]) -> [f32; LANES] {
                I::simd().vectorize(#[inline(always)] || per_lane(floats, #[inline(always)] |x| Float::$name(x)))
            }
            Self::rounded(each::<M::Isa>(&self.widen().0))
        }
    )*};
}

impl<T: Float, M: Engine> Lanes<T, M> {
    #[inline(always)]
    #[track_caller]
    fn rounded(floats: [f32; LANES]) -> Self {
        Self::from_raw(T::from_floats::<M>(&floats))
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
        Self::rounded(M::Isa::rsqrt(&self.widen().0))
    }

    /// [`Float::powf`] of each lane.
    #[inline(always)]
    #[track_caller]
    pub fn powf(self, exponent: impl IntoLanes<T, M>) -> Self {
        let (bases, exponents) = (self.widen().0, exponent.into_lanes().widen().0);
        Self::rounded(std::array::from_fn(|lane| Float::powf(bases[lane], exponents[lane])))
    }

    instructions!(sqrt, floor, ceil);
    loops!(exp, ln, sin, cos, tanh, erf);
}
