//! How much of each tile's memory is live in each step, and what that is.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{
    blocks::{Blocks, Owner},
    lower::LoweredStep,
};
use crate::{
    binding::block::live_bytes,
    graph::{Graph, LiveItem, MemoryUse, Peak, Step, TileMemory, names::group_by_pattern},
};

/// The memory of one tile over time.
pub(super) struct Occupancy {
    /// Its blocks.
    pub blocks: Vec<u32>,
    /// What it holds in the step that needs most.
    pub memory: TileMemory,
    /// The first such step, unless nothing on the tile has a lifetime.
    peak_step: Option<u32>,
    /// Each step at which the bytes of the blocks with a lifetime change, and their new total.
    levels: Vec<(u32, usize)>,
}

/// The occupancy of every tile.
pub(super) fn measure(blocks: &Blocks) -> Vec<Occupancy> {
    blocks.by_tile().into_par_iter().map(|own| Occupancy::new(blocks, own)).collect()
}

impl Occupancy {
    fn new(blocks: &Blocks, own: Vec<u32>) -> Self {
        let (mut memory, mut passing) = (TileMemory::default(), Vec::new());
        for &index in &own {
            let block = &blocks.list[index as usize];
            match (blocks.lifetime(index), block.owner) {
                (Some(life), _) => passing.push((life, block.footprint())),
                (None, Owner::Variable(_)) => memory.variables += block.footprint() as usize,
                (None, _) => memory.vertices += block.footprint() as usize,
            }
        }
        let levels = live_bytes(passing.into_iter());
        let peak = levels.iter().copied().min_by_key(|&(_, bytes)| Reverse(bytes));
        memory.temporaries = peak.map_or(0, |(_, bytes)| bytes);
        Self { blocks: own, memory, peak_step: peak.map(|(step, _)| step), levels }
    }

    /// Adds this tile, which is one of the chip's, to the live memory of each step.
    pub fn add_to(&self, steps: &mut [Step]) {
        if self.blocks.is_empty() {
            return;
        }
        let (lasting, mut passing) = (self.memory.variables + self.memory.vertices, 0);
        let mut levels = self.levels.iter().peekable();
        for (position, step) in (0..).zip(steps) {
            if let Some(&(_, bytes)) = levels.next_if(|&&(first, _)| first == position) {
                passing = bytes;
            }
            step.live_bytes += lasting + passing;
            step.most_live_on_a_tile = step.most_live_on_a_tile.max(lasting + passing);
        }
    }

    /// What this tile, which is number `tile`, holds when it is fullest.
    pub fn peak(&self, tile: usize, graph: &Graph, blocks: &Blocks, steps: &[LoweredStep]) -> Peak {
        let step_name = |step: u32| steps[step as usize].name(graph);
        let live = self.blocks.iter().filter_map(|&index| {
            let (block, life) = (&blocks.list[index as usize], blocks.lifetime(index));
            let (usage, name) = match block.owner {
                Owner::Variable(variable) => (
                    if life.is_some() { MemoryUse::TransientVariables } else { MemoryUse::Variables },
                    graph.variables[variable as usize].name.as_str(),
                ),
                Owner::Vertex(step) => (MemoryUse::Vertices, step_name(step)),
                Owner::Temporary(step) => (MemoryUse::Temporaries, step_name(step)),
            };
            let is_live = life.zip(self.peak_step).is_none_or(|(life, step)| (life.first..=life.last).contains(&step));
            is_live.then_some((usage, name, block.footprint() as usize))
        });
        let mut live = Vec::from_iter(live);
        live.sort_unstable();
        // A step may have thousands of blocks on the tile, so those of one name are summed before any is parsed.
        let named = live.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let named = Vec::from_iter(named.map(|same| (same[0].0, same[0].1, same)));
        let items = named.chunk_by(|a, b| a.0 == b.0).flat_map(|of_one_use| {
            group_by_pattern(of_one_use, |&&(_, name, _)| name).into_iter().map(|(name, members)| {
                let sizes = members.iter().flat_map(|member| member.2).map(|&(_, _, bytes)| bytes);
                LiveItem { usage: members[0].0, name, bytes: sizes.clone().sum(), blocks: sizes.count() }
            })
        });
        let mut items = Vec::from_iter(items);
        items.sort_by_key(|item| Reverse(item.bytes));
        Peak { tile, step: self.peak_step.map(|step| step_name(step).to_owned()), items }
    }
}
