//! The geometry of the page's charts.

use crate::graph::{Step, TileMemory};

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
        |bytes: usize| if bytes > room { SHADES + 1 } else { (bytes * SHADES).div_ceil(fullest.clamp(1, room)) };
    tiles.iter().enumerate().map(|(tile, &memory)| MapCell { tile, memory, shade: shade(memory.total()) }).collect()
}

/// An SVG path of a bar for each tile, one unit wide, in a box 100 high in which `top` is the top.
pub(super) fn skyline(heights: &[u64], top: u64) -> String {
    let mut tile = 0;
    let steps = heights.chunk_by(|a, b| a == b).map(|level| {
        tile += level.len();
        format!("V{:.1}H{tile}", 100.0 - 100.0 * level[0] as f64 / top.max(1) as f64)
    });
    format!("M0 100{}V100Z", steps.collect::<String>())
}

/// How one compute set's work is spread over the tiles.
pub(super) struct Balance<'a> {
    pub step: &'a Step,
    /// What is counted: cycles, or vertices if those are unknown.
    pub unit: &'static str,
    pub most: u64,
    pub path: String,
}

impl<'a> Balance<'a> {
    pub fn new(step: &'a Step, tiles: usize) -> Self {
        let (is_known, mut loads) = (step.compute_cycles().is_some(), vec![0; tiles]);
        for load in &step.tiles {
            loads[load.tile] = load.cycles.filter(|_| is_known).unwrap_or(load.vertices as u64);
        }
        let most = loads.iter().copied().fold(0, u64::max);
        Self { step, unit: if is_known { "cycles" } else { "vertices" }, most, path: skyline(&loads, most) }
    }
}
