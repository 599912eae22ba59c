//! The functions of `Float`, against the standard library's in `f64`.

use vertex_runtime::prelude::*;

#[test]
fn exp_ln_and_tanh_are_within_a_last_place_and_nearly_always_nearest() {
    type Pair = (fn(f32) -> f32, fn(f64) -> f64);
    let functions: [Pair; 3] = [(Float::exp, f64::exp), (Float::ln, f64::ln), (Float::tanh, f64::tanh)];
    let corners = [
        0.0,
        -0.0,
        1.0,
        1_f32.next_up(),
        1_f32.next_down(),
        88.72,
        88.73,
        -103.9,
        -104.0,
        f32::INFINITY,
        f32::NEG_INFINITY,
    ];
    for (ours, exact) in functions {
        let mut not_nearest = 0;
        for x in (0..=u32::MAX).step_by(20_011).map(f32::from_bits).chain(corners) {
            let (got, nearest) = (ours(x), exact(x.into()) as f32);
            assert!(
                got.to_bits().abs_diff(nearest.to_bits()) <= 1 || got.is_nan() && nearest.is_nan(),
                "{x}: {got} is not {nearest}"
            );
            not_nearest += usize::from(got != nearest && !got.is_nan());
        }
        assert!(not_nearest < 100, "{not_nearest}");
    }
}
