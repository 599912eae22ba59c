//! Normalises rows of halves over all the tiles, and holds the result against a model in `f64`.

#[path = "../driver/mod.rs"]
mod driver;
mod model;

use std::process::ExitCode;

use clap::Parser;
use codelets::ops;
use driver::{Driver, Outcome};
use vertex_runtime::{
    graph::{Graph, Program},
    numbers::Half,
};

#[derive(Parser)]
struct Arguments {
    /// The number of rows.
    #[arg(long, default_value_t = 128)]
    rows: usize,
    /// The length of each, which is a multiple of 4.
    #[arg(long, default_value_t = 4096)]
    width: usize,
    /// Add a second tensor first, as a residual connection does.
    #[arg(long)]
    residual: bool,
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

fn run(Arguments { rows, width, residual, driver }: Arguments) -> Outcome {
    let (mut graph, mut steps) = (Graph::default(), Vec::new());
    let input = graph.variable::<Half>("input", [rows, width]);
    let right = residual.then(|| graph.variable::<Half>("right", [rows, width]));
    let [scale, bias] = ["scale", "bias"].map(|name| graph.variable::<Half>(name, [width]));
    let output = match &right {
        Some(right) => ops::add_layer_norm(&mut graph, &mut steps, &input, right, &scale, &bias)?.0,
        None => ops::layer_norm(&mut graph, &mut steps, &input, &scale, &bias)?,
    };
    let mut engine = driver.compile(graph, Program::sequence(steps))?;

    let (mut values, scales, biases) =
        (model::wave(input.len(), 0.37), model::wave(width, 0.11), model::wave(width, 0.7));
    engine.write(&input, &values)?;
    engine.write(&scale, &scales)?;
    engine.write(&bias, &biases)?;
    if let Some(right) = &right {
        let added = model::wave(right.len(), 0.013);
        engine.write(right, &added)?;
        values.iter_mut().zip(added).for_each(|(value, added)| *value += added);
    }
    driver.run(&mut engine)?;

    let error = model::worst_error(&engine.read(&output)?, &values, &scales, &biases);
    driver::say(format_args!("worst error against f64: {error:.2e}"))?;
    if error <= model::TOLERANCE { Ok(()) } else { Err("that is more than rounding to half explains".into()) }
}
