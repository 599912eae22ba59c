//! The summary in text.

use std::fmt;

use super::{
    ESTIMATES, Profile,
    amounts::{count, cycles, percent, size},
    counted_name, describe_item,
    rows::{MOST_UNGROUPED, dearest, step_rows},
};
use crate::text::table;

const MOST_VARIABLES: usize = 5;
const MOST_STEPS: usize = MOST_UNGROUPED;
/// A name longer than this pushes its own row out of line, and does not widen the whole table.
const WIDEST_COLUMN: usize = 80;

impl fmt::Display for Profile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (record, peak) = (self.record, &self.record.peak);
        let (target, mode, tiles) = (record.target, record.mode, record.tiles.len());
        writeln!(f, "{target}, {mode} mode: {} of {} tiles in use", count(self.tiles_in_use()), count(tiles))?;
        let [all, most, room, reserve] = [self.memory(), self.peak_bytes(), self.room(), record.reserve].map(size);
        writeln!(f, "memory: {all} in all; tile {} is the fullest, with {most} of {room}", peak.tile)?;
        writeln!(f, "reserve: {reserve} more on each tile, for code and stacks")?;
        if record.problems.is_empty() {
            writeln!(f, "vertices: {}\ncycles: {}", count(self.vertices()), self.cycles())?;
        }

        let variables = record.variable_groups.iter().take(MOST_VARIABLES).map(|variable| {
            let name =
                counted_name(&variable.name, variable.count) + if variable.is_transient { ", transient" } else { "" };
            [name, size(variable.bytes), count(variable.tiles), size(variable.most_on_a_tile)]
        });
        write_table(
            f,
            ["variable", "size", "tiles", "most on a tile"],
            variables.collect(),
            record.variable_groups.len(),
        )?;
        if let Some(step) = &peak.step {
            let items = peak.items.iter().take(MOST_VARIABLES).map(|item| {
                let (name, usage) = describe_item(item);
                [name, usage.to_owned(), size(item.bytes)]
            });
            write_table(
                f,
                [&format!("live on tile {} in {step}", peak.tile), "use", "size"],
                items.collect(),
                peak.items.len(),
            )?;
        }
        let rows = step_rows(&record.steps);
        let steps = dearest(&rows, MOST_STEPS).into_iter().map(|row| {
            let traffic = row.traffic();
            [
                format!("{} {}", row.first().kind, row.title()),
                count(row.first().runs),
                count(row.vertices()),
                cycles(row.compute_cycles()),
                count(traffic.exchange_cycles),
                percent(row.balance(tiles)),
                size(traffic.exchanged_bytes),
                size(traffic.local_bytes),
                size(row.most_live()),
            ]
        });
        let headings =
            ["step", "runs", "vertices", "compute", "exchange", "balance", "exchanged", "copied", "most live"];
        write_table(f, headings, steps.collect(), rows.len())?;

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
    rows.insert(0, headings.map(str::to_owned));
    rows.iter_mut().for_each(|row| row[0] = row[0].replace(char::is_control, "\u{fffd}"));
    let lines = table(&rows, 1, |cell| cell.chars().count().min(WIDEST_COLUMN));
    lines.iter().try_for_each(|line| write!(f, "\n{line}"))?;
    if left_out > 0 { writeln!(f, "\nand {} more", count(left_out)) } else { writeln!(f) }
}
