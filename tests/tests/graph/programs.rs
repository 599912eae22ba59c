//! The example programs, against their published values and plain loops.

#[path = "../../../codelets/examples/lattice_boltzmann"]
mod lattice_boltzmann {
    pub mod plain;
    pub mod program;
    mod vertices;
}
#[path = "../../../codelets/examples/matrix_vector/program.rs"]
mod matrix_vector;
#[path = "../../../codelets/examples/stencil/program.rs"]
mod stencil;
#[path = "../../../codelets/examples/suffix_sums/program.rs"]
mod suffix_sums;

use lattice_boltzmann::{plain::PlainLattice, program::Lattice};
use vertex_runtime::{
    graph::{Engine, Graph},
    prelude::*,
};

use crate::fixtures::run_clean;

#[test]
fn suffix_sums_are_the_published_ones() {
    let mut graph = Graph::default();
    let (program, sums) = suffix_sums::suffix_sums(&mut graph, &[1.0, 1.5, 2.0, 2.5]);
    let mut engine = graph.compile(program, Mode::Checked).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&sums).unwrap(), [7.0, 6.0, 4.5, 2.5]);
}

#[test]
fn matrix_times_vector_is_right_at_any_size() {
    for (rows, columns) in [(500, 1000), (3, 5), (0, 4), (2, 0)] {
        let mut graph = Graph::default();
        let (program, product) = matrix_vector::Product::new(&mut graph, rows, columns);
        let mut engine = graph.compile(program, Mode::Checked).unwrap();
        product.load(&mut engine).unwrap();
        run_clean(&mut engine);
        assert_eq!(product.first_wrong_row(&engine), Ok(None));
        assert_eq!(engine.record().steps.iter().map(|step| step.vertices()).sum::<usize>(), 8 * rows);
    }
}

#[test]
fn the_stencil_equals_that_on_one_array() {
    for (size, mode) in [(1, Mode::Checked), (41, Mode::Checked), (80, Mode::Fast)] {
        let mut graph = Graph::default();
        let (program, grid) = stencil::stencil(&mut graph, size, 3);
        let mut engine = graph.compile(program, mode).unwrap();
        let start: Vec<f32> = (0..size * size).map(|cell| (cell as f32 + 1.0).sin()).collect();
        engine.write(&grid, &start).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&grid).unwrap(), (0..3).fold(start, |grid, _| stencil::on_one_array(&grid, size)));
    }
}

fn flow(size: usize, steps: u64, mode: Mode) -> (Engine, Lattice) {
    let mut graph = Graph::default();
    let (program, lattice) = Lattice::new(&mut graph, size, steps);
    let mut engine = graph.compile(program, mode).unwrap();
    lattice.start(&mut engine).unwrap();
    run_clean(&mut engine);
    (engine, lattice)
}

#[test]
fn lattice_boltzmann_equals_a_plain_loop() {
    for (size, steps, mode) in [(3, 2, Mode::Checked), (13, 31, Mode::Checked), (37, 10, Mode::Fast)] {
        let ((engine, lattice), mut plain) = (flow(size, steps, mode), PlainLattice::new(size));
        let speed = (0..steps).fold(0.0, |_, _| plain.step());
        assert_eq!(lattice.cells(&engine).unwrap(), plain.cells);
        assert!((lattice.mean_speed(&engine).unwrap() - speed).abs() <= 1e-4 * speed);
    }
}

#[track_caller]
fn assert_mean_speed(step: u64, mode: Mode, published: f32, tolerance: f32) {
    let (engine, lattice) = flow(128, step + 1, mode);
    let speed = lattice.mean_speed(&engine).unwrap();
    assert!((speed / published - 1.0).abs() < tolerance, "step {step}: {speed:e} against {published:e}");
}

#[test]
fn lattice_boltzmann_starts_with_the_published_speeds() {
    assert_mean_speed(0, Mode::Checked, 1.094269e-5, 1e-3);
    assert_mean_speed(99, Mode::Fast, 6.831618e-4, 1e-3);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes 41,000 steps: run it with --release")]
fn lattice_boltzmann_ends_with_the_published_speeds() {
    assert_mean_speed(999, Mode::Checked, 2.914443e-3, 1e-3);
    assert_mean_speed(39_999, Mode::Checked, 1.319405e-2, 1e-2);
}
