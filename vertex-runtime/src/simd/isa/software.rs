//! Half conversions for a host that has no instruction for them.
//!
//! They give the bits of [`Half`](crate::numbers::Half)'s own, in about half the operations, by working on 16-bit
//! lanes where they can.

use fearless_simd::{f32x4, i16x8, i32x4, prelude::*};

use super::{Isa, LANES, Portable};

const EXPONENT: i16 = 0x7C00;
/// The difference between the exponent biases of float and half.
const REBIAS: i32 = 127 - 15;
const DROPPED_BITS: u32 = 13;

#[inline(never)]
pub(super) fn widen(halves: &[u16; LANES]) -> [f32; LANES] {
    let (simd, mut floats) = (Portable::simd(), [0.0; LANES]);
    for (halves, floats) in halves.chunks_exact(8).zip(floats.chunks_exact_mut(8)) {
        let halves: i16x8<_> = fearless_simd::u16x8::from_slice(simd, halves).bitcast();
        // Read with a float's bias, each is too small by one factor, subnormals too. Infinity and NaN fill the exponent.
        let is_special = (halves & EXPONENT).simd_eq(EXPONENT).to_vector();
        let (low, high) = (halves << DROPPED_BITS, (halves >> 3) & !0x7000 | is_special & 0x7000);
        for (bits, floats) in [low.zip_low(high), low.zip_high(high)].into_iter().zip(floats.chunks_exact_mut(4)) {
            (bits.bitcast::<f32x4<_>>() * f32::from_bits((127 + REBIAS as u32) << 23)).store_slice(floats);
        }
    }
    floats
}

#[inline(never)]
pub(super) fn narrow(floats: &[f32; LANES]) -> [u16; LANES] {
    let (simd, mut halves) = (Portable::simd(), [0; LANES]);
    let round = |floats: &[f32]| {
        let value = f32x4::from_slice(simd, floats);
        let magnitude = value.abs();
        let power: f32x4<_> = (magnitude.bitcast::<i32x4<_>>() & (0xFF << 23)).bitcast();
        let power: i32x4<_> = power.max(f32::from_bits((REBIAS as u32 + 1) << 23)).bitcast();
        // In this sum the last place is worth a half's, so the adder rounds, and leaves the mantissa in the low bits.
        let sum: i32x4<_> = (magnitude + (power + ((DROPPED_BITS as i32) << 23)).bitcast::<f32x4<_>>()).bitcast();
        let rounded = (sum & 0xFFF) + (sum >> DROPPED_BITS) - ((REBIAS + 1 + DROPPED_BITS as i32) << 10);
        (rounded, value.bitcast::<i32x4<_>>() & i32::MIN | value.is_nan().to_vector())
    };
    for (floats, halves) in floats.chunks_exact(8).zip(halves.chunks_exact_mut(8)) {
        let ((low, low_sign), (high, high_sign)) = (round(&floats[..4]), round(&floats[4..]));
        // Saturation turns a sign into a half's, and the all-ones of a NaN into a NaN.
        let bits = low.saturating_narrow(high).min(EXPONENT - 1) | low_sign.saturating_narrow(high_sign);
        bits.bitcast::<fearless_simd::u16x8<_>>().store_slice(halves);
    }
    halves
}
