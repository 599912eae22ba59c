//! The instruction sets as types, with the few operations that `fearless_simd` lacks.
//!
//! The `unsafe` here rests on one invariant: code that is generic over an [`Isa`] runs only on a host that has it.
//! Only [`Portable`] can be reached from outside the crate. Inside it, the others are named only by the entry points
//! of a body, which are handed out only for an `InstructionSet` of this host.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod f16c;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[path = "neon.rs"]
mod halves;
#[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
#[path = "software.rs"]
mod halves;
#[cfg(target_arch = "x86_64")]
mod opaque;

use fearless_simd::{Simd, SimdFloat};

#[cfg(target_arch = "x86_64")]
pub(crate) use self::{avx2::Avx2Isa, avx512::Avx512Isa};

use super::{
    LANES,
    kernels::{self, Primitive},
};

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
const HALF_MAX: f32 = 65504.0;

/// [`Isa::enter`] for the instruction set that `fearless_simd` spells with these features.
#[cfg(target_arch = "x86_64")]
macro_rules! enter_with {
    ($features:literal) => {
        #[inline(always)]
        fn enter<A: ?Sized, B, C, R>(
            first: &mut A,
            second: &mut B,
            rest: C,
            body: impl FnOnce(&mut A, &mut B, C) -> R,
        ) -> R {
            #[inline]
            #[target_feature(enable = $features)]
            fn enter_avx<A: ?Sized, B, C, R>(
                first: &mut A,
                second: &mut B,
                rest: C,
                body: impl FnOnce(&mut A, &mut B, C) -> R,
            ) -> R {
                body(first, second, rest)
            }
            // SAFETY: by the module's invariant, this runs only on a host that has the features.
            unsafe { enter_avx(first, second, rest, body) }
        }
    };
}
#[cfg(target_arch = "x86_64")]
use enter_with;

/// An instruction set, as a type.
pub trait Isa: Copy + 'static {
    /// The proof that `fearless_simd` asks for.
    type Simd: Simd;
    /// Whether several lane vectors can stay in registers across a loop, with room left to compute.
    const HAS_SPARE_REGISTERS: bool = false;
    /// Whether a comparison gives one bit a lane.
    const HAS_MASK_REGISTERS: bool = false;
    /// Whether a launch under it enables the conversions of [`f16c`].
    const HAS_F16C: bool = true;

    fn simd() -> Self::Simd;

    /// Calls `body` with the instruction set enabled, as [`Simd::vectorize`] does.
    ///
    /// Here `first` and `second` stay arguments of the function that is compiled. Only so does the compiler know that
    /// nothing else reaches what they refer to.
    #[inline(always)]
    fn enter<A: ?Sized, B, C, R>(
        first: &mut A,
        second: &mut B,
        rest: C,
        body: impl FnOnce(&mut A, &mut B, C) -> R,
    ) -> R {
        body(first, second, rest)
    }

    fn widen(halves: &[u16; LANES]) -> [f32; LANES];

    /// Rounds to nearest even. Without `SATURATE`, what overflows may become infinite.
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES];

    /// [`status::watch`](super::status::watch) for lanes. Only the sets that have screening copies have it.
    fn watch(_floats: &[f32; LANES]) {
        unreachable!("only a screening copy watches floats")
    }

    /// Spreads groups of `FROM` numbers into groups of `TO`, filled out with zero. `bytes` are those of `packed`.
    #[inline]
    fn pad<R: Primitive, const FROM: usize, const TO: usize>(packed: &[R; LANES], _bytes: &[u8]) -> [R; LANES] {
        std::array::from_fn(|lane| if lane % TO < FROM { packed[lane / TO * FROM + lane % TO] } else { R::default() })
    }

    #[inline(always)]
    fn widen_bytes(bytes: &[u8; LANES]) -> [f32; LANES] {
        kernels::per_lane(bytes, f32::from)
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

/// The instructions that every host of the architecture has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
use fearless_simd::Fallback as Baseline;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use fearless_simd::Neon as Baseline;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Sse2 as Baseline;

impl Isa for Portable {
    type Simd = Baseline;
    const HAS_F16C: bool = false;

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
        halves::widen(halves)
    }

    #[inline(always)]
    fn narrow<const SATURATE: bool>(floats: &[f32; LANES]) -> [u16; LANES] {
        halves::narrow(floats)
    }
}
