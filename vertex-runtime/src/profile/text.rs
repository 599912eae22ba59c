//! The summary in text.

use std::fmt;

use super::{
    ESTIMATES, Profile,
    amounts::{count, cycles, percent, size},
    balance, group_name,
};
use crate::text::table;

const MOST_VARIABLES: usize = 5;
const MOST_STEPS: usize = 20;
/// A name longer than this pushes its own row out of line, and does not widen the whole table.
const WIDEST_COLUMN: usize = 60;

impl fmt::Display for Profile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (record, (fullest, memory)) = (self.record, self.fullest());
        let (target, mode, tiles) = (record.target, record.mode, record.tiles.len());
        writeln!(f, "{target}, {mode} mode: {} of {} tiles in use", count(self.tiles_in_use()), count(tiles))?;
        let (all, most, room) = (size(self.memory()), size(memory.total()), size(target.tile_bytes()));
        writeln!(f, "memory: {all} in all; tile {fullest} is the fullest, with {most} of {room}")?;
        if record.problems.is_empty() {
            writeln!(f, "vertices: {}\ncycles: {}", count(self.vertices()), cycles(self.estimated_cycles))?;
        }

        let variables = record.variable_groups.iter().take(MOST_VARIABLES).map(|variable| {
            [group_name(variable), size(variable.bytes), count(variable.tiles), size(variable.most_on_a_tile)]
        });
        write_table(
            f,
            ["variable", "size", "tiles", "most on a tile"],
            variables.collect(),
            record.variable_groups.len(),
        )?;
        let steps = self.main_steps(MOST_STEPS).into_iter().map(|step| {
            [
                format!("{} {}", step.kind, step.name),
                count(step.runs),
                count(step.vertices()),
                cycles(step.compute_cycles()),
                count(step.traffic.exchange_cycles),
                percent(balance(step, tiles)),
                size(step.traffic.exchanged_bytes),
                size(step.traffic.local_bytes),
            ]
        });
        let headings = ["step", "runs", "vertices", "compute", "exchange", "balance", "exchanged", "copied"];
        write_table(f, headings, steps.collect(), record.steps.len())?;

        record.problems.iter().take(MOST_STEPS).try_for_each(|problem| writeln!(f, "\nrefused: {problem}"))?;
        record.findings.iter().try_for_each(|finding| writeln!(f, "\n{finding}"))?;
        self.assembly_note().map_or(Ok(()), |note| write!(f, "\n{note}"))?;
        write!(f, "\n{ESTIMATES}\nfindings: {}", record.findings.len())
    }
}

/// Writes `rows` under `headings`, and says how many of `all` are left out.
fn write_table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    headings: [&str; N],
    mut rows: Vec<[String; N]>,
    all: usize,
) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let left_out = all - rows.len();
    rows.iter_mut().for_each(|row| row[0] = row[0].replace(char::is_control, "\u{fffd}"));
    rows.insert(0, headings.map(str::to_owned));
    let lines = table(&rows, 1, |cell| cell.chars().count().min(WIDEST_COLUMN));
    lines.iter().try_for_each(|line| write!(f, "\n{line}"))?;
    if left_out > 0 { writeln!(f, "\nand {} more", count(left_out)) } else { writeln!(f) }
}
