//! The host's half conversions for one to four halves, which do not know the instruction set that they run under.
//!
//! A flag of the thread says whether to use them. An AVX copy of a body asserts the flag at each access, so that the
//! compiler removes the test and inlines the instructions.
#![cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "a half has no value from which to take a proof of F16C")
)]

use std::cell::Cell;

use super::HALF_MAX;
use crate::simd::{InstructionSet, Tier};

thread_local! {
    /// It is set only from an `InstructionSet` of this host that includes F16C.
    static ENABLED: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub fn enable_for(instruction_set: InstructionSet) {
    ENABLED.set(instruction_set.tier() != Tier::Portable);
}

#[inline]
pub fn is_enabled() -> bool {
    cfg!(target_arch = "x86_64") && ENABLED.get()
}

/// A value that the flag has had on this host.
#[derive(Clone, Copy)]
pub struct Flag(bool);

#[inline]
pub fn flag() -> Flag {
    Flag(ENABLED.get())
}

#[inline]
pub fn restore(flag: Flag) {
    ENABLED.set(flag.0);
}

/// One half as a float, or `None` if the conversions are not enabled.
#[inline(always)]
pub fn widen_one(half: u16) -> Option<f32> {
    #[cfg(target_arch = "x86_64")]
    if is_enabled() {
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::widen_one(half) });
    }
    _ = half;
    None
}

/// The nearest half to a float that does not overflow, or `None` if the conversions are not enabled.
#[inline(always)]
pub fn narrow_one(float: f32) -> Option<u16> {
    #[cfg(target_arch = "x86_64")]
    if is_enabled() {
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::narrow_one(float) });
    }
    _ = float;
    None
}

/// The nearest half, or the greatest if that is nearer, on any host.
///
/// The compiler cannot vectorise a loop that has the host's own narrowing, so this has the adder do the rounding. It
/// also tells the compiler what the half widens to, so that a chain of operations never leaves floats.
#[inline(always)]
pub fn narrow_vectorisably(float: f32) -> u16 {
    const LEAST_NORMAL: f32 = 1.0 / 16384.0;
    const DROPPED_BITS: u32 = 13;
    let magnitude = if float.abs() < HALF_MAX { float.abs() } else { HALF_MAX };
    let power = f32::from_bits(magnitude.to_bits() & f32::INFINITY.to_bits());
    let anchor = if power > LEAST_NORMAL { power } else { LEAST_NORMAL } * (1 << DROPPED_BITS) as f32;
    // In this sum the last place is worth a half's, and the half's mantissa and hidden bit are left in the low bits.
    let (sum, sign) = (magnitude + anchor, float.to_bits() & 1 << 31);
    let exponent = (sum.to_bits() >> DROPPED_BITS) - ((LEAST_NORMAL * 8192.0).to_bits() >> DROPPED_BITS);
    let half = (sum.to_bits() + exponent) | sign >> 16;
    let (half, rounded) = match float.is_nan() {
        true => (0x7E00, 0x7FC0_0000),
        false => (half as u16, (sum - anchor).to_bits() | sign),
    };
    #[cfg(target_arch = "x86_64")]
    if !cfg!(debug_assertions)
        && let Some(widened) = widen_one(half)
    {
        // SAFETY: both are the float rounded to a half's precision and range, or else the usual NaN. A test tries all.
        unsafe { std::hint::assert_unchecked(widened.to_bits() == rounded) };
    }
    half
}

/// The halves as floats, followed by ones, or `None` if the conversions are not enabled.
#[inline(always)]
pub fn widen<const N: usize>(halves: [u16; N]) -> Option<[f32; 4]> {
    #[cfg(target_arch = "x86_64")]
    if N <= 4 && is_enabled() {
        const ONE: u16 = 0x3C00;
        let at = |lane: usize| if lane < N { halves[lane] } else { ONE };
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::widen([at(0), at(1), at(2), at(3)]) });
    }
    _ = halves;
    None
}

/// The nearest halves, or `None` if a float is NaN or not below `limit` in magnitude, or the conversions are not enabled.
#[inline(always)]
pub fn narrow(floats: [f32; 4], limit: f32) -> Option<[u16; 4]> {
    #[cfg(target_arch = "x86_64")]
    if is_enabled() {
        // SAFETY: the flag is set only on a host that has F16C.
        return unsafe { x86::narrow(floats, limit) };
    }
    _ = (floats, limit);
    None
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::{arch::x86_64::*, mem::transmute};

    #[inline]
    #[target_feature(enable = "f16c")]
    pub fn widen(halves: [u16; 4]) -> [f32; 4] {
        // SAFETY: each pair of types has one size, and any bits are valid in both.
        unsafe { transmute(_mm_cvtph_ps(_mm_cvtsi64_si128(transmute::<[u16; 4], i64>(halves)))) }
    }

    /// The compiler understands this one, and can vectorise a loop that has it.
    #[inline]
    #[target_feature(enable = "f16c")]
    pub fn widen_one(half: u16) -> f32 {
        _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128(half.into())))
    }

    #[inline]
    #[target_feature(enable = "f16c")]
    pub fn narrow_one(float: f32) -> u16 {
        _mm_cvtsi128_si32(_mm_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(_mm_set_ss(float))) as u16
    }

    #[inline]
    #[target_feature(enable = "f16c")]
    pub fn narrow(floats: [f32; 4], limit: f32) -> Option<[u16; 4]> {
        // SAFETY: both types have 16 bytes, and any bits are valid in both.
        let floats = unsafe { transmute::<[f32; 4], __m128>(floats) };
        let beyond = _mm_cmpnlt_ps(_mm_andnot_ps(_mm_set1_ps(-0.0), floats), _mm_set1_ps(limit));
        let halves = _mm_cvtsi128_si64(_mm_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats));
        // SAFETY: both types have 8 bytes, and any bits are valid in both.
        (_mm_movemask_ps(beyond) == 0).then(|| unsafe { transmute::<i64, [u16; 4]>(halves) })
    }
}
