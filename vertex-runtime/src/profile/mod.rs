//! Shows where a graph's memory and cycles go: as text, as JSON, or as one HTML page.

mod amounts;
mod charts;
mod page;
mod text;

use std::{cmp::Reverse, collections::BTreeSet};

use serde::Serialize;

use crate::graph::{Record, Step, TileMemory, VariableGroup};

/// What every cycle count here is, and is not.
const ESTIMATES: &str = "Cycles are estimates, from the vertices' own formulas and an exchange of 4 bytes a cycle. \
                         Synchronisation, copies within a tile and host transfers are not counted.";

/// A [`Record`], ready to be shown. `Display` gives a summary in text.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Profile<'a> {
    /// The estimate for all the runs so far, unless a vertex that ran declares none.
    estimated_cycles: Option<u64>,
    #[serde(flatten)]
    record: &'a Record,
}

impl<'a> Profile<'a> {
    /// The profile of an [engine's](crate::graph::Engine::record) record, or of a
    /// [refused graph's](crate::graph::CompileError::record).
    pub fn new(record: &'a Record) -> Self {
        let mut ran = record.steps.iter().filter(|step| step.runs > 0);
        Self { estimated_cycles: ran.try_fold(0_u64, |sum, step| Some(sum.saturating_add(all_cycles(step)?))), record }
    }

    /// The whole record, and `estimated_cycles`, as one JSON object. What is unknown is `null`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }

    /// One page that needs no other file, and runs no script.
    pub fn to_html(&self) -> String {
        page::Page::new(*self).to_string()
    }

    fn tiles_in_use(&self) -> usize {
        self.record.tiles.iter().filter(|tile| tile.total() > 0).count()
    }

    fn memory(&self) -> usize {
        self.record.tiles.iter().map(|tile| tile.total()).sum()
    }

    /// The first of the tiles that hold most.
    fn fullest(&self) -> (usize, TileMemory) {
        self.record.tiles.iter().copied().enumerate().min_by_key(|(_, tile)| Reverse(tile.total())).unwrap_or_default()
    }

    fn vertices(&self) -> usize {
        self.record.steps.iter().map(Step::vertices).sum()
    }

    /// A sentence that names the vertices for which hardware would run assembly, if there are any.
    fn assembly_note(&self) -> Option<String> {
        let names = BTreeSet::from_iter(self.record.steps.iter().flat_map(|step| &step.assembly).map(String::as_str));
        let names = Vec::from_iter(names).join(", ");
        (!names.is_empty()).then(|| {
            format!("Hardware would run assembly in place of these bodies, and may round differently: {names}.")
        })
    }

    /// The `most` steps that cost most, in the program's order. A step of unknown cost counts as the dearest.
    fn main_steps(&self, most: usize) -> Vec<&'a Step> {
        let mut steps: Vec<_> = self.record.steps.iter().enumerate().collect();
        steps.sort_by_cached_key(|(_, step)| Reverse((all_cycles(step).unwrap_or(u64::MAX), step.vertices())));
        steps.truncate(most);
        steps.sort_by_key(|&(position, _)| position);
        steps.into_iter().map(|(_, step)| step).collect()
    }
}

/// The name of `group`, with the number of its variables if there are several.
fn group_name(group: &VariableGroup) -> String {
    match group.count {
        1 => group.name.clone(),
        count => format!("{} ({} of that name)", group.name, amounts::count(count)),
    }
}

/// The estimate for all of the runs of `step`.
fn all_cycles(step: &Step) -> Option<u64> {
    Some(step.cycles()?.saturating_mul(step.runs))
}

/// The part of the whole chip's time in `step` that tiles spend computing, and not waiting for the slowest.
fn balance(step: &Step, tiles: usize) -> Option<f64> {
    let slowest = step.compute_cycles().filter(|&cycles| cycles > 0)?;
    let busy: f64 = step.tiles.iter().filter_map(|load| load.cycles).map(|cycles| cycles as f64).sum();
    Some(busy / (slowest as f64 * tiles as f64))
}
