//! AVX2, with F16C.
#![expect(unsafe_code, reason = "a body's lanes have no value from which to take the proof of their instruction set")]

use std::arch::{asm, x86_64::*};

use fearless_simd::{Avx2, Select, f32x8, f32x16, kernel, prelude::*, u16x16};

use super::{Isa, LANES, enter_with};
use crate::simd::kernels::{self, Primitive, build, piece};

#[derive(Clone, Copy)]
pub struct Avx2Isa;

impl Isa for Avx2Isa {
    type Simd = Avx2;

    enter_with!("avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave");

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

    #[inline(always)]
    fn watch(floats: &[f32; LANES]) {
        kernel!(
            #[inline(always)]
            fn compare(_simd: Avx2, a: __m256, b: __m256) {
                // SAFETY: the instruction changes one register and exception flags.
                unsafe {
                    asm!("vcmpltps {}, {}, {}", lateout(ymm_reg) _, in(ymm_reg) a, in(ymm_reg) b, options(nomem, nostack, preserves_flags));
                }
            }
        );
        let ((a, b), (c, d)) = (piece(Self::simd(), floats, 0).split(), piece(Self::simd(), floats, 1).split());
        compare(Self::simd(), a.into(), b.into());
        compare(Self::simd(), c.into(), d.into());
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
            fn convert(_simd: Avx2, floats: __m256) -> __m128i {
                _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats)
            }
        );
        let halves = build::<Self, u16>(
            #[inline(always)]
            |simd, at| {
                let (low, high) = piece(simd, floats, at).split();
                let low: fearless_simd::u16x8<Avx2> = convert(simd, low.into()).simd_into(simd);
                low.combine(convert(simd, high.into()))
            },
        );
        // Halves fill half as many registers, so it is quicker to look among them for an overflow than to clamp floats.
        if SATURATE && kernels::any_non_finite_half::<Self>(&halves) {
            std::hint::cold_path();
            return build::<Self, u16>(
                #[inline(always)]
                |simd, at| {
                    let halves = piece(simd, &halves, at);
                    (halves & 0x7FFF).simd_eq(0x7C00).select(halves - 1, halves)
                },
            );
        }
        halves
    }
}
