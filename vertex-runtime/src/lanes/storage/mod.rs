//! How each element type is held in lanes, converted and computed with.
//!
//! These traits cannot be named outside the crate, which seals [`Element`](crate::numbers::Element).

use fearless_simd::prelude::*;

pub(super) use self::floats::{needs_care, round_with_care};
use super::{
    Engine, LANES,
    kernels::{self, Primitive, build, per_lane, piece},
};
use crate::numbers::{Half, Quarter};

/// The machine numbers that hold 32 `T`s.
pub type Raw<T> = [<T as Stored>::Raw; LANES];

pub trait Stored: Copy {
    /// A machine number of the same size.
    type Raw: Primitive;

    fn from_raw(raw: Self::Raw) -> Self;

    fn to_raw(self) -> Self::Raw;

    /// The lanes, if they are floats, whose operators the checker cannot see.
    #[inline(always)]
    fn as_floats(_lanes: &Raw<Self>) -> Option<&[f32; LANES]> {
        None
    }
}

pub trait Converted: Stored {
    fn to_float(self) -> f32;

    #[track_caller]
    fn from_float(value: f32) -> Self;

    /// Sign-extended or zero-extended. Floats do not come this way.
    #[inline(always)]
    fn to_integer(self) -> i64 {
        self.to_float() as i64
    }

    #[inline(always)]
    fn from_integer(value: i64) -> Self {
        Self::from_float(value as f32)
    }

    #[inline(always)]
    fn to_floats<M: Engine>(lanes: &Raw<Self>) -> [f32; LANES] {
        per_lane(lanes, |raw| Self::from_raw(raw).to_float())
    }

    #[inline(always)]
    #[track_caller]
    fn from_floats<M: Engine>(floats: &[f32; LANES]) -> Raw<Self> {
        per_lane(floats, |value| Self::from_float(value).to_raw())
    }
}

pub trait Computed: Converted {
    #[track_caller]
    fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> Raw<Self>;

    #[inline(always)]
    fn compare<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> u32 {
        kernels::compare::<M::Isa, _, OPERATION>(a, b)
    }

    fn negate<M: Engine>(lanes: &Raw<Self>) -> Raw<Self>;

    #[inline(always)]
    fn magnitude<M: Engine>(lanes: &Raw<Self>) -> Raw<Self> {
        build::<M::Isa, _>(
            #[inline(always)]
            |simd, at| piece(simd, lanes, at).abs(),
        )
    }
}

macro_rules! stored {
    ($($element:ty as $raw:ty: $from:expr, $to:expr $(, $more:item)?;)*) => {$(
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

            $($more)?
        }
    )*};
}

stored! {
    bool as u8: |byte| byte != 0, u8::from;
    Quarter as u8: Quarter::from_bits, Quarter::to_bits;
    Half as u16: Half::from_bits, Half::to_bits;
    f32 as f32: f32::from, f32::from,
        #[inline(always)]
        fn as_floats(lanes: &[f32; LANES]) -> Option<&[f32; LANES]> {
            Some(lanes)
        };
}

// After the macro, which they use.
mod floats;
mod integers;
