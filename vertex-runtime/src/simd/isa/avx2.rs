//! AVX2, with F16C.
#![expect(unsafe_code, reason = "a body's lanes have no value from which to take the proof of their instruction set")]

use std::arch::x86_64::*;

use fearless_simd::{Avx2, f32x8, f32x16, kernel, prelude::*, u16x16};

use super::{HALF_MAX, Isa, LANES};
use crate::simd::kernels::{self, Primitive, build, piece};

#[derive(Clone, Copy)]
pub struct Avx2Isa;

impl Isa for Avx2Isa {
    type Simd = Avx2;

    #[inline(always)]
    fn simd() -> Avx2 {
        // SAFETY: by the module's invariant, this runs only on a host that has AVX2.
        unsafe { Avx2::assume_supported() }
    }

    #[inline(always)]
    fn pad<R: Primitive, const FROM: usize, const TO: usize>(_: &[R; LANES], bytes: &[u8]) -> [R; LANES] {
        if const { TO * size_of::<R>() <= kernels::BLOCK } {
            kernels::pad::<Self, R, FROM, TO, true>(bytes)
        } else {
            kernels::pad::<Self, R, FROM, TO, false>(bytes)
        }
    }

    /// AVX2 cannot classify floats. One test of a sum, and one of a minimum, are quicker than one of each part.
    #[inline(always)]
    fn any_abnormal(floats: &[f32; LANES]) -> bool {
        kernel!(
            #[inline(always)]
            fn test(_simd: Avx2, low: f32x16<Avx2>, high: f32x16<Avx2>) -> bool {
                let ((a, b), (c, d)) = (low.split(), high.split());
                let (a, b, c, d): (__m256, __m256, __m256, __m256) = (a.into(), b.into(), c.into(), d.into());
                // Subtracting one gives zero the greatest exponent, and leaves the subnormals with the least.
                let (exponents, minus_one) = (_mm256_set1_epi32(0x7F80_0000), _mm256_set1_epi32(-1));
                let exponent =
                    |floats| _mm256_and_si256(_mm256_add_epi32(_mm256_castps_si256(floats), minus_one), exponents);
                let least = _mm256_min_epu32(
                    _mm256_min_epu32(exponent(a), exponent(b)),
                    _mm256_min_epu32(exponent(c), exponent(d)),
                );
                let sum = _mm256_add_ps(_mm256_add_ps(a, b), _mm256_add_ps(c, d));
                // The difference is NaN if the sum is not finite, and otherwise zero.
                _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_EQ_UQ>(_mm256_castsi256_ps(least), _mm256_sub_ps(sum, sum)))
                    != 0
            }
        );
        test(Self::simd(), piece(Self::simd(), floats, 0), piece(Self::simd(), floats, 1))
    }

    #[inline(always)]
    fn widen(halves: &[u16; LANES]) -> [f32; LANES] {
        kernel!(
            #[inline(always)]
            fn convert(simd: Avx2, halves: u16x16<Avx2>) -> f32x16<Avx2> {
                let (low, high) = halves.split();
                let low: f32x8<Avx2> = _mm256_cvtph_ps(low.into()).simd_into(simd);
                low.combine(_mm256_cvtph_ps(high.into()))
            }
        );
        build::<Self, f32>(
            #[inline(always)]
            |simd, at| convert(simd, piece(simd, halves, at)),
        )
    }

    #[inline(always)]
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES] {
        kernel!(
            #[inline(always)]
            fn convert(_simd: Avx2, floats: __m256, saturate: bool) -> __m128i {
                // These give their second operand when either is NaN, so NaN passes through.
                let clamped = _mm256_max_ps(_mm256_set1_ps(-HALF_MAX), _mm256_min_ps(_mm256_set1_ps(HALF_MAX), floats));
                _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(if saturate { clamped } else { floats })
            }
        );
        build::<Self, u16>(
            #[inline(always)]
            |simd, at| {
                let (low, high) = piece(simd, floats, at).split();
                let low: fearless_simd::u16x8<Avx2> = convert(simd, low.into(), SATURATE).simd_into(simd);
                low.combine(convert(simd, high.into(), SATURATE))
            },
        )
    }
}
