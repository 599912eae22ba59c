//! Dot products of a few rows with many, with the running sums kept in registers.
//!
//! Each product has 32 running sums, of every 32nd term, and those are then added in neighbouring pairs. That is the
//! order of a lane loop's sum. `CHUNK` is the bytes of 32 elements, and so says whether they are halves or floats.

use fearless_simd::prelude::*;

use super::{
    LANES,
    isa::Isa,
    kernels::{self, build, operation::ADD, piece},
};

type Floats = [f32; LANES];

const ZEROS: Floats = [0.0; LANES];
/// The `CHUNK` of halves.
pub const HALVES: usize = 2 * LANES;
/// The `CHUNK` of floats.
pub const FLOATS: usize = 4 * LANES;

/// For each row of `left`, its product with each row of `right`. A missing row gives zeros.
///
/// A row has `row_bytes`, which is not 0. `left` has from 1 to `R` of them, and `right` from 1 to 32.
#[inline(never)]
pub fn products<I: Isa, const CHUNK: usize, const R: usize>(
    left: &[u8],
    right: &[u8],
    row_bytes: usize,
) -> [Floats; R] {
    I::simd().vectorize(
        #[inline(always)]
        || {
            let mut results = [ZEROS; R];
            let (mut left, mut rest) = (left, &mut results[..]);
            while !left.is_empty() {
                // The sums of four rows by two take half of the registers of AVX-512, and those of one row half of
                // AVX2's.
                let rows = if I::HAS_SPARE_REGISTERS && left.len() >= 4 * row_bytes {
                    rest[..4].copy_from_slice(&band::<I, CHUNK, 4>(left, right, row_bytes));
                    4
                } else {
                    rest[..1].copy_from_slice(&band::<I, CHUNK, 1>(left, right, row_bytes));
                    1
                };
                (left, rest) = (&left[rows * row_bytes..], &mut rest[rows..]);
            }
            results
        },
    )
}

/// Whether any of the floats in `bytes` is so small that a sum of products with it could be subnormal.
///
/// From 2^-40 up, a float is a multiple of 2^-63. So any sum of products of two is a multiple of the least normal
/// float.
#[inline(never)]
pub fn any_tiny<I: Isa>(bytes: &[u8]) -> bool {
    const LEAST: u32 = (127 - 40) << 23;
    I::simd().vectorize(
        #[inline(always)]
        || {
            let mut least = u32::MAX;
            for &float in bytes.as_chunks().0 {
                // Zero wraps round to the greatest value.
                least = least.min((u32::from_le_bytes(float) & i32::MAX as u32).wrapping_sub(1));
            }
            least < LEAST - 1
        },
    )
}

/// The products of the first `B` rows of `left`.
#[inline(always)]
fn band<I: Isa, const CHUNK: usize, const B: usize>(left: &[u8], mut right: &[u8], row_bytes: usize) -> [Floats; B] {
    let (whole, mut rows) = (row_bytes / CHUNK, [&left[..0]; B]);
    for (at, row) in rows.iter_mut().enumerate() {
        *row = &left[at * row_bytes..][..row_bytes];
    }
    // As in a binary counter, level `n` holds the partly added sums of 2^n pairs of columns, until it has a neighbour.
    let (mut pending, mut pairs) = ([[ZEROS; B]; LANES.ilog2() as usize], 0_usize);
    while !right.is_empty() {
        let (first, rest) = right.split_at(row_bytes);
        let second;
        (second, right) = rest.split_at_checked(row_bytes).unwrap_or((first, rest));
        let mut sums = [[ZEROS; 2]; B];
        for at in 0..whole {
            let columns = [load::<I, CHUNK>(&first[at * CHUNK..]), load::<I, CHUNK>(&second[at * CHUNK..])];
            for row in 0..B {
                add_products::<I, CHUNK>(&mut sums[row], &load::<I, CHUNK>(&rows[row][at * CHUNK..]), &columns);
            }
        }
        if whole * CHUNK < row_bytes {
            let columns = [load_tail::<I, CHUNK>(first), load_tail::<I, CHUNK>(second)];
            for row in 0..B {
                add_products::<I, CHUNK>(&mut sums[row], &load_tail::<I, CHUNK>(rows[row]), &columns);
            }
        }
        let mut carry = [ZEROS; B];
        for row in 0..B {
            carry[row] = pair_up::<I>(&sums[row][0], if rest.is_empty() { &ZEROS } else { &sums[row][1] });
        }
        let level = pairs.trailing_ones() as usize;
        for earlier in &pending[..level] {
            for row in 0..B {
                carry[row] = pair_up::<I>(&earlier[row], &carry[row]);
            }
        }
        (pending[level], pairs) = (carry, pairs + 1);
    }
    let [lower @ .., full] = &pending;
    if pairs == LANES / 2 {
        return *full;
    }
    let mut carry = [ZEROS; B];
    for (level, earlier) in lower.iter().enumerate() {
        for row in 0..B {
            let (low, high) = if pairs >> level & 1 == 1 { (earlier[row], carry[row]) } else { (carry[row], ZEROS) };
            carry[row] = pair_up::<I>(&low, &high);
        }
    }
    carry
}

/// The first 32 elements of `bytes`, as floats.
#[inline(always)]
fn load<I: Isa, const CHUNK: usize>(bytes: &[u8]) -> Floats {
    let bytes = &bytes[..CHUNK];
    if CHUNK == HALVES {
        I::widen(&build::<I, u16>(
            #[inline(always)]
            |simd, at| Bytes::from_bytes(SimdBase::from_slice(simd, &bytes[32 * at..][..32])),
        ))
    } else {
        build::<I, f32>(
            #[inline(always)]
            |simd, at| Bytes::from_bytes(SimdBase::from_slice(simd, &bytes[64 * at..][..64])),
        )
    }
}

/// The elements of `row` after its last whole chunk, followed by zeros.
#[inline(always)]
fn load_tail<I: Isa, const CHUNK: usize>(row: &[u8]) -> Floats {
    let (tail, mut padded) = (row.as_chunks::<CHUNK>().1, [0; CHUNK]);
    padded[..tail.len()].copy_from_slice(tail);
    load::<I, CHUNK>(&padded)
}

#[inline(always)]
fn add_products<I: Isa, const CHUNK: usize>(sums: &mut [Floats; 2], row: &Floats, columns: &[Floats; 2]) {
    for (sum, column) in sums.iter_mut().zip(columns) {
        *sum = build::<I, f32>(
            #[inline(always)]
            |simd, at| {
                let (a, b, sum) = (piece(simd, row, at), piece(simd, column, at), piece(simd, sum, at));
                // The product of two halves is exact in float, so fusing it with the sum changes no bit.
                if CHUNK == HALVES { a.mul_add(b, sum) } else { a * b + sum }
            },
        );
    }
}

/// The sums of neighbouring lanes of `low` followed by `high`.
#[inline(always)]
fn pair_up<I: Isa>(low: &Floats, high: &Floats) -> Floats {
    kernels::binary::<I, _, ADD>(&kernels::unzip::<I, _, false>(low, high), &kernels::unzip::<I, _, true>(low, high))
}
