//! Half conversions on 64-bit Arm, which always has instructions for them.
#![expect(
    unsafe_code,
    reason = "the intrinsics that relabel lanes as halves ask for an extension that converting does not"
)]

use std::{arch::aarch64::*, mem::transmute};

use fearless_simd::{Neon, f32x4, kernel, prelude::*, u16x8};

use super::{HALF_MAX, Isa, LANES, Portable};

#[inline(always)]
pub(super) fn widen(halves: &[u16; LANES]) -> [f32; LANES] {
    kernel!(
        #[inline(always)]
        fn convert(simd: Neon, halves: u16x8<Neon>) -> [f32x4<Neon>; 2] {
            // SAFETY: both are 16 bytes of lanes, and any bits are valid in either.
            let [low, high] = unsafe { transmute::<uint16x8_t, [float16x4_t; 2]>(halves.into()) };
            [vcvt_f32_f16(low).simd_into(simd), vcvt_f32_f16(high).simd_into(simd)]
        }
    );
    let (simd, mut floats) = (Portable::simd(), [0.0; LANES]);
    for (halves, floats) in halves.chunks_exact(8).zip(floats.chunks_exact_mut(8)) {
        let [low, high] = convert(simd, u16x8::from_slice(simd, halves));
        low.combine(high).store_slice(floats);
    }
    floats
}

#[inline(always)]
pub(super) fn narrow(floats: &[f32; LANES]) -> [u16; LANES] {
    kernel!(
        #[inline(always)]
        fn convert(simd: Neon, low: f32x4<Neon>, high: f32x4<Neon>) -> u16x8<Neon> {
            // Arm's minimum and maximum pass NaN through.
            let round =
                |floats| vcvt_f16_f32(vmaxq_f32(vminq_f32(floats, vdupq_n_f32(HALF_MAX)), vdupq_n_f32(-HALF_MAX)));
            // SAFETY: both are 16 bytes of lanes, and any bits are valid in either.
            unsafe { transmute::<[float16x4_t; 2], uint16x8_t>([round(low.into()), round(high.into())]) }
                .simd_into(simd)
        }
    );
    let (simd, mut halves) = (Portable::simd(), [0; LANES]);
    for (floats, halves) in floats.chunks_exact(8).zip(halves.chunks_exact_mut(8)) {
        convert(simd, f32x4::from_slice(simd, &floats[..4]), f32x4::from_slice(simd, &floats[4..])).store_slice(halves);
    }
    halves
}
