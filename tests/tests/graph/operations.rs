//! The operations, against models on the host.

#[path = "../../../codelets/examples/layer_norm/model.rs"]
mod model;

use codelets::ops::{self, Normalisation};
use vertex_runtime::{
    graph::{CopyReason, Engine, Graph, Program, RunError, Tensor},
    prelude::*,
};

use crate::fixtures::*;

fn compile(graph: Graph, steps: Vec<Program>) -> Engine {
    graph.compile(Program::sequence(steps), Mode::Checked).unwrap()
}

/// A vector that is on no tile, or is dealt to three tiles in pieces that are no multiple of a grain.
fn vector<T: Element>(graph: &mut Graph, len: usize, is_dealt: bool) -> Tensor<T> {
    let tensor = graph.variable("vector", [len]);
    for start in (0..len).step_by(7).filter(|_| is_dealt) {
        graph.map(&tensor.slice(start..len.min(start + 7)), start % 3);
    }
    tensor
}

const VECTORS: [(usize, bool); 4] = [(0, false), (1, false), (1001, false), (201, true)];

#[test]
fn layer_norm_matches_f64_whether_or_not_rows_are_split() {
    for (rows, width, tiles) in [(0, 8, 0), (1, 4, 1), (3, 1152, 27), (2, 4 * 101, 2), (1500, 8, 167), (1500, 64, 750)]
    {
        for adds in [false, true] {
            let (mut graph, mut steps) = (Graph::default(), Vec::new());
            let [input, right] = ["input", "right"].map(|name| graph.variable::<Half>(name, [rows, width]));
            let [scale, bias] = ["scale", "bias"].map(|name| graph.variable::<Half>(name, [width]));
            let (output, normalised) = if adds {
                ops::add_layer_norm(&mut graph, &mut steps, &input, &right, &scale, &bias).unwrap()
            } else {
                graph.map_linearly(&right, 1);
                (ops::layer_norm(&mut graph, &mut steps, &input, &scale, &bias).unwrap(), input.clone())
            };
            let mut engine = compile(graph, steps);
            let [values, added, scales, biases] =
                [(&input, 0.37), (&right, 0.01), (&scale, 0.1), (&bias, 0.7)].map(|(tensor, rate)| {
                    let values = model::wave(tensor.len(), rate);
                    engine.write(tensor, &values).unwrap();
                    values
                });
            run_clean(&mut engine);
            let sums: Vec<_> = values.into_iter().zip(added).map(|(a, b)| if adds { a + b } else { a }).collect();
            assert_eq!(engine.read(&normalised).unwrap(), sums);
            let error = model::worst_error(&engine.read(&output).unwrap(), &sums, &scales, &biases);
            assert!(error <= model::TOLERANCE, "{rows} by {width}: {error}");
            assert_eq!(engine.record().steps[0].tiles.len(), tiles);
            assert!(copies(&engine).iter().all(|&(_, reason)| reason == CopyReason::Remote));
        }
    }
}

#[test]
fn reduce_add_sums_the_first_axis() {
    for (depth, len) in [(0, 5), (1, 1), (3, 0), (5, 1003), (15_000, 24)] {
        let (mut graph, mut steps) = (Graph::default(), Vec::new());
        let partials = graph.variable::<Half>("partials", [depth, len]);
        let sums = ops::reduce_add::<f32, Half>(&mut graph, &mut steps, &partials).unwrap();
        let mut engine = compile(graph, steps);
        engine.write(&partials, &halves((0..depth * len).map(|at| (at % len) as f32))).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&sums).unwrap(), Vec::from_iter((0..len).map(|at| (depth * at) as f32)));
    }
}

