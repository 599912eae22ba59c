//! The corners of the reference codelets that random fixtures do not reach.

use codelets::layer_norm::{AddLayerNormMoments, SCRATCH};
use vertex_runtime::{prelude::*, tile::MistakeKind};
use vertex_tests::{assert_same_bits, every_way, rows_every_way};

use crate::{named, samples};

fn floats(halves: &[Half]) -> Vec<f32> {
    halves.iter().map(|half| half.to_f32()).collect()
}

fn multiply(form: &str, scale: f64, tolerance: f64) -> Binding {
    named(&format!("ScalarMultiply{form}<half,float>")).set("in2", [scale]).set("tolerance", tolerance)
}

#[test]
fn only_the_flat_in_place_form_keeps_the_scalar_unrounded() {
    let (rounded, unrounded) = ([Half::from_bits(0x34CC)], [Half::from_bits(0x34CD)]);
    assert_eq!(every_way::<Half>(&multiply("1D", 0.1, 0.01).set("in1", [3.0]), "out"), rounded);
    assert_eq!(every_way::<Half>(&multiply("2D", 0.1, 0.01).set("in1", [[3.0]]), "out"), rounded);
    assert_eq!(every_way::<Half>(&multiply("2DInplace", 0.1, 0.01).set("in1Out", [[3.0]]), "in1Out"), rounded);
    assert_eq!(every_way::<Half>(&multiply("1DInplace", 0.1, 0.01).set("in1Out", [3.0]), "in1Out"), unrounded);
    assert_eq!(every_way::<Half>(&multiply("1D", 0.1, 0.0).set("in1", [3.0]), "out"), unrounded);
}

#[test]
fn products_saturate_and_a_scalar_beyond_half_stays_a_float() {
    let products = every_way(&multiply("1D", 131_072.0, 1.0).set("in1", [0.25, 1.0, -1.0]), "out");
    assert_eq!(floats(&products), [32768.0, 65504.0, -65504.0]);
}

#[test]
fn empty_and_one_element_edges_are_legal() {
    let none = Vec::<f64>::new;
    assert_eq!(every_way::<Half>(&multiply("1D", 2.0, 0.0).set("in1", none()), "out").len(), 0);
    assert_eq!(rows_every_way::<Half>(&multiply("2D", 2.0, 0.0).set("in1", Vec::<Vec<f64>>::new()), "out").len(), 0);
    let ragged = rows_every_way::<Half>(&multiply("2D", 0.5, 0.0).set("in1", vec![none(), vec![2.0], none()]), "out");
    assert_eq!(ragged, [vec![], vec![Half::ONE], vec![]]);
    let no_rows =
        named("ReduceAdd<float,float,false,false>").set("partials", none()).set("numPartials", 0).set("numElems", 1);
    assert_eq!(every_way::<f32>(&no_rows, "out"), [0.0]);
}

#[test]
fn the_mean_is_squared_in_float_and_nan_passes_the_clamp() {
    let binding = named("InverseStdDeviation<half,float,half,false>").set("scaleVar", 1.0);
    let results = every_way(
        &binding.clone().set("eps", 0.0).set("mean", [[300.0, 1.0]]).set("power", [[90_004.0, f64::NAN]]),
        "iStdDev",
    );
    assert_same_bits(&floats(&results), &[0.5, f32::NAN], "unclamped");
    assert_eq!(
        floats(&every_way(&binding.set("eps", 0.25).set("mean", [[2.0]]).set("power", [[3.0]]), "iStdDev")),
        [2.0]
    );
}

#[test]
fn the_padding_of_a_pixel_is_positive_zero() {
    let binding = named("NormaliseImage<float,float>")
        .set("in", [1.0; 3])
        .set("packedNPixels", 1)
        .set("offsets", [0.0; 3])
        .set("scales", [-1.0; 3]);
    for scale in [-2.0, f32::INFINITY] {
        assert_same_bits(
            &every_way(&binding.clone().set("inScale", scale), "out"),
            &[-scale, -scale, -scale, 0.0],
            "one pixel",
        );
    }
}

#[track_caller]
fn assert_moments(got: &[f32], row: &[f64]) {
    let mean = row.iter().sum::<f64>() / row.len() as f64;
    let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / row.len() as f64;
    assert!(
        (f64::from(got[0]) - mean).abs() < 1e-5 && (f64::from(got[1]) - variance).abs() < 1e-5,
        "{got:?} is not {mean}, {variance}"
    );
}

#[test]
fn three_launches_pass_their_sums_through_unwritten_scratch() -> Result<(), Error> {
    let [left, right] = [1, 2].map(|salt| samples(300, salt));
    let halves = |values: &[f64]| values.iter().map(|&value| Half::from_f32(value as f32)).collect::<Vec<_>>();
    let mut tile = Tile::default();
    let (scratch, residual, moments) = (tile.reserve(SCRATCH)?, tile.reserve(300)?, tile.reserve(2)?);
    for stage in 0..3 {
        let shared = AddLayerNormMoments::binding().scratch(scratch).residual(residual).destination(moments);
        let launch = tile.bind(shared.source(halves(&left)).right(halves(&right)).width(300).stage(stage))?;
        assert_eq!(tile.run(&launch)?.warnings, []);
    }
    assert_moments(&tile.read(moments), &left.iter().zip(&right).map(|(a, b)| a + b).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn the_supervisor_gives_the_moments_of_every_row() {
    let source = samples(5 * 108, 3);
    let moments = every_way(
        &named("LayerNormMomentsSupervisor").set("source", &source).set("rows", 5).set("width", 108),
        "destination",
    );
    assert_eq!(moments.len(), 10);
    moments.chunks(2).zip(source.chunks(108)).for_each(|(got, row)| assert_moments(got, row));
}

#[test]
fn apply_normalises_each_of_many_rows_by_its_own_moments() {
    let moments: Vec<f64> = (0..19).flat_map(|row| [f64::from(row), 4.0]).collect();
    let binding = named("LayerNormApply")
        .set("source", [20.0; 76])
        .set("scale", [2.0; 4])
        .set("bias", [1.0; 4])
        .set("moments", moments);
    let results = floats(&every_way(&binding.set("rows", 19).set("width", 4).set("parts", 1), "destination"));
    assert_eq!(results, (0..19).flat_map(|row| [21.0 - row as f32; 4]).collect::<Vec<_>>());
}

#[test]
fn layer_norm_refuses_widths_that_the_hardware_would_get_wrong() {
    for (width, is_legal) in [(0, false), (6, false), (4, true)] {
        let bound = Tile::default()
            .bind(named("LayerNormMoments").set("source", samples(width, 0)).set("width", width).set("stage", 0));
        assert_eq!(bound.err().map(|error| error.mistakes[0].kind), (!is_legal).then_some(MistakeKind::Requirement));
    }
}
