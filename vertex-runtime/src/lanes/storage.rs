//! How each element type is held in lanes, converted and computed with.
//!
//! These traits cannot be named outside the crate, which seals [`Element`](crate::numbers::Element).

use std::panic::Location;

use fearless_simd::prelude::*;

use super::{
    Engine, LANES,
    isa::Isa,
    kernels::{self, Primitive, build, operation::*, per_lane, piece},
};
use crate::numbers::{
    Half, Quarter,
    registers::{self, Exception, Site},
    rounding::Unrounded,
};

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

impl Converted for f32 {
    #[inline(always)]
    fn to_float(self) -> f32 {
        self
    }

    #[inline(always)]
    fn from_float(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn to_floats<M: Engine>(lanes: &Raw<Self>) -> [f32; LANES] {
        *lanes
    }

    #[inline(always)]
    fn from_floats<M: Engine>(floats: &[f32; LANES]) -> Raw<Self> {
        *floats
    }
}

impl Computed for f32 {
    #[inline(always)]
    fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> Raw<Self> {
        match OPERATION {
            DIVIDE => build::<M::Isa, f32>(
                #[inline(always)]
                |simd, at| piece(simd, a, at) / piece(simd, b, at),
            ),
            _ => kernels::binary::<M::Isa, _, OPERATION>(a, b),
        }
    }

    #[inline(always)]
    fn negate<M: Engine>(lanes: &Raw<Self>) -> Raw<Self> {
        build::<M::Isa, f32>(
            #[inline(always)]
            |simd, at| -piece(simd, lanes, at),
        )
    }
}

impl Converted for Half {
    #[inline(always)]
    fn to_float(self) -> f32 {
        self.to_f32()
    }

    #[inline(always)]
    fn from_float(value: f32) -> Self {
        Self::round(value, false)
    }

    #[inline(always)]
    fn to_floats<M: Engine>(lanes: &Raw<Self>) -> [f32; LANES] {
        M::Isa::widen(lanes)
    }

    #[inline(always)]
    fn from_floats<M: Engine>(floats: &[f32; LANES]) -> Raw<Self> {
        round_to_halves::<M>(floats, 0)
    }
}

impl Computed for Half {
    #[inline(always)]
    fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> Raw<Self> {
        let (a, b) = (M::Isa::widen(a), M::Isa::widen(b));
        let zero_divisors =
            if const { M::CHECKED && OPERATION == DIVIDE } { f32::compare::<M, EQUAL>(&b, &[0.0; LANES]) } else { 0 };
        round_to_halves::<M>(&f32::binary::<M, OPERATION>(&a, &b), zero_divisors)
    }

    #[inline(always)]
    fn compare<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> u32 {
        f32::compare::<M, OPERATION>(&M::Isa::widen(a), &M::Isa::widen(b))
    }

    #[inline(always)]
    fn negate<M: Engine>(lanes: &Raw<Self>) -> Raw<Self> {
        u16::binary::<M, XOR>(lanes, &kernels::splat::<M::Isa, _>(0x8000))
    }

    #[inline(always)]
    fn magnitude<M: Engine>(lanes: &Raw<Self>) -> Raw<Self> {
        u16::binary::<M, AND>(lanes, &kernels::splat::<M::Isa, _>(0x7FFF))
    }
}

/// Whether a checked copy must round `floats` one by one, to report on them or to follow the environment.
#[inline(always)]
pub(super) fn needs_care<M: Engine>(floats: &[f32; LANES], overflow_threshold: f32) -> bool {
    M::Isa::any_beyond(floats, overflow_threshold) || M::GENERAL && !registers::has_usual_environment()
}

/// Rounds the active lanes with `round`. Taking `floats` as `&mut` keeps the caller's copy of them off its hot path.
#[cold]
#[inline(never)]
pub(super) fn round_with_care<R: Primitive>(
    floats: &mut [f32; LANES],
    zero_divisors: u32,
    site: Site,
    round: impl Fn(Unrounded) -> R,
) -> [R; LANES] {
    std::array::from_fn(|lane| {
        let result = Unrounded { value: floats[lane], divided_by_zero: zero_divisors >> lane & 1 == 1, site, lane };
        if registers::with(|registers| registers.is_active(lane)) { round(result) } else { R::default() }
    })
}

#[inline(always)]
#[track_caller]
fn round_to_halves<M: Engine>(floats: &[f32; LANES], zero_divisors: u32) -> Raw<Half> {
    #[cold]
    #[inline(never)]
    fn with_care(floats: &mut [f32; LANES], zero_divisors: u32, site: Site) -> Raw<Half> {
        round_with_care(floats, zero_divisors, site, |result| result.to_half().to_bits())
    }

    if !M::CHECKED {
        M::Isa::narrow::<true>(floats)
    } else if needs_care::<M>(floats, Half::OVERFLOW_THRESHOLD) {
        // Passed through a kernel, the result joins the other branch in registers and not in memory.
        let halves = with_care(&mut { *floats }, zero_divisors, Location::caller());
        kernels::copy::<M::Isa, _>(&halves)
    } else {
        M::Isa::narrow::<false>(floats)
    }
}
