//! Prints one report of each kind of finding: `cargo run --example mistakes`.

mod faulty;
mod gallery;

use std::io::{self, IsTerminal, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = io::stdout().lock();
    for finding in gallery::findings()? {
        if out.is_terminal() { writeln!(out, "{finding:#}\n") } else { writeln!(out, "{finding}\n") }?;
    }
    Ok(())
}
