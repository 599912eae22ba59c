//! The results of a comparison of lanes, in the forms that a choice between lanes can use.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::{Select, Simd, prelude::*};

use super::{
    LANES,
    isa::Isa,
    kernels::{PieceMask, Primitive, build, operation, piece},
};

/// One truth value a lane, twice over. The compiler keeps only the form that is used.
#[derive(Clone, Copy, Debug)]
pub struct Truths {
    pub bits: u32,
    /// All ones or all zeros in each lane. Without mask registers, going by way of `bits` would be slow.
    words: [i32; LANES],
}

/// An unoptimised build would compute both forms, so it leaves `words` zero.
const fn has_words<I: Isa>() -> bool {
    !I::HAS_MASK_REGISTERS && !cfg!(debug_assertions)
}

impl Truths {
    #[inline(always)]
    pub fn from_bits<I: Isa>(bits: u32) -> Self {
        if const { !has_words::<I>() } {
            return Self { bits, words: [0; LANES] };
        }
        let words = build::<I, i32>(
            #[inline(always)]
            |simd, at| PieceMask::<i32, I::Simd>::from_bitmask(simd, (bits >> (at * i32::PIECE)).into()).to_vector(),
        );
        Self { bits, words }
    }

    #[inline(always)]
    pub fn compare<I: Isa, R: Primitive, const OPERATION: u8>(a: &[R; LANES], b: &[R; LANES]) -> Self {
        I::simd().vectorize(
            #[inline(always)]
            || {
                let (mut bits, mut words, mut at) = (0, [0; LANES], 0);
                while at < R::PIECES {
                    let (a, b) = (piece(I::simd(), a, at), piece(I::simd(), b, at));
                    let mask = match OPERATION {
                        operation::EQUAL => a.simd_eq(b),
                        operation::LESS => a.simd_lt(b),
                        _ => a.simd_le(b),
                    };
                    bits |= (mask.to_bitmask() as u32) << (at * R::PIECE);
                    if const { has_words::<I>() }
                        && let Some(own) = R::mask_to_words(mask)
                    {
                        own.store_slice(&mut words[at * R::PIECE..][..R::PIECE]);
                    }
                    at += 1;
                }
                if size_of::<R>() == size_of::<i32>() { Self { bits, words } } else { Self::from_bits::<I>(bits) }
            },
        )
    }

    #[inline(always)]
    pub fn select<I: Isa, R: Primitive>(&self, set: &[R; LANES], clear: &[R; LANES]) -> [R; LANES] {
        build::<I, R>(
            #[inline(always)]
            |simd, at| {
                let mask = if const { has_words::<I>() && R::PIECE == i32::PIECE }
                    && let Some(mask) = R::mask_from_words(piece(simd, &self.words, at))
                {
                    mask
                } else {
                    SimdMask::from_bitmask(simd, (self.bits >> (at * R::PIECE)).into())
                };
                mask.select(piece(simd, set, at), piece(simd, clear, at))
            },
        )
    }
}

macro_rules! operators {
    ($($method:ident),*) => {$(
        #[inline(always)]
        pub fn $method<I: Isa>(self, other: Self) -> Self {
            let bits = self.bits.$method(other.bits);
            if const { !has_words::<I>() } {
                return Self { bits, ..self };
            }
            let words = build::<I, i32>(
                #[inline(always)]
                |simd, at| piece(simd, &self.words, at).$method(piece(simd, &other.words, at)),
            );
            Self { bits, words }
        }
    )*};
}

impl Truths {
    operators!(bitand, bitor, bitxor);

    #[inline(always)]
    pub fn not<I: Isa>(self) -> Self {
        self.bitxor::<I>(Self::from_bits::<I>(u32::MAX))
    }
}
