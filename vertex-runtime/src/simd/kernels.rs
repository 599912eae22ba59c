//! Operations on arrays of 32 machine numbers, for any instruction set.
//!
//! Each is a function of its own, with the instruction set enabled. The compiler then simplifies it once and inlines
//! the few instructions that are left, and an unoptimised build keeps small stack frames.

use fearless_simd::{Simd, SimdElement, i32x16, prelude::*};

use super::{LANES, isa::Isa};

/// A machine number. Any bytes are a valid one.
pub trait Primitive: SimdElement + PartialEq + 'static {
    /// The vector that holds a part of 32 of them.
    type Piece<S: Simd>: SimdBase<S, Element = Self>;
    /// Numbers in one piece.
    const PIECE: usize = if size_of::<Self>() == 8 { 8 } else { 16 };
    const PIECES: usize = LANES / Self::PIECE;

    /// The mask as a word for each lane, if the lanes are words.
    #[inline(always)]
    fn mask_to_words<S: Simd>(_: PieceMask<Self, S>) -> Option<i32x16<S>> {
        None
    }

    /// The other way, if that is quick.
    #[inline(always)]
    fn mask_from_words<S: Simd>(_: i32x16<S>) -> Option<PieceMask<Self, S>> {
        None
    }
}

pub type PieceMask<R, S> = <<R as Primitive>::Piece<S> as SimdBase<S>>::Mask;

macro_rules! primitives {
    ($($primitive:ty => $piece:ident),*; $methods:tt) => {$(primitives!($primitive => $piece $methods);)*};
    ($primitive:ty => $piece:ident { $($methods:tt)* }) => {
        impl Primitive for $primitive {
            type Piece<S: Simd> = fearless_simd::$piece<S>;

            $($methods)*
        }
    };
}

primitives!(u8 => u8x16, i8 => i8x16, u64 => u64x8, i64 => i64x8; {});
primitives!(u16 => u16x16, i16 => i16x16; {
    #[inline(always)]
    fn mask_from_words<S: Simd>(words: i32x16<S>) -> Option<PieceMask<Self, S>> {
        let (low, high) = words.split();
        Some(low.saturating_narrow(high).simd_lt(0))
    }
});
primitives!(u32 => u32x16, i32 => i32x16, f32 => f32x16; {
    #[inline(always)]
    fn mask_to_words<S: Simd>(mask: PieceMask<Self, S>) -> Option<i32x16<S>> {
        Some(mask.to_vector())
    }

    #[inline(always)]
    fn mask_from_words<S: Simd>(words: i32x16<S>) -> Option<PieceMask<Self, S>> {
        Some(words.simd_lt(0))
    }
});

/// Piece number `at` of `lanes`.
#[inline(always)]
pub fn piece<S: Simd, R: Primitive>(simd: S, lanes: &[R; LANES], at: usize) -> R::Piece<S> {
    SimdBase::from_slice(simd, &lanes[at * R::PIECE..][..R::PIECE])
}

/// The lanes whose pieces `make` gives.
#[inline(always)]
pub fn build<I: Isa, R: Primitive>(make: impl Fn(I::Simd, usize) -> R::Piece<I::Simd>) -> [R; LANES] {
    I::simd().vectorize(
        #[inline(always)]
        || {
            let mut lanes = [R::default(); LANES];
            let mut at = 0;
            while at < R::PIECES {
                make(I::simd(), at).store_slice(&mut lanes[at * R::PIECE..][..R::PIECE]);
                at += 1;
            }
            lanes
        },
    )
}

/// A plain loop, for what the compiler vectorises unaided.
#[inline(always)]
pub fn per_lane<A: Copy, B: Copy + Default>(lanes: &[A; LANES], function: impl Fn(A) -> B) -> [B; LANES] {
    let (mut results, mut lane) = ([B::default(); LANES], 0);
    while lane < LANES {
        results[lane] = function(lanes[lane]);
        lane += 1;
    }
    results
}

/// Whether `test` holds of the three values in any lane. It has no early exit, so that the compiler vectorises it.
#[inline(always)]
pub fn any_lane<I: Isa, R: Copy>(
    a: &[R; LANES],
    b: &[R; LANES],
    c: &[R; LANES],
    test: impl Fn(R, R, R) -> bool,
) -> bool {
    I::simd().vectorize(
        #[inline(always)]
        || {
            let (mut any, mut lane) = (false, 0);
            while lane < LANES {
                any |= test(a[lane], b[lane], c[lane]);
                lane += 1;
            }
            any
        },
    )
}

#[inline(always)]
pub fn splat<I: Isa, R: Primitive>(value: R) -> [R; LANES] {
    build::<I, R>(
        #[inline(always)]
        |simd, _| SimdBase::splat(simd, value),
    )
}

/// Whether any lane is NaN, or at least `limit` in magnitude.
#[inline(always)]
pub fn any_beyond<I: Isa>(lanes: &[f32; LANES], limit: f32) -> bool {
    I::simd().vectorize(
        #[inline(always)]
        || {
            let (low, high) = (piece(I::simd(), lanes, 0).abs(), piece(I::simd(), lanes, 1).abs());
            (low.simd_lt(limit) & high.simd_lt(limit)).any_false()
        },
    )
}

/// Whether any lane is infinite, NaN or subnormal.
#[inline(always)]
pub fn any_abnormal<I: Isa>(lanes: &[f32; LANES]) -> bool {
    I::simd().vectorize(
        #[inline(always)]
        || {
            // Without their signs, the bits of floats are in order of magnitude. Subtracting one wraps zero to the top.
            let low = piece(I::simd(), lanes, 0).abs().bitcast::<fearless_simd::u32x16<_>>();
            let high = piece(I::simd(), lanes, 1).abs().bitcast::<fearless_simd::u32x16<_>>();
            let (least, greatest) = ((low - 1).min(high - 1), low.max(high));
            (least.simd_lt(f32::MIN_POSITIVE.to_bits() - 1) | greatest.simd_gt(f32::MAX.to_bits())).any_true()
        },
    )
}

