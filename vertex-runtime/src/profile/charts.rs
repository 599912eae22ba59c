//! The geometry of the page's charts.

use super::rows::StepRow;
use crate::graph::{Record, Step, TileMemory};

/// Tiles in each row of the map. It divides the number on every chip.
pub(super) const MAP_COLUMNS: usize = 64;
/// Shades for a tile that holds something and is not too full.
pub(super) const SHADES: usize = 6;

/// One tile in the map of memory.
pub(super) struct MapCell {
    pub tile: usize,
    pub memory: TileMemory,
    /// 0 if it is empty, up to [`SHADES`] for the fullest, and one more if it overflows.
    pub shade: usize,
}

pub(super) fn memory_map(tiles: &[TileMemory], fullest: usize, room: usize) -> Vec<MapCell> {
    let shade =
        |bytes: usize| if bytes > room { SHADES + 1 } else { (bytes * SHADES).div_ceil(fullest.min(room).max(1)) };
    tiles.iter().enumerate().map(|(tile, &memory)| MapCell { tile, memory, shade: shade(memory.total()) }).collect()
}

/// An SVG path of a bar for each tile or step, one unit wide, in a box 100 high in which `top` is the top.
pub(super) fn skyline(heights: &[u64], top: u64) -> String {
    let mut tile = 0;
    let steps = heights.chunk_by(|a, b| a == b).map(|level| {
        tile += level.len();
        format!("V{:.1}H{tile}", 100.0 - 100.0 * level[0] as f64 / top.max(1) as f64)
    });
    format!("M0 100{}V100Z", steps.collect::<String>())
}

/// Two skylines over the steps, of a whole and of a part of it.
pub(super) struct Timeline {
    pub whole: String,
    pub part: String,
    /// The greatest whole.
    pub top: u64,
}

impl Timeline {
    fn new(steps: &[Step], heights: impl Fn(&Step) -> (u64, u64)) -> Self {
        let (wholes, parts): (Vec<_>, Vec<_>) = steps.iter().map(heights).unzip();
        let top = wholes.iter().copied().fold(0, u64::max);
        Self { whole: skyline(&wholes, top), part: skyline(&parts, top), top }
    }

    /// What is live on the fullest tile, and on the mean tile.
    pub fn of_memory(record: &Record) -> Self {
        Self::new(&record.steps, |step| {
            (step.most_live_on_a_tile as u64, (step.live_bytes / record.tiles.len()) as u64)
        })
    }

    /// The cycles of one run of each step, and those in which it computes, if all are known.
    pub fn of_cycles(record: &Record) -> Option<Self> {
        let heights = |step: &Step| step.cycles().zip(step.compute_cycles());
        let is_known = record.steps.iter().all(|step| heights(step).is_some());
        is_known.then(|| Self::new(&record.steps, |step| heights(step).unwrap_or_default()))
    }
}

/// How the work of one row's compute sets is spread over the tiles.
pub(super) struct Balance<'a> {
    pub row: &'a StepRow<'a>,
    /// What is counted: cycles, or vertices if those are unknown.
    pub unit: &'static str,
    /// How many tiles have vertices, and the most that one has of the unit.
    pub busy: usize,
    pub most: u64,
    pub path: String,
}

impl<'a> Balance<'a> {
    pub fn new(row: &'a StepRow<'a>, tiles: usize) -> Self {
        let (is_known, mut loads) = (row.compute_cycles().is_some(), vec![None::<u64>; tiles]);
        for load in row.steps.iter().flat_map(|step| &step.tiles) {
            let sum = loads[load.tile].get_or_insert(0);
            *sum = sum.saturating_add(load.cycles.filter(|_| is_known).unwrap_or(load.vertices as u64));
        }
        let (busy, loads) = (loads.iter().flatten().count(), Vec::from_iter(loads.iter().map(|it| it.unwrap_or(0))));
        let most = loads.iter().copied().fold(0, u64::max);
        Self { row, unit: if is_known { "cycles" } else { "vertices" }, busy, most, path: skyline(&loads, most) }
    }
}
