//! What the HTML template is given. The template escapes every name.

use askama::Template;

use super::{
    Profile, amounts,
    charts::{self, Balance, MapCell, Timeline},
    rows::{StepRow, dearest},
};
use crate::{
    graph::{Record, TileMemory},
    tile::Mode,
};

/// The most rows in a table, and the most charts of balance. The JSON has everything.
const MOST_ROWS: usize = 100;
const MOST_VARIABLES: usize = 12;
const MOST_ITEMS: usize = 8;
const MOST_CHARTS: usize = 12;
/// The most steps that a timeline has room to name under the pointer.
const MOST_LABELS: usize = 1000;

#[derive(Template)]
#[template(path = "profile.html", whitespace = "minimize")]
pub(super) struct Page<'a> {
    profile: Profile<'a>,
    record: &'a Record,
    map: Vec<MapCell>,
    /// The skylines of all memory, of all but the temporaries, and of the variables alone.
    layers: [String; 3],
    live: Timeline,
    cycles: Option<Timeline>,
    rows: Vec<&'a StepRow<'a>>,
    /// How many rows there is no room for.
    left_out: usize,
    /// The most cycles of any row, over all its runs.
    longest: u64,
    balances: Vec<Balance<'a>>,
}

impl<'a> Page<'a> {
    pub fn new(profile: Profile<'a>, rows: &'a [StepRow<'a>]) -> Self {
        let (record, peak) = (profile.record, profile.peak_bytes());
        let layers: [fn(&TileMemory) -> usize; 3] =
            [|tile| tile.total(), |tile| tile.variables + tile.vertices, |tile| tile.variables];
        let layers = layers.map(|bytes| {
            charts::skyline(&Vec::from_iter(record.tiles.iter().map(|tile| bytes(tile) as u64)), peak as u64)
        });
        let computing = dearest(rows, MOST_CHARTS).into_iter().filter(|row| row.compute_cycles() != Some(0));
        Self {
            profile,
            record,
            map: charts::memory_map(&record.tiles, peak, profile.room()),
            layers,
            live: Timeline::of_memory(record),
            cycles: Timeline::of_cycles(record),
            rows: dearest(rows, MOST_ROWS),
            left_out: rows.len().saturating_sub(MOST_ROWS),
            longest: rows.iter().filter_map(StepRow::all_cycles).fold(1, u64::max),
            balances: computing.map(|row| Balance::new(row, record.tiles.len())).collect(),
        }
    }

    /// The widths of the bars of a row's compute and exchange, over all its runs.
    fn bars(&self, row: &StepRow<'_>) -> Option<[String; 2]> {
        let width = |cycles: u64| amounts::percent(Some(cycles as f64 * row.first().runs as f64 / self.longest as f64));
        Some([row.compute_cycles()?, row.traffic().exchange_cycles].map(width))
    }

    fn balance(&self, row: &StepRow<'_>) -> String {
        amounts::percent(row.balance(self.record.tiles.len()))
    }

    fn has_copies(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.steps).any(|step| !step.copies.is_empty())
    }

    /// How much of the fullest tile its data and its reserve take.
    fn fullness(&self) -> String {
        let taken = self.profile.peak_bytes() + self.record.reserve;
        amounts::percent(Some(taken as f64 / self.record.target.tile_bytes() as f64))
    }
}
