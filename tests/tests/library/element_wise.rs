//! Cast, Fill, the unary and binary operations, and ScaledAdd2D, against models in `f64`.

use vertex_runtime::{half::f16, prelude::*};
use vertex_tests::{every_way, rows_every_way};

use crate::{named, samples};

const LEN: usize = 77;

/// `field` as `f64`s, whatever its type.
fn results(binding: &Binding, field: &str, element: &str) -> Vec<f64> {
    match element {
        "float" => every_way::<f32>(binding, field).into_iter().map(f64::from).collect(),
        "half" => every_way::<Half>(binding, field).into_iter().map(|half| half.to_f32().into()).collect(),
        "int" => every_way::<i32>(binding, field).into_iter().map(f64::from).collect(),
        "bool" => every_way::<bool>(binding, field).into_iter().map(f64::from).collect(),
        _ => every_way::<u8>(binding, field).into_iter().map(f64::from).collect(),
    }
}

fn rounded(value: f64, element: &str) -> f64 {
    match element {
        "float" => (value as f32).into(),
        "half" => f16::from_f32(value.clamp(-65504.0, 65504.0) as f32).to_f64(),
        "int" => (value as i32).into(),
        _ => (value as u8).into(),
    }
}

#[test]
fn cast_rounds_truncates_and_saturates() {
    let types = ["float", "half", "int", "u8"];
    for (from, to) in types.into_iter().flat_map(|from| types.map(|to| (from, to))) {
        let Ok(binding) = Binding::named(&format!("Cast<{from},{to}>")) else {
            assert!(from == to || [from, to].iter().all(|it| ["int", "u8"].contains(it)), "{from} to {to} is missing");
            continue;
        };
        let wide = samples(LEN, 0).into_iter().enumerate().map(|(at, value)| value * 3_f64.powi(at as i32 % 23));
        let source: Vec<f64> = wide.map(|value| rounded(value, from)).collect();
        let expected: Vec<f64> = source.iter().map(|&value| rounded(value, to)).collect();
        assert_eq!(results(&binding.set("src", source).set("numElems", LEN), "dst", to), expected, "{from} to {to}");
    }
}

#[test]
fn fill_stores_the_value_everywhere() {
    for (element, value) in [("float", f64::NEG_INFINITY), ("half", 1.5), ("int", -7.0), ("bool", 1.0)] {
        let binding = named(&format!("Fill<{element}>")).set("in", value).set("out", Unwritten(LEN));
        assert_eq!(results(&binding, "out", element), [value; LEN]);
    }
    assert_eq!(
        every_way::<u64>(&named("Fill<u64>").set("in", u64::MAX - 1).set("out", Unwritten(LEN)), "out"),
        [u64::MAX - 1; LEN]
    );
}

#[test]
fn an_output_with_no_declared_length_asks_for_one() {
    let refusal = Tile::default().bind(named("Fill<int>").set("in", 1)).unwrap_err();
    assert!(refusal.to_string().contains("`out`: given nothing; needs a size"), "{refusal}");
}

#[test]
fn unary_operations_are_within_a_last_place() {
    type Model = fn(f64) -> f64;
    let models: [(&str, Model); 9] = [
        ("ABSOLUTE", f64::abs),
        ("NEGATE", |x| -x),
        ("SQUARE", |x| x * x),
        ("RELU", |x| x.max(0.0)),
        ("INVERSE", f64::recip),
        ("SQRT", f64::sqrt),
        ("EXPONENT", f64::exp),
        ("LOGARITHM", f64::ln),
        ("TANH", f64::tanh),
    ];
    for (element, last_place) in [("float", 2_f64.powi(-22)), ("half", 2_f64.powi(-10))] {
        for (operation, model) in models {
            let binding = named(&format!("popops::UnaryOp1D<popops::expr::UnaryOpType::{operation},{element}>"));
            let got = results(&binding.set("in", samples(LEN, 0)).set("out", Unwritten(LEN)), "out", element);
            assert_eq!(got.len(), LEN);
            for (got, exact) in got.into_iter().zip(samples(LEN, 0).into_iter().map(model)) {
                assert!(
                    (got - exact).abs() <= exact.abs() * last_place || got.is_nan() && exact.is_nan(),
                    "{operation}: {got} is not {exact}"
                );
            }
        }
    }
}

#[test]
fn binary_operations_round_once() {
    type Model = fn(f64, f64) -> f64;
    let models: [(&str, Model); 9] = [
        ("Add", |a, b| a + b),
        ("Subtract", |a, b| a - b),
        ("Multiply", |a, b| a * b),
        ("Divide", |a, b| a / b),
        ("Maximum", f64::max),
        ("Minimum", f64::min),
        ("Equal", |a, b| (a == b).into()),
        ("LessThan", |a, b| (a < b).into()),
        ("LessThanEqual", |a, b| (a <= b).into()),
    ];
    for (element, operations) in [("float", 9), ("half", 9), ("int", 3)] {
        let [a, mut b] =
            [1, 2].map(|salt| samples(LEN, salt).into_iter().map(|x| rounded(x * 13.0, element)).collect::<Vec<_>>());
        b[40] = a[40];
        for (at, (operation, model)) in models.into_iter().enumerate().take(operations) {
            let binding = named(&format!("BinaryOp1D<{operation},{element}>"))
                .set("in1", &a)
                .set("in2", &b)
                .set("out", Unwritten(LEN));
            let expected: Vec<f64> = a.iter().zip(&b).map(|(&a, &b)| rounded(model(a, b), element)).collect();
            assert_eq!(
                results(&binding, "out", if at < 6 { element } else { "bool" }),
                expected,
                "{operation} of {element}"
            );
        }
    }
}

#[test]
fn scaled_add_rounds_the_product_and_then_the_sum() {
    let [a, b] = [1, 2].map(|salt| [5, 0, 70].map(|len| samples(len, salt)));
    for element in ["float", "half"] {
        let scale = rounded(0.3, element);
        let model = |(a, b): (&f64, &f64)| rounded(a + rounded(b * scale, element), element);
        let expected: Vec<f64> = a.iter().flatten().zip(b.iter().flatten()).map(model).collect();
        for flags in ["true,false", "true,true", "false,false"] {
            let binding = named(&format!("ScaledAdd2D<{element},{element},{element},{flags}>"))
                .set("A", &a)
                .set("B", &b)
                .set("scaleB", scale);
            assert_eq!(results(&binding, "A", element), expected, "{element}, {flags}");
        }
    }
    let binding = named("ScaledAdd2D<float,float,float,true,false>").set("A", &a).set("B", &b).set("scaleB", 0.0);
    assert_eq!(rows_every_way::<f32>(&binding, "A").iter().map(Vec::len).collect::<Vec<_>>(), [5, 0, 70]);
}
