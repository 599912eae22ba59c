//! Blurs a grid with a nine-point stencil, one block a tile, and holds it against the same stencil on one array.

#[path = "../driver/mod.rs"]
mod driver;
mod program;

use std::process::ExitCode;

use clap::Parser;
use driver::{Driver, Outcome};
use vertex_runtime::graph::Graph;

#[derive(Parser)]
struct Arguments {
    /// The side of the grid.
    #[arg(long, default_value_t = 304, value_parser = clap::value_parser!(u16).range(1..=8192))]
    size: u16,
    /// How many times to apply the stencil.
    #[arg(long, default_value_t = 10)]
    steps: u64,
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

fn run(Arguments { size, steps, driver }: Arguments) -> Outcome {
    let (mut graph, size) = (Graph::default(), usize::from(size));
    let (program, grid) = program::stencil(&mut graph, size, steps);
    let mut engine = driver.compile(graph, program)?;
    let start: Vec<f32> = (0..size * size).map(|cell| (cell * 37 % 101) as f32).collect();
    engine.write(&grid, &start)?;
    driver.run(&mut engine)?;
    let expected = (0..steps).fold(start, |grid, _| program::on_one_array(&grid, size));
    if let Some(cell) = engine.read(&grid)?.iter().zip(expected).position(|(a, b)| a.to_bits() != b.to_bits()) {
        return Err(format!("row {}, column {} differs from one array's", cell / size, cell % size).into());
    }
    driver::say(format_args!("all {} cells equal those of one array, bit for bit", size * size))
}