#[test]
fn scalar_multiply_follows_any_mapping() {
    for (len, is_dealt) in VECTORS {
        let (mut graph, mut steps) = (Graph::default(), Vec::new());
        let (input, scalar) = (vector::<Half>(&mut graph, len, is_dealt), graph.constant("scalar", [], &[0.1_f32]));
        let output = ops::scalar_multiply(&mut graph, &mut steps, &input, &scalar, 1e-6).unwrap();
        ops::scalar_multiply_in_place(&mut graph, &mut steps, &input, &scalar, 1e-6).unwrap();
        let mut engine = compile(graph, steps);
        engine.write(&input, &halves((0..len).map(|at| at as f32))).unwrap();
        run_clean(&mut engine);
        let expected = halves((0..len).map(|at| at as f32 * 0.1));
        assert_eq!([engine.read(&output).unwrap(), engine.read(&input).unwrap()], [expected.clone(), expected]);
        assert!(is_dealt || copies(&engine).iter().all(|&(field, _)| field == "in2"));
    }
}

#[test]
fn inverse_std_deviation_follows_any_mapping() {
    for (len, is_dealt) in VECTORS {
        let (mut graph, mut steps) = (Graph::default(), Vec::new());
        let (mean, power) = (vector::<Half>(&mut graph, len, is_dealt), vector::<f32>(&mut graph, len, false));
        let output =
            ops::inverse_std_deviation::<_, _, Half, false>(&mut graph, &mut steps, &mean, &power, 1.0, 0.0).unwrap();
        let mut engine = compile(graph, steps);
        engine.write(&mean, &halves((0..len).map(|at| at as f32))).unwrap();
        engine.write(&power, &Vec::from_iter((0..len).map(|at| (at * at + 4) as f32))).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&output).unwrap(), halves(vec![0.5; len]));
    }
}

const TERMS: Normalisation = Normalisation { in_scale: 0.5, offsets: [1.0, 2.0, 3.0], scales: [2.0, 4.0, 8.0] };

#[test]
fn normalise_image_follows_any_mapping() {
    for (pixels, is_dealt) in VECTORS {
        let (mut graph, mut steps) = (Graph::default(), Vec::new());
        let image = vector::<u8>(&mut graph, 3 * pixels, is_dealt).reshape([1, pixels, 3]);
        let output = ops::normalise_image::<u8, Half>(&mut graph, &mut steps, &image, TERMS).unwrap();
        let mut engine = compile(graph, steps);
        engine.write(&image, &Vec::from_iter((0..3 * pixels).map(|at| (at / 3) as u8))).unwrap();
        run_clean(&mut engine);
        let values = (0..pixels).map(|pixel| f32::from(pixel as u8));
        let expected = halves(values.flat_map(|value| [value - 2.0, 2.0 * value - 8.0, 4.0 * value - 24.0, 0.0]));
        assert_eq!((output.shape(), engine.read(&output).unwrap()), (&[1, pixels, 4][..], expected));
    }
}

/// The results of every operation, on inputs that `make` gives for a shape.
fn all_operations(
    mut graph: Graph,
    mut make: impl FnMut(&mut Graph, &[usize]) -> Tensor<Half>,
) -> Result<Vec<Vec<Half>>, Box<dyn std::error::Error>> {
    let inputs = [&[3, 36][..], &[3, 36], &[36], &[36], &[35, 3]].map(|shape| make(&mut graph, shape));
    let ([left, right, scale, bias, image], mut steps) = (&inputs, Vec::new());
    let scalar = graph.constant("scalar", [], &[0.5_f32]);
    let outputs = [
        ops::layer_norm(&mut graph, &mut steps, left, scale, bias)?,
        ops::add_layer_norm(&mut graph, &mut steps, left, right, scale, bias)?.0,
        ops::reduce_add::<Half, Half>(&mut graph, &mut steps, image)?,
        ops::scalar_multiply(&mut graph, &mut steps, image, &scalar, 0.0)?,
        ops::inverse_std_deviation::<_, _, Half, true>(&mut graph, &mut steps, left, right, 1.0, 2.0)?,
        ops::normalise_image::<Half, Half>(&mut graph, &mut steps, image, TERMS)?,
        ops::scalar_multiply_in_place(&mut graph, &mut steps, image, &scalar, 0.0).map(|()| image.clone())?,
    ];
    let mut engine = graph.compile(Program::sequence(steps), Mode::Checked)?;
    let mut run = || -> Result<Vec<_>, RunError> {
        inputs.iter().try_for_each(|input| engine.write(input, &model::wave(input.len(), 0.37)))?;
        run_clean(&mut engine);
        outputs.iter().map(|output| engine.read(output)).collect()
    };
    let first = run()?;
    assert_eq!(run()?, first);
    Ok(first)
}

