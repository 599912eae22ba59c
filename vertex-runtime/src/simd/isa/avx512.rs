//! AVX-512.
#![expect(unsafe_code, reason = "a body's lanes have no value from which to take the proof of their instruction set")]

use std::arch::{asm, x86_64::*};

use fearless_simd::{Avx512, f32x16, kernel, prelude::*, u8x16, u16x16};

use super::{HALF_MAX, Isa, LANES, enter_with, opaque::in_register};
use crate::simd::kernels::{self, Primitive, build, piece};

/// Makes `vrangeps` give the greater magnitude, without its sign. It passes over a quiet NaN, and not a signalling one.
const GREATER_MAGNITUDE: i32 = 0b1011;

#[derive(Clone, Copy)]
pub struct Avx512Isa;

impl Isa for Avx512Isa {
    type Simd = Avx512;
    const HAS_SPARE_REGISTERS: bool = true;
    const HAS_MASK_REGISTERS: bool = true;

    enter_with!(
        "adx,aes,avx512bitalg,avx512bw,avx512cd,avx512dq,avx512f,avx512ifma,avx512vbmi,avx512vbmi2,avx512vl,avx512vnni,\
         avx512vpopcntdq,bmi1,bmi2,cmpxchg16b,fma,fxsr,gfni,lzcnt,movbe,pclmulqdq,popcnt,rdrand,rdseed,sha,vaes,\
         vpclmulqdq,xsave,xsavec,xsaveopt,xsaves"
    );

    #[inline(always)]
    fn simd() -> Avx512 {
        // SAFETY: by the module's invariant, this runs only on a host that has AVX-512.
        unsafe { Avx512::assume_supported() }
    }

    #[inline(always)]
    fn watch(floats: &[f32; LANES]) {
        kernel!(
            #[inline(always)]
            fn compare(_simd: Avx512, a: __m512, b: __m512) {
                // SAFETY: the instruction changes one register and exception flags.
                unsafe {
                    asm!("vcmpltps {}, {}, {}", lateout(kreg) _, in(zmm_reg) a, in(zmm_reg) b, options(nomem, nostack, preserves_flags));
                }
            }
        );
        compare(Self::simd(), piece(Self::simd(), floats, 0).into(), piece(Self::simd(), floats, 1).into());
    }

    #[inline(always)]
    fn widen(halves: &[u16; LANES]) -> [f32; LANES] {
        kernel!(
            #[inline(always)]
            fn convert(simd: Avx512, halves: u16x16<Avx512>) -> f32x16<Avx512> {
                _mm512_cvt_roundph_ps::<_MM_FROUND_CUR_DIRECTION>(halves.into()).simd_into(simd)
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
            fn convert(simd: Avx512, floats: &[f32; LANES], saturate: bool) -> [u16; LANES] {
                let (mut low, mut high) = (piece(simd, floats, 0).into(), piece(simd, floats, 1).into());
                // Asking whether to clamp takes two operations, and clamping would take four.
                let greater = _mm512_range_ps::<GREATER_MAGNITUDE>(low, high);
                // The mask is tested in a general register, since `kortest` would take a turn in the busy vector pipes.
                if saturate && in_register(_mm512_cmp_ps_mask::<_CMP_NLE_UQ>(greater, _mm512_set1_ps(HALF_MAX))) != 0 {
                    std::hint::cold_path();
                    // These give their second operand when either is NaN, so NaN passes through.
                    let (least, greatest) = (_mm512_set1_ps(-HALF_MAX), _mm512_set1_ps(HALF_MAX));
                    low = _mm512_max_ps(least, _mm512_min_ps(greatest, low));
                    high = _mm512_max_ps(least, _mm512_min_ps(greatest, high));
                }
                let mut halves = [0; LANES];
                let low: u16x16<Avx512> = _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(low).simd_into(simd);
                let high: u16x16<Avx512> = _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(high).simd_into(simd);
                low.store_slice(&mut halves[..16]);
                high.store_slice(&mut halves[16..]);
                halves
            }
        );
        convert(Self::simd(), floats, SATURATE)
    }

    #[inline(always)]
    fn pad<R: Primitive, const FROM: usize, const TO: usize>(_: &[R; LANES], bytes: &[u8]) -> [R; LANES] {
        kernels::pad::<Self, R, FROM, TO, false>(bytes)
    }

    #[inline(always)]
    fn widen_bytes(bytes: &[u8; LANES]) -> [f32; LANES] {
        kernel!(
            #[inline(always)]
            fn convert(simd: Avx512, bytes: u8x16<Avx512>) -> f32x16<Avx512> {
                _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(bytes.into())).simd_into(simd)
            }
        );
        build::<Self, f32>(
            #[inline(always)]
            |simd, at| convert(simd, piece(simd, bytes, at)),
        )
    }

    /// Roots and quotients queue for one divider, so half of the quotients come from Newton's method instead.
    ///
    /// The first step leaves the reciprocal within one last place, and from there the second rounds correctly
    /// (Markstein). The one exception is a mantissa of all ones approached from below, which rounding the first
    /// step up avoids. A root is never subnormal, and neither is its reciprocal.
    #[inline(always)]
    fn rsqrt(floats: &[f32; LANES]) -> [f32; LANES] {
        kernel!(
            #[inline(always)]
            fn reciprocal(simd: Avx512, root: f32x16<Avx512>) -> f32x16<Avx512> {
                const UP: i32 = _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC;
                // The steps give NaN for zero and infinity. This table answers those with infinity and zero.
                const SPECIAL: i32 = 0x0080_0600;
                let (root, one) = (root.into(), _mm512_set1_ps(1.0));
                let estimate = _mm512_rcp14_ps(root);
                let better = _mm512_fmadd_round_ps::<UP>(estimate, _mm512_fnmadd_ps(root, estimate, one), estimate);
                let best = _mm512_fmadd_ps(better, _mm512_fnmadd_ps(root, better, one), better);
                _mm512_fixupimm_ps::<0>(best, root, _mm512_set1_epi32(SPECIAL)).simd_into(simd)
            }
        );
        build::<Self, f32>(
            #[inline(always)]
            |simd, at| {
                let root = piece(simd, floats, at).sqrt();
                if at == 0 { 1.0 / root } else { reciprocal(simd, root) }
            },
        )
    }
}
