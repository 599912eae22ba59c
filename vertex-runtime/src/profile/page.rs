//! What the HTML template is given. The template escapes every name.

use askama::Template;

use super::{
    Profile, all_cycles, amounts,
    charts::{self, Balance, MapCell},
};
use crate::{
    graph::{Record, Step, TileMemory},
    tile::Mode,
};

/// The most rows in a table, and the most charts of balance. The JSON has everything.
const MOST_ROWS: usize = 100;
const MOST_VARIABLES: usize = 12;
const MOST_CHARTS: usize = 12;

#[derive(Template)]
#[template(path = "profile.html", whitespace = "minimize")]
pub(super) struct Page<'a> {
    profile: Profile<'a>,
    record: &'a Record,
    fullest_tile: usize,
    fullest_bytes: usize,
    map: Vec<MapCell>,
    /// The skylines of all memory, of all but the temporaries, and of the variables alone.
    layers: [String; 3],
    steps: Vec<&'a Step>,
    /// The most cycles of any step, over all its runs.
    longest: u64,
    balances: Vec<Balance<'a>>,
}

impl<'a> Page<'a> {
    pub fn new(profile: Profile<'a>) -> Self {
        let (record, (fullest_tile, memory)) = (profile.record, profile.fullest());
        let layers: [fn(&TileMemory) -> usize; 3] =
            [|tile| tile.total(), |tile| tile.variables + tile.vertices, |tile| tile.variables];
        let layers = layers.map(|bytes| {
            charts::skyline(&Vec::from_iter(record.tiles.iter().map(|tile| bytes(tile) as u64)), memory.total() as u64)
        });
        let computing = profile.main_steps(MOST_CHARTS).into_iter().filter(|step| step.compute_cycles() != Some(0));
        Self {
            profile,
            record,
            fullest_tile,
            fullest_bytes: memory.total(),
            map: charts::memory_map(&record.tiles, memory.total(), record.target.tile_bytes()),
            layers,
            steps: profile.main_steps(MOST_ROWS),
            longest: record.steps.iter().filter_map(all_cycles).fold(1, u64::max),
            balances: computing.map(|step| Balance::new(step, record.tiles.len())).collect(),
        }
    }

    /// The widths of the bars of a step's compute and exchange, over all its runs.
    fn bars(&self, step: &Step) -> Option<[String; 2]> {
        let width = |cycles: u64| amounts::percent(Some(cycles as f64 * step.runs as f64 / self.longest as f64));
        Some([step.compute_cycles()?, step.traffic.exchange_cycles].map(width))
    }

    fn balance(&self, step: &Step) -> String {
        amounts::percent(super::balance(step, self.record.tiles.len()))
    }

    fn has_copies(&self) -> bool {
        self.steps.iter().any(|step| !step.copies.is_empty())
    }

    fn fullness(&self) -> String {
        amounts::percent(Some(self.fullest_bytes as f64 / self.record.target.tile_bytes() as f64))
    }
}
