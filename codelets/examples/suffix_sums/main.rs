//! Sums each suffix of four values, on four tiles.

#[path = "../driver/mod.rs"]
mod driver;
mod program;

use std::process::ExitCode;

use clap::Parser;
use driver::{Driver, Outcome};
use vertex_runtime::graph::Graph;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

fn run(Arguments { driver }: Arguments) -> Outcome {
    let mut graph = Graph::default();
    let (program, sums) = program::suffix_sums(&mut graph, &[1.0, 1.5, 2.0, 2.5]);
    let mut engine = driver.compile(graph, program)?;
    driver.run(&mut engine)?;
    let sums = engine.read(&sums)?;
    driver::say(format_args!("suffix sums: {sums:?}"))?;
    if sums == [7.0, 6.0, 4.5, 2.5] { Ok(()) } else { Err("the sums are wrong".into()) }
}
