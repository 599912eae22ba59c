//! Integers and `bool` in lanes.

use fearless_simd::prelude::*;

use super::{ComputedLanes, ConvertedLanes, Raw, magnitudes};
use crate::{
    execution::{Engine, Site, doubt, state},
    numbers::{
        control::Exception,
        integer_check::{self, TileInteger},
    },
    simd::{
        LANES,
        isa::Isa,
        kernels::{self, Primitive, build, operation::*, per_lane, piece},
    },
};

/// `$wide` holds any product of two `$integer`s, and floats convert by way of `$whole`.
macro_rules! integers {
    ($($integer:ty: $wide:ty $(, by way of $whole:ident)? $(=> $widen:ident)?;)*) => {$(
        impl ConvertedLanes for $integer {
            $(#[inline(always)]
            fn to_floats<M: Engine>(lanes: &Raw<Self>) -> [f32; LANES] {
                M::Isa::$widen(lanes)
            })?

            // The compiler does not vectorise a saturating `as`.
            $(#[inline(always)]
            fn from_floats<M: Engine>(floats: &[f32; LANES], _: Site) -> Raw<Self> {
                let whole = build::<M::Isa, $whole>(
                    #[inline(always)]
                    |simd, at| {
                        let whole: <$whole as Primitive>::Piece<_> = piece(simd, floats, at).to_int_precise();
                        whole.max($whole::from(Self::MIN)).min($whole::from(Self::MAX))
                    },
                );
                per_lane(&whole, |value| value as Self)
            })?
        }

        impl ComputedLanes for $integer {
            #[inline(always)]
            fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>, site: Site) -> Raw<Self> {
                /// It has no branch, so that the compiler vectorises it.
                #[inline(always)]
                fn overflows<const OPERATION: u8>(a: $integer, b: $integer, result: $integer) -> bool {
                    let is_negative = |value: $integer| value.leading_zeros() == 0;
                    match (OPERATION, <$integer>::MIN == 0) {
                        (ADD, true) => result < a,
                        (ADD, false) => is_negative((a ^ result) & (b ^ result)),
                        (SUBTRACT, true) => a < b,
                        (SUBTRACT, false) => is_negative((a ^ b) & (a ^ result)),
                        (MULTIPLY, _) => <$wide>::from(a) * <$wide>::from(b) != <$wide>::from(result),
                        _ => a.overflows::<OPERATION>(b),
                    }
                }

                let results = Self::wrapping::<M, OPERATION>(a, b, site);
                if const { M::CHECKED && !matches!(OPERATION, AND | OR | XOR) }
                    && kernels::any_lane::<M::Isa, _>(a, b, &results, overflows::<OPERATION>)
                {
                    if M::SCREENS {
                        doubt();
                    }
                    stop_at_overflow::<OPERATION, _>(&mut { *a }, &mut { *b }, site);
                }
                results
            }

            #[inline(always)]
            fn wrapping<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>, site: Site) -> Raw<Self> {
                match OPERATION {
                    ADD | SUBTRACT | MULTIPLY => kernels::binary::<M::Isa, _, OPERATION>(a, b),
                    DIVIDE => {
                        if M::CHECKED {
                            report_zero_divisors(Self::compare::<M, EQUAL>(b, &[0; LANES]).bits, site);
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
            fn negate<M: Engine>(lanes: &Raw<Self>, site: Site) -> Raw<Self> {
                Self::binary::<M, SUBTRACT>(&[0; LANES], lanes, site)
            }

            #[inline(always)]
            fn magnitude<M: Engine>(lanes: &Raw<Self>, site: Site) -> Raw<Self> {
                // The magnitude of a signed integer overflows just where its negation does.
                if const { M::CHECKED && Self::MIN != 0 } {
                    Self::negate::<M>(lanes, site);
                }
                magnitudes::<M, _>(lanes)
            }
        }
    )*};
}

integers! {
    u8: u16, by way of i32 => widen_bytes;
    i8: i16, by way of i32;
    u16: u32, by way of i32;
    i16: i32, by way of i32;
    u32: u64, by way of u32;
    i32: i64, by way of i32;
    u64: u128;
    i64: i128;
}

impl ConvertedLanes for bool {}

/// Stops the launch if the operation overflows in a lane that has an index.
#[cold]
#[inline(never)]
fn stop_at_overflow<const OPERATION: u8, T: TileInteger>(a: &mut [T; LANES], b: &mut [T; LANES], site: Site) {
    if let Some(lane) = state::chunk().lanes().find(|&lane| a[lane].overflows::<OPERATION>(b[lane])) {
        integer_check::overflowed(OPERATION, a[lane], b[lane], site, Some(lane));
    }
}

fn report_zero_divisors(zero: u32, site: Site) {
    if zero & state::chunk().active() != 0 {
        let lanes = state::chunk().lanes().filter(|&lane| zero >> lane & 1 == 1);
        lanes.for_each(|lane| Exception::DivisionByZero.raise(site, Some(lane)));
    }
}
