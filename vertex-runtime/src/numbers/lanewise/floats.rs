//! Floats and halves in lanes, and their rounding to a narrower type.
//!
//! The cold functions here take `&mut` copies of their lanes. A shared reference would make the caller keep its own in
//! memory on the hot path too.

use super::{ComputedLanes, ConvertedLanes, Raw};
use crate::{
    execution::{Engine, Site, doubt, state},
    numbers::{Half, control, float_check::Outcome, rounding::Unrounded},
    simd::{
        LANES, Truths,
        isa::Isa,
        kernels::{self, Primitive, build, operation::*, piece},
    },
};

type Floats = [f32; LANES];

#[inline(always)]
fn operate<M: Engine, const OPERATION: u8>(a: &Floats, b: &Floats) -> Floats {
    match OPERATION {
        DIVIDE => build::<M::Isa, f32>(
            #[inline(always)]
            |simd, at| piece(simd, a, at) / piece(simd, b, at),
        ),
        _ => kernels::binary::<M::Isa, _, OPERATION>(a, b),
    }
}

/// Reports what each active lane has raised. `operation` is `None` for a function.
#[cold]
#[inline(never)]
fn raise_each(operation: Option<u8>, results: &mut Floats, a: &mut Floats, b: &mut Floats, site: Site) {
    for lane in state::chunk().lanes().filter(|&lane| !results[lane].is_normal() && results[lane] != 0.0) {
        let outcome = match operation {
            Some(operation) => Outcome::of_operator(operation, results[lane], a[lane], b[lane]),
            None => Outcome::of_function(results[lane], a[lane], b[lane]),
        };
        outcome.raise(site, Some(lane));
    }
}

impl ConvertedLanes for f32 {
    #[inline(always)]
    fn to_floats<M: Engine>(lanes: &Floats) -> Floats {
        *lanes
    }

    #[inline(always)]
    fn from_floats<M: Engine>(floats: &Floats, _: Site) -> Floats {
        *floats
    }

    #[inline(always)]
    fn from_function<M: Engine>(results: &Floats, [a, b]: [&Floats; 2], site: Site) -> Floats {
        if M::SCREENS {
            M::Isa::watch(results);
            if kernels::may_be_non_finite::<M::Isa>(results) {
                doubt();
            }
        } else if M::GENERAL && kernels::any_abnormal::<M::Isa>(results) {
            raise_each(None, &mut { *results }, &mut { *a }, &mut { *b }, site);
        }
        *results
    }
}

impl ComputedLanes for f32 {
    #[inline(always)]
    fn binary<M: Engine, const OPERATION: u8>(a: &Floats, b: &Floats, site: Site) -> Floats {
        let results = operate::<M, OPERATION>(a, b);
        if M::SCREENS {
            M::Isa::watch(&results);
        } else if M::GENERAL && kernels::any_abnormal::<M::Isa>(&results) {
            raise_each(Some(OPERATION), &mut { results }, &mut { *a }, &mut { *b }, site);
        }
        results
    }

    #[inline(always)]
    fn negate<M: Engine>(lanes: &Floats, _: Site) -> Floats {
        build::<M::Isa, f32>(
            #[inline(always)]
            |simd, at| -piece(simd, lanes, at),
        )
    }
}

impl ConvertedLanes for Half {
    #[inline(always)]
    fn to_floats<M: Engine>(lanes: &Raw<Self>) -> Floats {
        M::Isa::widen(lanes)
    }

    #[inline(always)]
    fn from_floats<M: Engine>(floats: &Floats, site: Site) -> Raw<Self> {
        round_to_halves::<M>(floats, None, site)
    }

    #[inline(always)]
    fn from_function<M: Engine>(results: &Floats, [a, _]: [&Floats; 2], site: Site) -> Raw<Self> {
        round_to_halves::<M>(results, Some(a), site)
    }
}

impl ComputedLanes for Half {
    #[inline(always)]
    fn binary<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>, site: Site) -> Raw<Self> {
        let (a, b) = (M::Isa::widen(a), M::Isa::widen(b));
        round_to_halves::<M>(&operate::<M, OPERATION>(&a, &b), if OPERATION == DIVIDE { Some(&b) } else { None }, site)
    }

    #[inline(always)]
    fn compare<M: Engine, const OPERATION: u8>(a: &Raw<Self>, b: &Raw<Self>) -> Truths {
        f32::compare::<M, OPERATION>(&M::Isa::widen(a), &M::Isa::widen(b))
    }

    #[inline(always)]
    fn negate<M: Engine>(lanes: &Raw<Self>, site: Site) -> Raw<Self> {
        u16::wrapping::<M, XOR>(lanes, &kernels::splat::<M::Isa, _>(0x8000), site)
    }

    #[inline(always)]
    fn magnitude<M: Engine>(lanes: &Raw<Self>, site: Site) -> Raw<Self> {
        u16::wrapping::<M, AND>(lanes, &kernels::splat::<M::Isa, _>(0x7FFF), site)
    }
}

/// Whether a checked copy must round `floats` one by one, to report on them or to follow the environment.
#[inline(always)]
pub(crate) fn needs_exact_rounding<M: Engine>(floats: &Floats, overflow_threshold: f32) -> bool {
    kernels::any_beyond::<M::Isa>(floats, overflow_threshold) || M::GENERAL && !control::has_default_environment()
}

/// Rounds each active lane with `round`. `poles` has a bit for each lane in which an infinity is a division by zero.
#[cold]
#[inline(never)]
pub(crate) fn round_each<R: Primitive>(
    floats: &mut Floats,
    poles: u32,
    site: Site,
    round: impl Fn(Unrounded) -> R,
) -> [R; LANES] {
    let round =
        |lane: usize| round(Unrounded { value: floats[lane], at_pole: poles >> lane & 1 == 1, site, lane: Some(lane) });
    // When a loop goes one index at a time, its one result must be in every lane.
    let mut lanes = state::chunk().lanes();
    let mut results = [lanes.next().map(round).unwrap_or_default(); LANES];
    lanes.for_each(|lane| results[lane] = round(lane));
    results
}

/// The operation has a pole in the lanes where `zero_at_pole` is zero.
#[inline(always)]
fn round_to_halves<M: Engine>(floats: &Floats, zero_at_pole: Option<&Floats>, site: Site) -> Raw<Half> {
    #[cold]
    #[inline(never)]
    fn exactly(floats: &mut Floats, poles: u32, site: Site) -> Raw<Half> {
        round_each(floats, poles, site, |result| result.to_half().to_bits())
    }

    if !M::CHECKED {
        M::Isa::narrow::<true>(floats)
    } else if M::SCREENS {
        let halves = M::Isa::narrow::<false>(floats);
        if kernels::any_non_finite_half::<M::Isa>(&halves) {
            doubt();
        }
        halves
    } else if needs_exact_rounding::<M>(floats, Half::OVERFLOW_THRESHOLD) {
        let poles =
            if let Some(operand) = zero_at_pole { f32::compare::<M, EQUAL>(operand, &[0.0; LANES]).bits } else { 0 };
        // Passed through a kernel, the result joins the other branch in registers and not in memory.
        kernels::copy::<M::Isa, _>(&exactly(&mut { *floats }, poles, site))
    } else {
        M::Isa::narrow::<false>(floats)
    }
}
