//! Plain-loop codelets beside their twins in C++: fast mode against plain C++, and checked mode against C++ under
//! ThreadSanitizer. The twins are then run on the emulator too. All must give the same bits.

mod cases;
mod table;
mod timing;
mod twins;

use std::{process::ExitCode, thread};

use clap::Parser;
use vertex_runtime::{lanes::InstructionSet, prelude::*};

use crate::{
    table::Column,
    timing::Measurement,
    twins::{THREAD_SANITIZER, Twins},
};

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Time plain-loop codelets beside their C++ twins, which $CXX or else clang++ builds. The dev profile times Rust alone
#[derive(Parser)]
struct Options {
    /// Part of a codelet's name, in any case
    filter: Option<String>,
    /// portable, avx2 or avx512, for Rust and C++ alike [default: all that this host has]
    #[arg(long, value_name = "SET")]
    instruction_set: Option<InstructionSet>,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Fallible<()> {
    let filter = options.filter.as_deref().unwrap_or_default();
    let mut cases = cases::all();
    cases.retain(|case| case.instance().name().to_lowercase().contains(&filter.to_lowercase()));
    if cases.is_empty() {
        println!("No codelet has `{filter}` in its name.");
        return Ok(());
    }
    let names: Vec<String> = cases.iter().map(|case| case.instance().name()).collect();
    let instruction_set = options.instruction_set.unwrap_or_default();
    println!("Instruction set: {instruction_set}");

    let emulate = |cases: &[Binding], mode| -> Result<Vec<Measurement>, String> {
        let settings = Settings { mode, instruction_set, ..Settings::default() };
        cases.iter().map(|case| timing::measure(case, settings).map_err(|error| error.to_string())).collect()
    };
    let reference = emulate(&cases, Mode::Checked)?;
    let column = |heading, measurements: &[Measurement]| match measurements
        .iter()
        .zip(&reference)
        .position(|(one, other)| one.contents != other.contents)
    {
        Some(at) => Err(format!("{} gives other results in {heading} than in checked mode", names[at])),
        None => Ok(Column::times(heading, measurements.iter().map(|measurement| measurement.seconds))),
    };
    let (checked, fast) = (column("checked", &reference)?, column("fast", &emulate(&cases, Mode::Fast)?)?);
    if cfg!(debug_assertions) {
        table::print(&names, &[&fast, &checked]);
        return Ok(());
    }

    let (plain, sanitized) = thread::scope(|scope| {
        let sanitized = scope.spawn(|| Twins::build(&cases, options.instruction_set, THREAD_SANITIZER));
        (Twins::build(&cases, options.instruction_set, &[]), sanitized.join().expect("building does not panic"))
    });
    let (plain, sanitized) = (column("C++", &plain?.measure()?)?, column("TSan", &sanitized?.measure()?)?);
    let (fast_speed, checked_speed) = (fast.speed_against(&plain), checked.speed_against(&sanitized));
    table::print(&names, &[&plain, &fast, &fast_speed, &sanitized, &checked, &checked_speed]);

    println!("\nThe twins themselves, as `--cpp` runs them:");
    let loaded = twins::load(&cases)?;
    let fast = column("fast", &emulate(&loaded, Mode::Fast)?)?;
    let checked = column("checked", &emulate(&loaded, Mode::Checked)?)?;
    let (fast_speed, checked_speed) = (fast.speed_against(&plain), checked.speed_against(&sanitized));
    table::print(&names, &[&plain, &fast, &fast_speed, &sanitized, &checked, &checked_speed]);
    Ok(())
}
