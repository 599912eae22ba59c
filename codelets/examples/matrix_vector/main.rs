//! Multiplies a matrix by a vector, with seven dot products and one sum for each row.

#[path = "../driver/mod.rs"]
mod driver;
mod program;

use std::process::ExitCode;

use clap::Parser;
use driver::{Driver, Outcome};
use program::Product;
use vertex_runtime::graph::Graph;

#[derive(Parser)]
struct Arguments {
    /// The rows of the matrix.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    rows: u32,
    /// Its columns.
    #[arg(long, default_value_t = 1_000)]
    columns: u32,
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

fn run(Arguments { rows, columns, driver }: Arguments) -> Outcome {
    let mut graph = Graph::default();
    let (program, product) = Product::new(&mut graph, rows as usize, columns as usize);
    let mut engine = driver.compile(graph, program)?;
    product.load(&mut engine)?;
    driver.run(&mut engine)?;
    if let Some(row) = product.first_wrong_row(&engine)? {
        return Err(format!("row {row} is wrong").into());
    }
    driver::say(format_args!("all {rows} rows are right to 1e-5"))
}