/// Whether any of these halves is infinite or NaN.
#[inline(always)]
pub fn any_non_finite_half<I: Isa>(halves: &[u16; LANES]) -> bool {
    const EXPONENT: u16 = 0x7C00;
    I::simd().vectorize(
        #[inline(always)]
        || {
            (piece(I::simd(), halves, 0) & EXPONENT)
                .max(piece(I::simd(), halves, 1) & EXPONENT)
                .simd_eq(EXPONENT)
                .any_true()
        },
    )
}

/// True if any lane is infinite or NaN, and rarely otherwise: one test of a sum is quicker than one of each part.
#[inline(always)]
pub fn may_be_non_finite<I: Isa>(lanes: &[f32; LANES]) -> bool {
    I::simd().vectorize(
        #[inline(always)]
        || (piece(I::simd(), lanes, 0) + piece(I::simd(), lanes, 1)).is_finite().any_false(),
    )
}

/// The even lanes, or the odd, of `low` followed by `high`.
#[inline(always)]
pub fn unzip<I: Isa, R: Primitive, const ODD: bool>(low: &[R; LANES], high: &[R; LANES]) -> [R; LANES] {
    build::<I, R>(
        #[inline(always)]
        |simd, at| {
            let (lanes, first) = (if 2 * at < R::PIECES { low } else { high }, 2 * at % R::PIECES);
            let (a, b) = (piece(simd, lanes, first), piece(simd, lanes, first + 1));
            if ODD { a.unzip_high(b) } else { a.unzip_low(b) }
        },
    )
}

/// The bytes within which AVX2 can shuffle cheaply.
#[cfg(target_arch = "x86_64")]
pub const BLOCK: usize = 16;

/// Spreads groups of `FROM` numbers into groups of `TO`, filled out with zero. `bytes` holds at least 32 numbers.
///
/// With `BY_BLOCK`, each block is loaded from where its own groups are, and no byte leaves its block. An index with
/// its top bit set then gives zero, as it does on x86.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn pad<I: Isa, R: Primitive, const FROM: usize, const TO: usize, const BY_BLOCK: bool>(bytes: &[u8]) -> [R; LANES] {
    type ByteVector<R, S> = <<R as Primitive>::Piece<S> as SimdBase<S>>::ByteVector;
    let sources: &[u8; 64] = &const {
        let (mut sources, mut byte, width) = ([u8::MAX; 64], 0, size_of::<R>());
        while byte < R::PIECE * width {
            let (group, place) = (if BY_BLOCK { byte % BLOCK } else { byte } / width / TO, byte % (width * TO));
            if place < width * FROM {
                sources[byte] = (group * FROM * width + place) as u8;
            }
            byte += 1;
        }
        sources
    };
    build::<I, R>(
        #[inline(always)]
        |simd, at| {
            let piece_bytes = R::PIECE * size_of::<R>();
            let (packed, sources) = (
                &bytes[at * piece_bytes / TO * FROM..],
                ByteVector::<R, I::Simd>::from_slice(simd, &sources[..piece_bytes]),
            );
            if !BY_BLOCK {
                return Bytes::from_bytes(
                    ByteVector::<R, I::Simd>::from_slice(simd, &packed[..piece_bytes]).swizzle_dyn_precise(sources),
                );
            }
            let (mut blocks, mut start) = ([0; 64], 0);
            while start < piece_bytes {
                fearless_simd::u8x16::from_slice(simd, &packed[start / TO * FROM..][..BLOCK])
                    .store_slice(&mut blocks[start..][..BLOCK]);
                start += BLOCK;
            }
            Bytes::from_bytes(
                ByteVector::<R, I::Simd>::from_slice(simd, &blocks[..piece_bytes]).swizzle_dyn_within_blocks(sources),
            )
        },
    )
}

/// The operators, as const parameters. Stable Rust does not allow an enum there.
pub mod operation {
    pub const ADD: u8 = 0;
    pub const SUBTRACT: u8 = 1;
    pub const MULTIPLY: u8 = 2;
    pub const DIVIDE: u8 = 3;
    pub const AND: u8 = 4;
    pub const OR: u8 = 5;
    pub const XOR: u8 = 6;
    pub const SHIFT_LEFT: u8 = 7;
    pub const SHIFT_RIGHT: u8 = 8;
    pub const EQUAL: u8 = 9;
    pub const LESS: u8 = 10;
    pub const LESS_OR_EQUAL: u8 = 11;
    pub const REMAINDER: u8 = 12;
    pub const NEGATE: u8 = 13;
}

/// Adds, subtracts or multiplies. Integers wrap.
#[inline(always)]
pub fn binary<I: Isa, R: Primitive, const OPERATION: u8>(a: &[R; LANES], b: &[R; LANES]) -> [R; LANES] {
    build::<I, R>(
        #[inline(always)]
        |simd, at| {
            let (a, b) = (piece(simd, a, at), piece(simd, b, at));
            match OPERATION {
                operation::ADD => a + b,
                operation::SUBTRACT => a - b,
                _ => a * b,
            }
        },
    )
}

#[inline(always)]
pub fn copy<I: Isa, R: Primitive>(lanes: &[R; LANES]) -> [R; LANES] {
    build::<I, R>(
        #[inline(always)]
        |simd, at| piece(simd, lanes, at),
    )
}
