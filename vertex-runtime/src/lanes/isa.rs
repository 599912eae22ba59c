//! The instruction sets as types, with the few operations that `fearless_simd` lacks.
//!
//! This is one of the two modules with `unsafe`. Its invariant: code that is generic over an [`Isa`] runs only on a
//! host that has it. Only [`Portable`] can be named outside the crate (as [`Host`]), and inside it the others are
//! named only by the entry points of a body, which are handed out only for an `InstructionSet` of this host.

use fearless_simd::{Simd, SimdFloat};

use super::{
    LANES,
    kernels::{self, Primitive},
    portable,
};

/// An instruction set, as a type.
pub trait Isa: Copy + 'static {
    /// The proof that `fearless_simd` asks for.
    type Simd: Simd;

    fn simd() -> Self::Simd;

    fn widen(halves: &[u16; LANES]) -> [f32; LANES];

    /// Rounds to nearest even. Without `SATURATE`, the caller has seen that nothing overflows.
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES];

    /// Whether any lane is NaN, or at least `limit` in magnitude.
    #[inline(always)]
    fn any_beyond(floats: &[f32; LANES], limit: f32) -> bool {
        kernels::any_beyond::<Self>(floats, limit)
    }

    /// Spreads groups of `FROM` numbers into groups of `TO`, filled out with zero. `bytes` are those of `packed`.
    #[inline(always)]
    fn pad<R: Primitive, const FROM: usize, const TO: usize>(_packed: &[R; LANES], bytes: &[u8]) -> [R; LANES] {
        kernels::pad::<Self, R, FROM, TO>(bytes)
    }

    /// `1.0 / x.sqrt()`, with each step correctly rounded.
    #[inline(always)]
    fn rsqrt(floats: &[f32; LANES]) -> [f32; LANES] {
        kernels::build::<Self, f32>(
            #[inline(always)]
            |simd, at| 1.0 / kernels::piece(simd, floats, at).sqrt(),
        )
    }
}

/// The hidden parameter of [`Lanes`](super::Lanes): how this copy of a body computes.
pub trait Engine: Copy {
    #[doc(hidden)]
    type Isa: Isa;
    /// Whether this copy reports what goes wrong.
    #[doc(hidden)]
    const CHECKED: bool;
    /// Whether this is the one copy that follows any environment and can go lane by lane. It is also checked.
    #[doc(hidden)]
    const GENERAL: bool;
}

/// The hidden parameter outside a body.
#[derive(Clone, Copy, Debug)]
pub struct Host;

impl Engine for Host {
    type Isa = Portable;
    const CHECKED: bool = false;
    const GENERAL: bool = false;
}

#[derive(Clone, Copy)]
pub struct Portable;

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
use fearless_simd::Fallback as Baseline;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use fearless_simd::Neon as Baseline;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Sse2 as Baseline;

impl Isa for Portable {
    type Simd = Baseline;

    #[inline(always)]
    fn simd() -> Baseline {
        #[cfg(target_arch = "x86_64")]
        return fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
        #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
        return fearless_simd::Level::baseline().as_neon().expect("the target has NEON");
        #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
        return Baseline::new();
    }

    #[inline(always)]
    fn widen(halves: &[u16; LANES]) -> [f32; LANES] {
        portable::widen(halves)
    }

    #[inline(always)]
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES] {
        portable::narrow(floats)
    }

    // SSE2 has no shuffle of bytes, and the compiler finds the fixed ones for itself.
    #[inline]
    fn pad<R: Primitive, const FROM: usize, const TO: usize>(packed: &[R; LANES], _: &[u8]) -> [R; LANES] {
        std::array::from_fn(|lane| if lane % TO < FROM { packed[lane / TO * FROM + lane % TO] } else { R::default() })
    }
}

#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2Isa, Avx512Isa};

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "a body's lanes have no value from which to take the proof of their instruction set")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, SimdInto, f32x8, f32x16, kernel, prelude::*, u16x16};

    use super::{Isa, LANES};
    use crate::lanes::kernels::{build, piece};

    const HALF_MAX: f32 = 65504.0;
    /// Makes `vrangeps` give the greater magnitude, without its sign. It passes over a quiet NaN.
    const GREATER_MAGNITUDE: i32 = 0b1011;

    #[derive(Clone, Copy)]
    pub struct Avx512Isa;

    impl Isa for Avx512Isa {
        type Simd = Avx512;

        #[inline(always)]
        fn simd() -> Avx512 {
            // SAFETY: by the module's invariant, this runs only on a host that has AVX-512.
            unsafe { Avx512::assume_supported() }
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
                    if saturate && _mm512_cmp_ps_mask::<_CMP_GT_OQ>(greater, _mm512_set1_ps(HALF_MAX)) != 0 {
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
        fn any_beyond(floats: &[f32; LANES], limit: f32) -> bool {
            kernel!(
                #[inline(always)]
                fn test(simd: Avx512, floats: &[f32; LANES], limit: f32) -> bool {
                    let (low, high) = (piece(simd, floats, 0).into(), piece(simd, floats, 1).into());
                    let greater = _mm512_range_ps::<GREATER_MAGNITUDE>(low, high);
                    let ordered = _mm512_cmp_ps_mask::<_CMP_ORD_Q>(low, high);
                    _mm512_mask_cmp_ps_mask::<_CMP_LT_OQ>(ordered, greater, _mm512_set1_ps(limit)) != u16::MAX
                }
            );
            test(Self::simd(), floats, limit)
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
                    let clamped =
                        _mm256_max_ps(_mm256_set1_ps(-HALF_MAX), _mm256_min_ps(_mm256_set1_ps(HALF_MAX), floats));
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
}
