//! The host's half conversions for one to four halves, which do not know the instruction set that they run under.
//!
//! A flag of the thread says whether to use them. An AVX copy of a body sets it, and asserts it at each access, so that the
//! compiler removes the test and inlines the instructions.
#![cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "a half has no value from which to take a proof of F16C")
)]

use std::cell::Cell;

use super::Isa;

/// How scalar halves are converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversions(Way);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Software,
    /// By the instructions that are quickest for one half.
    Scalar,
    /// Only by those that the compiler can vectorise.
    Vectorisable,
}

impl Conversions {
    pub const fn are_scalar(self) -> bool {
        matches!(self.0, Way::Scalar)
    }

    /// Those of code that runs under `I`, and so on a host that has it.
    pub const fn of<I: Isa>(is_vectorised: bool) -> Self {
        Self(match (I::HAS_F16C, is_vectorised) {
            (false, _) => Way::Software,
            (true, false) => Way::Scalar,
            (true, true) => Way::Vectorisable,
        })
    }
}

/// Without optimisation each intrinsic is several calls, and one half is converted sooner in software.
#[cfg(target_arch = "x86_64")]
const PAYS_FOR_ONE: bool = !cfg!(debug_assertions);

thread_local! {
    static CONVERSIONS: Cell<Conversions> = const { Cell::new(Conversions(Way::Software)) };
}

#[inline]
pub fn conversions() -> Conversions {
    CONVERSIONS.get()
}

#[inline]
pub fn set_conversions(conversions: Conversions) {
    CONVERSIONS.set(conversions);
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn is_enabled() -> bool {
    !matches!(conversions().0, Way::Software)
}

/// Hides that these bits, just loaded, are a half.
///
/// The compiler would load them into part of a vector register that is in use, which chains a loop's iterations together.
#[inline(always)]
pub fn as_integer(half: u16) -> u16 {
    #[cfg(target_arch = "x86_64")]
    let half = super::opaque::in_register(half) as u16;
    half
}

/// One half as a float, or `None` if the conversions are not enabled.
#[inline(always)]
pub fn widen_one(half: u16) -> Option<f32> {
    #[cfg(target_arch = "x86_64")]
    if PAYS_FOR_ONE && is_enabled() {
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::widen_one(half) });
    }
    _ = half;
    None
}

/// The nearest finite half, or `None` unless the scalar conversions are enabled.
#[inline(always)]
pub fn narrow_one(float: f32) -> Option<u16> {
    #[cfg(target_arch = "x86_64")]
    if PAYS_FOR_ONE && conversions().are_scalar() {
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::narrow_one(float) });
    }
    _ = float;
    None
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

/// The nearest finite halves, or `None` if the conversions are not enabled.
#[inline(always)]
pub fn narrow(floats: [f32; 4]) -> Option<[u16; 4]> {
    #[cfg(target_arch = "x86_64")]
    if is_enabled() {
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::narrow(floats) });
    }
    _ = floats;
    None
}

/// The nearest halves to one float or to four, or `None` if the conversions are not enabled.
///
/// What overflows becomes infinite. That raises a [flag](crate::simd::status), as does a float that is not finite.
#[inline(always)]
pub fn narrow_watched<const N: usize>(floats: [f32; N]) -> Option<[u16; 4]> {
    #[cfg(target_arch = "x86_64")]
    if is_enabled() {
        // SAFETY: the flag is set only on a host that has F16C.
        return Some(unsafe { x86::narrow_watched([floats[0], floats[1 % N], floats[2 % N], floats[3 % N]]) });
    }
    _ = floats;
    None
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::{arch::x86_64::*, mem::transmute};

    use crate::simd::isa::HALF_MAX;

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
    pub fn narrow_one(mut float: f32) -> u16 {
        // A branch keeps the test out of a chain of operations, where a clamp would lengthen it.
        if float.abs() > HALF_MAX {
            std::hint::cold_path();
            float = HALF_MAX.copysign(float);
            // SAFETY: there is no instruction. The compiler cannot turn a branch that has this into a select.
            unsafe { std::arch::asm!("", options(nomem, nostack, preserves_flags)) };
        }
        _mm_cvtsi128_si32(_mm_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(_mm_set_ss(float))) as u16
    }

    #[inline]
    #[target_feature(enable = "f16c")]
    pub fn narrow_watched(floats: [f32; 4]) -> [u16; 4] {
        let halves: __m128i;
        // Converting to integers is the one instruction that objects to both infinity and NaN.
        // SAFETY: the instructions change one register and exception flags, and any bits are valid in these types.
        unsafe {
            std::arch::asm!(
                "vcvttps2dq {halves}, {floats}",
                "vcvtps2ph {halves}, {floats}, 0",
                floats = in(xmm_reg) transmute::<[f32; 4], __m128>(floats),
                halves = out(xmm_reg) halves,
                options(nomem, nostack, preserves_flags),
            );
            transmute::<i64, [u16; 4]>(_mm_cvtsi128_si64(halves))
        }
    }

    #[inline]
    #[target_feature(enable = "f16c")]
    pub fn narrow(floats: [f32; 4]) -> [u16; 4] {
        // SAFETY: both types have 16 bytes, and any bits are valid in both.
        let floats = unsafe { transmute::<[f32; 4], __m128>(floats) };
        // These give their second operand when either is NaN, so NaN passes through.
        let clamped = _mm_max_ps(_mm_set1_ps(-HALF_MAX), _mm_min_ps(_mm_set1_ps(HALF_MAX), floats));
        // SAFETY: both types have 8 bytes, and any bits are valid in both.
        unsafe { transmute::<i64, [u16; 4]>(_mm_cvtsi128_si64(_mm_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(clamped))) }
    }
}
