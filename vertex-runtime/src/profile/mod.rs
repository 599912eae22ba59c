//! Shows where a graph's memory and cycles go: as text, as JSON, or as one HTML page.

mod amounts;
mod charts;
mod page;
mod rows;
mod text;

use std::collections::BTreeSet;

use serde::Serialize;

use crate::graph::{LiveItem, MemoryUse, Record, Step};

/// What every cycle count here is, and is not.
const ESTIMATES: &str = "Cycles are estimates, from the vertices' own formulas and an exchange of 4 bytes a cycle. \
                         Synchronisation, copies within a tile and host transfers are not counted.";

/// A [`Record`], ready to be shown. `Display` gives a summary in text.
///
/// ```
/// use vertex_runtime::{graph::{Graph, Program}, prelude::*, profile::Profile};
///
/// let mut graph = Graph::default();
/// let x = graph.variable::<f32>("x", [2]);
/// graph.map(&x, 0);
/// let engine = graph.compile(Program::default(), Mode::Checked)?;
/// let profile = Profile::new(engine.record());
/// println!("{profile}");
/// assert!(profile.to_html().contains("<html"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Profile<'a> {
    /// The estimate for all the runs so far, unless there are none or a vertex that ran declares no estimate.
    estimated_cycles: Option<u64>,
    #[serde(flatten)]
    record: &'a Record,
}

impl<'a> Profile<'a> {
    /// The profile of an [engine's](crate::graph::Engine::record) record, or of a
    /// [refused graph's](crate::graph::CompileError::record).
    pub fn new(record: &'a Record) -> Self {
        let mut ran = record.steps.iter().filter(|step| step.runs > 0);
        let cycles =
            ran.try_fold(0_u64, |sum, step| Some(sum.saturating_add(step.cycles()?.saturating_mul(step.runs))));
        Self { estimated_cycles: cycles.filter(|_| record.runs > 0), record }
    }

    /// The whole record, and `estimated_cycles`, as one JSON object. What is unknown is `null`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }

    /// One page that needs no other file, and runs no script.
    pub fn to_html(&self) -> String {
        page::Page::new(*self, &rows::step_rows(&self.record.steps)).to_string()
    }

    fn tiles_in_use(&self) -> usize {
        self.record.tiles.iter().filter(|tile| tile.total() > 0).count()
    }

    /// The most that is live on the whole chip at one time. A refused graph has no steps, so its tiles' peaks are
    /// added.
    fn memory(&self) -> usize {
        let live = self.record.steps.iter().map(|step| step.live_bytes).max();
        live.unwrap_or_else(|| self.record.tiles.iter().map(|tile| tile.total()).sum())
    }

    /// What the fullest tile holds at its peak.
    fn peak_bytes(&self) -> usize {
        self.record.tiles[self.record.peak.tile].total()
    }

    /// What a tile has for data.
    fn room(&self) -> usize {
        self.record.target.tile_bytes() - self.record.reserve
    }

    fn cycles(&self) -> String {
        if self.record.runs == 0 { "not run yet".to_owned() } else { amounts::cycles(self.estimated_cycles) }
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
}

/// `name`, with the number of things that have it if there are several.
fn counted_name(name: &str, count: usize) -> String {
    match count {
        1 => name.to_owned(),
        count => format!("{name} ({} of that name)", amounts::count(count)),
    }
}

/// The name of `item`, and what it is.
fn describe_item(item: &LiveItem) -> (String, &'static str) {
    match item.usage {
        MemoryUse::Variables => (counted_name(&item.name, item.blocks), "variable"),
        MemoryUse::TransientVariables => (counted_name(&item.name, item.blocks), "transient"),
        MemoryUse::Vertices => (item.name.clone(), "vertex state"),
        MemoryUse::Temporaries => (item.name.clone(), "temporaries"),
    }
}
