//! Integers and `bool` in lanes.

use std::panic::Location;

use fearless_simd::prelude::*;

use super::{Computed, Converted, Raw, Stored};
use crate::{
    lanes::{
        Engine, LANES,
        isa::Isa,
        kernels::{self, Primitive, build, operation::*, per_lane, piece},
    },
    numbers::registers::{self, Exception, Site},
};

macro_rules! integers {
    ($($integer:ty $(: by way of $wide:ident)? $(=> $widen:ident)?),*) => {$(
        stored!($integer as $integer: <$integer>::from, <$integer>::from;);

        impl Converted for $integer {
            #[inline(always)]
            fn to_float(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn from_float(value: f32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn to_integer(self) -> i64 {
                self as i64
            }

            #[inline(always)]
            fn from_integer(value: i64) -> Self {
                value as Self
            }

            $(#[inline(always)]
            fn to_floats<M: Engine>(lanes: &Raw<Self>) -> [f32; LANES] {
                M::Isa::$widen(lanes)
            })?

            // The compiler does not vectorise a saturating `as`.
            $(#[inline(always)]
            fn from_floats<M: Engine>(floats: &[f32; LANES]) -> Raw<Self> {
                let wide = build::<M::Isa, $wide>(
                    #[inline(always)]
                    |simd, at| {
                        let whole: <$wide as Primitive>::Piece<_> = piece(simd, floats, at).to_int_precise();
                        whole.max($wide::from(Self::MIN)).min($wide::from(Self::MAX))
                    },
                );
                per_lane(&wide, |value| value as Self)
            })?
        }

        impl Computed for $integer {
            #[inline(always)]
            fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> Raw<Self> {
                match OPERATION {
                    ADD | SUBTRACT | MULTIPLY => kernels::binary::<M::Isa, _, OPERATION>(a, b),
                    DIVIDE => {
                        if M::CHECKED {
                            report_zero_divisors(Self::compare::<M, EQUAL>(b, &[0; LANES]), Location::caller());
                        }
                        std::array::from_fn(|lane| if b[lane] == 0 { 0 } else { a[lane].wrapping_div(b[lane]) })
                    }
                    _ => build::<M::Isa, _>(
                        #[inline(always)]
                        |simd, at| {
                            let (a, b) = (piece(simd, a, at), piece(simd, b, at));
                            let places = (Self::BITS - 1) as Self;
                            match OPERATION {
                                AND => a & b,
                                OR => a | b,
                                XOR => a ^ b,
                                SHIFT_LEFT => a << (b & places),
                                _ => a >> (b & places),
                            }
                        },
                    ),
                }
            }

            #[inline(always)]
            fn negate<M: Engine>(lanes: &Raw<Self>) -> Raw<Self> {
                Self::binary::<M, SUBTRACT>(&[0; LANES], lanes)
            }
        }
    )*};
}

integers!(
    u8: by way of i32 => widen_bytes, i8: by way of i32, u16: by way of i32, i16: by way of i32, u32: by way of u32, i32: by way of i32,
    u64, i64
);

fn report_zero_divisors(zero: u32, site: Site) {
    registers::with(|registers| {
        for lane in (0..LANES).filter(|&lane| zero >> lane & 1 == 1 && registers.is_active(lane)) {
            registers.raise(Exception::DivisionByZero, 0.0, site, lane);
        }
    });
}

impl Converted for bool {
    #[inline(always)]
    fn to_float(self) -> f32 {
        u8::from(self).into()
    }

    #[inline(always)]
    fn from_float(value: f32) -> Self {
        value != 0.0
    }

    #[inline(always)]
    fn to_integer(self) -> i64 {
        self.into()
    }

    #[inline(always)]
    fn from_integer(value: i64) -> Self {
        value != 0
    }
}
