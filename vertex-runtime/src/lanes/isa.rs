//! The instruction sets as types, with the few operations that `fearless_simd` lacks.
//!
//! This is one of the two modules with `unsafe`. Its invariant: code that is generic over an [`Isa`] runs only on a
//! host that has it. Only [`Portable`] can be named outside the crate (as [`Host`]), and inside it the others are
//! named only by the entry points of a body, which are handed out only for an `InstructionSet` of this host.

use fearless_simd::{Simd, SimdFloat};

use super::{LANES, kernels};
use crate::numbers::Half;

/// An instruction set, as a type.
pub trait Isa: Copy + 'static {
    /// The proof that `fearless_simd` asks for.
    type Simd: Simd;

    fn simd() -> Self::Simd;

    fn widen(halves: &[u16; LANES]) -> [f32; LANES];

    /// Rounds to nearest even. Without `SATURATE`, the caller has seen that nothing overflows.
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES];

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

    // Out of line, these two vectorise once here instead of in every body.
    #[inline(never)]
    fn widen(halves: &[u16; LANES]) -> [f32; LANES] {
        kernels::per_lane(halves, |bits| Half::from_bits(bits).to_f32())
    }

    #[inline(always)]
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES] {
        #[inline(never)]
        fn saturating(floats: &[f32; LANES]) -> [u16; LANES] {
            kernels::per_lane(floats, |value| Half::from_f32(value).to_bits())
        }
        saturating(floats)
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
                    _mm512_cvtph_ps(halves.into()).simd_into(simd)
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
                fn convert(simd: Avx512, floats: f32x16<Avx512>, saturate: bool) -> u16x16<Avx512> {
                    let mut floats = floats.into();
                    if saturate {
                        // These give their second operand when either is NaN, so NaN passes through.
                        floats =
                            _mm512_max_ps(_mm512_set1_ps(-HALF_MAX), _mm512_min_ps(_mm512_set1_ps(HALF_MAX), floats));
                    }
                    _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats).simd_into(simd)
                }
            );
            build::<Self, u16>(
                #[inline(always)]
                |simd, at| convert(simd, piece(simd, floats, at), SATURATE),
            )
        }

        /// The root and the quotient would queue for one divider, so the quotient comes from Newton's method.
        ///
        /// Two steps from a 14-bit estimate round correctly (Markstein), except for a mantissa of all ones, where they
        /// may stop one short of the answer, which is odd. A root is never subnormal, and neither is its reciprocal.
        #[inline(always)]
        fn rsqrt(floats: &[f32; LANES]) -> [f32; LANES] {
            kernel!(
                #[inline(always)]
                fn compute(simd: Avx512, floats: f32x16<Avx512>) -> f32x16<Avx512> {
                    let (root, one) = (_mm512_sqrt_ps(floats.into()), _mm512_set1_ps(1.0));
                    let estimate = _mm512_rcp14_ps(root);
                    let error = _mm512_fnmadd_ps(root, estimate, one);
                    let better = _mm512_fmadd_ps(estimate, error, estimate);
                    let best =
                        _mm512_castps_si512(_mm512_fmadd_ps(better, _mm512_fnmadd_ps(root, better, one), better));
                    let all_ones = _mm512_testn_epi32_mask(
                        _mm512_xor_si512(_mm512_castps_si512(root), _mm512_set1_epi32(-1)),
                        _mm512_set1_epi32(0x7F_FFFF),
                    );
                    let best = _mm512_castsi512_ps(_mm512_mask_or_epi32(best, all_ones, best, _mm512_set1_epi32(1)));
                    // For zero and infinity the estimate is already exact, and the steps give NaN.
                    _mm512_mask_mov_ps(estimate, _mm512_cmp_ps_mask::<_CMP_ORD_Q>(error, error), best).simd_into(simd)
                }
            );
            build::<Self, f32>(
                #[inline(always)]
                |simd, at| compute(simd, piece(simd, floats, at)),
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