#[test]
fn results_do_not_depend_on_the_chip_or_on_where_the_inputs_are() {
    let plain = |graph: &mut Graph, shape: &[usize]| graph.variable("plain", shape);
    let expected = all_operations(Graph::default(), plain).unwrap();
    for target in Target::ALL {
        let misaligned = |graph: &mut Graph, shape: &[usize]| {
            let len: usize = shape.iter().product();
            on_tile(graph, "misaligned", len + 1, 0).slice(1..len + 1).reshape(shape)
        };
        let transposed = |graph: &mut Graph, shape: &[usize]| {
            let reversed = Vec::from_iter(shape.iter().copied().rev());
            vector(graph, shape.iter().product(), true).reshape(reversed).transpose()
        };
        assert_eq!(all_operations(Graph::new(target), plain).unwrap(), expected);
        assert_eq!(all_operations(Graph::new(target), misaligned).unwrap(), expected);
        assert_eq!(all_operations(Graph::new(target), transposed).unwrap(), expected);
    }
}

#[test]
fn tensors_of_another_graph_are_refused() {
    let mut other = Graph::default();
    let error = all_operations(Graph::default(), |_, shape| other.variable("foreign", shape)).unwrap_err();
    assert!(error.to_string().contains("belongs to another graph"), "{error}");
}

#[test]
fn wrong_shapes_are_refused_by_name() {
    let (graph, steps) = (&mut Graph::default(), &mut Vec::new());
    let (rows, row, floats) =
        (graph.variable::<Half>("rows", [2, 8]), graph.variable("row", [8]), graph.variable::<f32>("floats", [2]));
    let tall = row.broadcast([6_000_000, 8]);
    let errors = [
        ops::add_layer_norm(graph, steps, &tall, &tall, &row, &row).unwrap_err(),
        ops::layer_norm(graph, steps, &rows.slice_axis(1, 0..6), &row, &row).unwrap_err(),
        ops::layer_norm(graph, steps, &rows, &row, &rows).unwrap_err(),
        ops::add_layer_norm(graph, steps, &rows, &row, &row, &row).unwrap_err(),
        ops::reduce_add::<f32, f32>(graph, steps, &floats.index(0)).unwrap_err(),
        ops::scalar_multiply(graph, steps, &rows, &floats, 0.0).unwrap_err(),
        ops::inverse_std_deviation::<_, _, Half, true>(graph, steps, &row, &floats, 1.0, 0.0).unwrap_err(),
        ops::normalise_image::<Half, Half>(graph, steps, &rows, TERMS).unwrap_err(),
    ];
    assert_eq!(
        errors.map(|error| error.to_string()),
        [
            "`input` has shape [6000000, 8], and needs at most 5224128 rows",
            "`input` has shape [2, 6], and needs rows whose width is a positive multiple of 4",
            "`bias` has shape [2, 8], and needs [8]",
            "`right` has shape [8], and needs [2, 8]",
            "`partials` has shape [], and needs a first axis of at most 65535",
            "`scalar` has shape [2], and needs one element",
            "`power` has shape [2], and needs [8]",
            "`image` has shape [2, 8], and needs a last axis of 3 channels",
        ]
    );
    let flawed = ops::scalar_multiply(graph, steps, &rows.index(2), &floats, 0.0).unwrap_err();
    assert!(flawed.to_string().starts_with("`input` is unusable: index 2"), "{flawed}");
    assert!(steps.is_empty());
}
