//! Half conversions on every encoding, against the `half` crate.

use vertex_runtime::{
    half::f16,
    numbers::{ElementType, Precision, Value, Values},
    prelude::*,
};
use vertex_tests::{assert_same_bits, every_way};

fn all_halves() -> Vec<Half> {
    (0..=u16::MAX).map(Half::from_bits).collect()
}

fn saturating(value: f32) -> Half {
    f16::from_f32(value.clamp(-65504.0, 65504.0)).into()
}

/// Every half, the tie above it, the floats on either side of the tie, and one float of each exponent.
fn boundaries() -> Vec<f32> {
    let near_tie = |bits: u16| {
        let [low, high] = [bits, bits + 1].map(|bits| f16::from_bits(bits).to_f32().min(65536.0));
        let tie = (low + high) / 2.0;
        [low, tie.next_down(), tie, tie.next_up()]
    };
    let magnitudes = (0..0x7C00)
        .flat_map(near_tie)
        .chain((0..=255).flat_map(|exponent| [0, 0x55_5555].map(|mantissa| f32::from_bits(exponent << 23 | mantissa))));
    magnitudes.flat_map(|magnitude| [magnitude, -magnitude]).collect()
}

fn cast<S: vertex_runtime::numbers::HostElement, D: Element>(name: &str, values: &[S]) -> Vec<D> {
    let part = |part: &[S]| {
        every_way(&Binding::named(name).unwrap().set("src", Values::new(part)).set("numElems", part.len()), "dst")
    };
    values.chunks(70_001).flat_map(part).collect()
}

#[test]
fn every_half_widens_exactly() {
    let halves = all_halves();
    let expected: Vec<f32> = halves.iter().map(|&half| f16::from(half).to_f32()).collect();
    assert_same_bits(&halves.iter().map(|half| half.to_f32()).collect::<Vec<_>>(), &expected, "one by one");
    assert_same_bits(&cast("Cast1D<half,float>", &halves), &expected, "by lanes");
}

#[test]
fn floats_round_to_nearest_even_and_saturate() {
    let floats = boundaries();
    let expected: Vec<Half> = floats.iter().copied().map(saturating).collect();
    assert_same_bits(&floats.iter().copied().map(Half::from_f32).collect::<Vec<_>>(), &expected, "one by one");
    assert_same_bits(&cast("Cast1D<float,half>", &floats), &expected, "by lanes");
    let [nearest, widened]: [Vec<f32>; 2] =
        [floats.into_iter().map(Half::nearest).collect(), expected.into_iter().map(Half::to_f32).collect()];
    assert_same_bits(&nearest, &widened, "without leaving floats");
}

#[test]
fn a_nan_does_not_hide_an_overflow_in_another_lane() {
    for nan in [f32::NAN, f32::from_bits(0x7F80_0001)] {
        for (first, second) in [(nan, 1e6), (-1e6, nan)] {
            let mut floats = [1.0; 32];
            (floats[3], floats[19]) = (first, second);
            assert_same_bits(&cast("Cast1D<float,half>", &floats), &floats.map(saturating), "beside a NaN");
        }
    }
}

#[test]
fn operators_saturate_where_those_of_f16_give_infinity() {
    let two = Half::from_f32(2.0);
    assert_eq!([Half::MAX + Half::MAX, -Half::MAX * two, Half::ONE / Half::ZERO], [Half::MAX, Half::MIN, Half::MAX]);
    assert_eq!(Half::MAX + Half::ONE, Half::MAX);
    assert!((Half::ZERO / Half::ZERO).is_nan());
}

#[test]
fn a_double_rounds_once_on_its_way_to_half() {
    // By way of the nearest float this would land on a tie, and then round down to even.
    let just_above_a_tie = Value::Float(1.0 + 2_f64.powi(-11) + 2_f64.powi(-40));
    let rounded = Values::convert([just_above_a_tie], ElementType::Half, Precision::Rounded).unwrap();
    assert_eq!(rounded.to_vec::<Half>().unwrap(), [Half::from_bits(0x3C01)]);
    assert!(Values::convert([just_above_a_tie], ElementType::Half, Precision::Exact).is_err());
}
