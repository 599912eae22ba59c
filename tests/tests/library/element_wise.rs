//! The casts, Fill, the unary and binary operations, and ScaledAdd2D, against models in `f64`.

use vertex_runtime::{half::f16, prelude::*};
use vertex_tests::{assert_same_bits, every_way, rows_every_way};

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
        let Ok(binding) = Binding::named(&format!("Cast1D<{from},{to}>")) else {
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
fn one_worker_casts_as_six_do() {
    for (from, to) in [("float", "half"), ("half", "float")] {
        let source: Vec<f64> = samples(LEN, 0).into_iter().map(|value| rounded(value / 3.0, from)).collect();
        let expected: Vec<f64> = source.iter().map(|&value| rounded(value, to)).collect();
        let binding = named(&format!("Cast1DSingleWorker<{from},{to}>")).set("src", source).set("numElems", LEN);
        assert_eq!(results(&binding, "dst", to), expected);
    }
}

#[test]
fn a_cast_to_an_integer_truncates_and_clamps_at_its_corners() {
    let source = [-0.99, 0.99, 254.99, 255.5, 256.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let cast = |to: &str| named(&format!("Cast1D<float,{to}>")).set("src", source).set("numElems", source.len());
    assert_eq!(every_way::<u8>(&cast("u8"), "dst"), [0, 0, 254, 255, 255, 0, 255, 0, 0]);
    assert_eq!(every_way::<i32>(&cast("int"), "dst"), [0, 0, 254, 255, 256, -1, i32::MAX, i32::MIN, 0]);
}

#[test]
fn ints_become_halves_that_start_anywhere() -> Result<(), Error> {
    for start in [0, 1] {
        let mut tile = Tile::default();
        let dst = tile.reserve::<Half>(LEN + 1)?.slice(start..start + LEN);
        let launch = tile.bind(named("Cast1D<int,half>").set("src", [3; LEN]).set("dst", dst).set("numElems", LEN))?;
        assert_eq!(tile.run(&launch)?.warnings, []);
        assert_eq!(tile.read(dst), [Half::from_f32(3.0); LEN]);
    }
    Ok(())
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

/// Asserts the bits that `operation` gives for `operands`, in both float and half.
#[track_caller]
fn assert_unary<const N: usize>(operation: &str, operands: [f32; N], expected: [f32; N]) {
    let binding = |element| {
        named(&format!("UnaryOp1D<{operation},{element}>")).set("in", operands.map(f64::from)).set("out", Unwritten(N))
    };
    assert_same_bits(&every_way(&binding("float"), "out"), &expected, operation);
    assert_same_bits(&every_way(&binding("half"), "out"), &expected.map(Half::from_f32), operation);
}

#[test]
fn relu_gives_positive_zero_for_all_that_is_not_positive() {
    assert_unary("RELU", [-0.0, f32::NAN, f32::NEG_INFINITY, 2.5], [0.0, 0.0, 0.0, 2.5]);
}

#[test]
fn negating_zero_gives_negative_zero_only_after_the_last_64_bits() {
    assert_unary("NEGATE", [0.0, -0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0, -0.0]);
}

#[test]
fn a_maximum_or_minimum_passes_over_nan() {
    for (operation, of_numbers) in [("MAXIMUM", 2.0), ("MINIMUM", 1.0)] {
        let binding = named(&format!("BinaryOp1D<{operation},float>")).set("out", Unwritten(4));
        let binding = binding.set("in1", [f32::NAN, 3.0, f32::NAN, 1.0]).set("in2", [-3.0, f32::NAN, f32::NAN, 2.0]);
        assert_same_bits(&every_way(&binding, "out"), &[-3.0, 3.0, f32::NAN, of_numbers], operation);
    }
}

#[test]
fn binary_operations_on_ints_wrap() {
    for (operation, expected) in
        [("ADD", [i32::MIN + 1, i32::MIN + 2]), ("SUBTRACT", [i32::MAX - 2, i32::MAX - 1]), ("MULTIPLY", [-2, 0])]
    {
        let binding = named(&format!("BinaryOp1D<{operation},int>")).set("out", Unwritten(2));
        assert_eq!(every_way::<i32>(&binding.set("in1", [i32::MAX, i32::MIN]).set("in2", [2, 2]), "out"), expected);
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
fn scaled_add_works_in_float_and_then_rounds() {
    let [a, b] = [1, 2].map(|salt| [5, 0, 70].map(|len| samples(len, salt)));
    for element in ["float", "half"] {
        let scale = rounded(0.3, element);
        let model = |(a, b): (&f64, &f64)| rounded(a + rounded(b * scale, "float"), element);
        let expected: Vec<f64> = a.iter().flatten().zip(b.iter().flatten()).map(model).collect();
        for constrained in [false, true] {
            let binding = named(&format!("ScaledAdd2D<{element},{element},{element},{constrained}>"))
                .set("A", &a)
                .set("B", &b)
                .set("scaleB", scale);
            assert_eq!(results(&binding, "A", element), expected, "{element}, {constrained}");
        }
    }
    let binding = named("ScaledAdd2D<float,float,float,false>").set("A", &a).set("B", &b).set("scaleB", 0.0);
    assert_eq!(rows_every_way::<f32>(&binding, "A").iter().map(Vec::len).collect::<Vec<_>>(), [5, 0, 70]);
}

#[test]
fn only_the_sum_of_a_scaled_add_can_overflow_a_half() -> Result<(), Error> {
    for (a, sum, warnings) in [(-60000.0, 60000.0, 0), (0.0, 65504.0, 1)] {
        let mut tile = Tile::default();
        let binding = named("ScaledAdd2D<half,half,half,false>").set("A", [[a]]).set("B", [[60000.0]]).set("scaleB", 2);
        assert_eq!(results(&binding, "A", "half"), [sum]);
        let launch = tile.bind(binding)?;
        assert_eq!(tile.run(&launch)?.warnings.len(), warnings);
    }
    Ok(())
}
