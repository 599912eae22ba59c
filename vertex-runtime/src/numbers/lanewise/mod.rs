//! How each element type is held, converted and computed with, 32 at a time.
//!
//! These traits cannot be named outside the crate, which seals [`Element`](crate::numbers::Element).

mod floats;
mod integers;

use fearless_simd::prelude::*;

pub(crate) use self::floats::{needs_exact_rounding, round_each};
use super::{
    Half, Quarter,
    scalar::{Computed, Converted},
};
use crate::{
    execution::{Engine, Site},
    simd::{
        LANES, Truths,
        kernels::{Primitive, build, per_lane, piece},
    },
};

/// The machine numbers that hold 32 `T`s.
pub type Raw<T> = [<T as Stored>::Raw; LANES];

pub trait Stored: Copy {
    /// A machine number of the same size.
    type Raw: Primitive;

    fn from_raw(raw: Self::Raw) -> Self;

    fn to_raw(self) -> Self::Raw;

    /// The lanes, if they are `f32`.
    #[inline(always)]
    fn as_floats(_lanes: &Raw<Self>) -> Option<&[f32; LANES]> {
        None
    }
}

pub trait ConvertedLanes: Converted {
    #[inline(always)]
    fn to_floats<M: Engine>(lanes: &Raw<Self>) -> [f32; LANES] {
        per_lane(lanes, |raw| Self::from_raw(raw).to_float())
    }

    #[inline(always)]
    fn from_floats<M: Engine>(floats: &[f32; LANES], _: Site) -> Raw<Self> {
        per_lane(floats, |value| Self::from_float(value).to_raw())
    }

    /// The `results` of a function of [`Float`](super::Float) on `operands`, reporting what it raised.
    #[inline(always)]
    fn from_function<M: Engine>(results: &[f32; LANES], _operands: [&[f32; LANES]; 2], site: Site) -> Raw<Self> {
        Self::from_floats::<M>(results, site)
    }
}

pub trait ComputedLanes: ConvertedLanes + Computed {
    /// An operator, whose exceptions and overflow a checked copy reports at `site`.
    fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>, site: Site) -> Raw<Self>;

    /// The same, but integers wrap.
    #[inline(always)]
    fn wrapping<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>, site: Site) -> Raw<Self> {
        Self::binary::<M, OPERATION>(a, b, site)
    }

    /// The lanes in which the comparison holds. It reports nothing.
    #[inline(always)]
    fn compare<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> Truths {
        Truths::compare::<M::Isa, _, OPERATION>(a, b)
    }

    fn negate<M: Engine>(lanes: &Raw<Self>, site: Site) -> Raw<Self>;

    #[inline(always)]
    fn magnitude<M: Engine>(lanes: &Raw<Self>, _: Site) -> Raw<Self> {
        magnitudes::<M, _>(lanes)
    }
}

#[inline(always)]
fn magnitudes<M: Engine, R: Primitive>(lanes: &[R; LANES]) -> [R; LANES] {
    build::<M::Isa, _>(
        #[inline(always)]
        |simd, at| piece(simd, lanes, at).abs(),
    )
}

macro_rules! stored {
    ($($($element:ty as $raw:ty),*: $from:expr, $to:expr;)*) => {$($(
        impl Stored for $element {
            type Raw = $raw;

            #[inline(always)]
            fn from_raw(raw: $raw) -> Self {
                $from(raw)
            }

            #[inline(always)]
            fn to_raw(self) -> $raw {
                $to(self)
            }
        }
    )*)*};
}

stored! {
    bool as u8: |byte| byte != 0, u8::from;
    Quarter as u8: Quarter::from_bits, Quarter::to_bits;
    Half as u16: Half::from_bits, Half::to_bits;
    u8 as u8, i8 as i8, u16 as u16, i16 as i16, u32 as u32, i32 as i32, u64 as u64, i64 as i64: Self::from, Self::from;
}

impl Stored for f32 {
    type Raw = Self;

    #[inline(always)]
    fn from_raw(raw: Self) -> Self {
        raw
    }

    #[inline(always)]
    fn to_raw(self) -> Self {
        self
    }

    #[inline(always)]
    fn as_floats(lanes: &[f32; LANES]) -> Option<&[f32; LANES]> {
        Some(lanes)
    }
}
