//! A float exception is reported, or traps, at the operator that raises it and under its own name.

use vertex_runtime::{
    finding::Kind,
    numbers::{FloatEnvironment, Traps},
    prelude::*,
};

use crate::fixtures::{clean, findings_with, halves, kinds, only, source_at};

#[vertex]
fn smaller_magnitude<T: Number>(a: T, b: T) -> T {
    a.abs().min(b.abs()).max(T::ZERO)
}

bodies! {
    fn normalise(this, x: f32, y: f32) {
        y[0] = x[0] / lanes(x.len()).sum(|i| x[i] * x[i]).sqrt();
    }
    fn log_of_floats(this, x: f32, y: f32) {
        lanes(x.len()).each(|i| y[i] = x[i].ln().max(-100.0));
    }
    fn log_of_halves(this, x: Half, y: Half) {
        lanes(x.len()).each(|i| y[i] = x[i].ln().max(Half::from_f32(-100.0)));
    }
    fn log_of_one_float(this, x: f32, y: f32) {
        y[0] = x[0].ln().max(-100.0);
    }
    fn log_of_one_half(this, x: Half, y: Half) {
        y[0] = x[0].ln().max(Half::from_f32(-100.0));
    }
    fn total_in_lanes(this, x: Half, y: Half) {
        y[0] = lanes(x.len()).sum(|i| x[i]);
    }
    fn total_by_iterator(this, x: Half, y: Half) {
        y[0] = x.iter().sum();
    }
    fn is_less(this, x: f32, y: bool) {
        y[0] = x[0] < x[1];
    }
    fn is_less_in_lanes(this, x: f32, y: bool) {
        lanes(1).each(|i| y[i] = x[i].lt(x[1]).to_lanes());
    }
    fn is_equal(this, x: f32, y: bool) {
        y[0] = x[0] == x[1];
    }
    fn unused_product(this, x: f32, y: f32) {
        _ = x[0] * x[1];
    }
    fn unused_product_in_lanes(this, x: f32, y: f32) {
        lanes(1).each(|i| _ = x[i] * x[1]);
    }
    fn unused_product_of_pairs(this, x: f32, y: f32) {
        _ = Float2::from([1.0, x[0]]) * x[1];
    }
    fn conveniences(this, x: Half, y: f32) {
        y.cast::<Float2>()[0] = x.cast::<Half2>()[0].widen();
        y[2] = smaller_magnitude(y[0], y[1]) + smaller_magnitude(-3, 4) as f32;
    }
}

fn trapping(traps: Traps, binding: Binding) -> Vec<Kind> {
    let settings =
        Settings { environment: FloatEnvironment { traps, ..FloatEnvironment::default() }, ..Settings::default() };
    findings_with(settings, binding).iter().map(|finding| finding.kind).collect()
}

const NO_TRAPS: Traps = Traps { invalid: false, division_by_zero: false, overflow: false };

#[test]
fn an_overflow_that_is_never_stored_is_reported_at_its_operator() {
    assert!(source_at(&only(Kind::Overflow, normalise(&[1e20], &[0.0])).access).starts_with("x[i] * x[i]"));
    assert_eq!(clean::<f32>(normalise(&[1e19], &[0.0])), [1.0]);
}

#[test]
fn the_logarithm_of_zero_is_a_division_by_zero() {
    let of_halves =
        [log_of_halves, log_of_one_half].map(|body| [0.0, 1.0].map(|x| body(&halves(&[x]), &halves(&[0.0]))));
    let of_floats = [log_of_floats, log_of_one_float].map(|body| [0.0, 1.0].map(|x| body(&[x], &[0.0])));
    for [at_zero, at_one] in of_halves.into_iter().chain(of_floats) {
        only(Kind::DivisionByZero, at_zero.clone());
        assert_eq!(trapping(Traps { division_by_zero: true, ..NO_TRAPS }, at_zero), [Kind::Trap]);
        assert_eq!(trapping(Traps::ALL, at_one), []);
    }
}

#[test]
fn the_overflow_of_a_sum_is_located_in_the_body() {
    for body in [total_in_lanes, total_by_iterator] {
        let warning = only(Kind::Overflow, body(&halves(&[40_000.0; 2]), &halves(&[0.0])));
        assert!(source_at(&warning.access).starts_with("sum("), "{warning}");
        assert_eq!(kinds(body(&halves(&[30_000.0; 2]), &halves(&[0.0]))), []);
    }
}

#[test]
fn a_comparison_with_nan_is_invalid() {
    let invalid = Traps { invalid: true, ..NO_TRAPS };
    for body in [is_less, is_less_in_lanes, is_equal] {
        assert_eq!(trapping(invalid, body(&[f32::NAN, 1.0], &[false])), [Kind::Trap]);
        assert_eq!(trapping(invalid, body(&[f32::INFINITY, 1.0], &[false])), []);
    }
    only(Kind::InvalidOperation, is_less(&[1.0, f32::NAN], &[false]));
    assert_eq!(kinds(is_equal(&[1.0, f32::NAN], &[false])), []);
}

#[test]
fn each_exception_has_its_own_name_and_trap() {
    for body in [unused_product, unused_product_in_lanes, unused_product_of_pairs] {
        let product = |a, b| body(&[a, b], &[]);
        assert_eq!(trapping(Traps { division_by_zero: true, ..NO_TRAPS }, product(1e30, 1e30)), [Kind::Overflow]);
        assert_eq!(trapping(Traps { overflow: true, ..NO_TRAPS }, product(1e30, 1e30)), [Kind::Trap]);
        assert_eq!(only(Kind::Underflow, product(1e-20, 1e-20)).message, "1e-40 is a subnormal float");
        only(Kind::InvalidOperation, product(0.0, f32::INFINITY));
        for (a, b) in [(1e-18, 1e-18), (0.0, 1.0), (f32::INFINITY, 2.0)] {
            assert_eq!(kinds(product(a, b)), []);
        }
    }
}

#[test]
fn generic_scalars_and_short_vectors_have_the_usual_methods() {
    assert_eq!(clean::<f32>(conveniences(&halves(&[-2.0, 5.0]), &[0.0; 3])), [-2.0, 5.0, 5.0]);
}
