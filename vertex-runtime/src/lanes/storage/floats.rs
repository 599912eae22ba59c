//! Floats and halves in lanes, and their rounding to a narrower type.

use std::panic::Location;

use super::{Computed, Converted, Raw};
use crate::{
    lanes::{
        Engine, LANES,
        isa::Isa,
        kernels::{self, Primitive, build, operation::*, piece},
    },
    numbers::{
        Half,
        registers::{self, Site},
        rounding::Unrounded,
    },
};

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
pub(in crate::lanes) fn needs_care<M: Engine>(floats: &[f32; LANES], overflow_threshold: f32) -> bool {
    M::Isa::any_beyond(floats, overflow_threshold) || M::GENERAL && !registers::has_usual_environment()
}

/// Rounds the active lanes with `round`. Taking `floats` as `&mut` keeps the caller's copy of them off its hot path.
#[cold]
#[inline(never)]
pub(in crate::lanes) fn round_with_care<R: Primitive>(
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
