//! The functions that networks call on whole tensors, with no branch, so that a loop over them vectorises.
//!
//! Each sums a series in `f64` to well beyond a float's precision, with plain operations that every host rounds
//! alike. The result is within one last place, and is nearly always the nearest.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// `2^k` and `e^r - 1`, where `x = k ln 2 + r` and `|r| <= ln 2 / 2`.
#[inline(always)]
fn exponential_parts(x: f64) -> (f64, f64) {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    const WHOLE: f64 = (3_u64 << (MANTISSA_BITS - 1)) as f64;
    let shifted = x * LOG2_E + WHOLE;
    let r = x - (shifted - WHOLE) * LN_2;
    let series = [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0];
    (
        f64::from_bits((shifted.to_bits() << MANTISSA_BITS).wrapping_add(1_f64.to_bits())),
        r * horner(r, 1.0 / 40320.0, series),
    )
}

#[inline(always)]
fn horner<const N: usize>(x: f64, leading: f64, coefficients: [f64; N]) -> f64 {
    let (mut sum, mut at) = (leading, 0);
    while at < N {
        sum = sum * x + coefficients[at];
        at += 1;
    }
    sum
}

#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // Beyond these the result is zero or infinity anyway.
    let (power, fraction) = exponential_parts(x.clamp(-110.0, 90.0).into());
    (power * fraction + power) as f32
}

#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    let (power, fraction) = exponential_parts(2.0 * f64::from(x.abs().clamp(0.0, 10.0)));
    let less_one = power * fraction + (power - 1.0);
    ((less_one / (less_one + 2.0)) as f32).copysign(x)
}

#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    // Split into 2^k m, with m within a factor of the root of two from 1. Then ln m = 2 atanh((m - 1) / (m + 1)).
    let bits = f64::from(x).to_bits();
    let k = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> MANTISSA_BITS;
    let m = f64::from_bits(bits.wrapping_sub((k << MANTISSA_BITS) as u64));
    let s = (m - 1.0) / (m + 1.0);
    let series = horner(s * s, 2.0 / 11.0, [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    let finite = (f64::from(k as i32) * LN_2 + s * series) as f32;
    let special = if x == 0.0 {
        f32::NEG_INFINITY
    } else if x < 0.0 {
        f32::NAN
    } else {
        x
    };
    if x > 0.0 && x < f32::INFINITY { finite } else { special }
}
