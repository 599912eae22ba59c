//! Gives every block an address, tile by tile.

use std::cmp::Reverse;

use super::blocks::{Blocks, OwnedBlock, Owner};
use crate::{
    binding::{
        block::{Block, BlockConstraint, Packing},
        place::{Unplaceable, place},
    },
    graph::TileMemory,
    memory::Allocator,
};

/// Blocks smaller than a few of the host's cache lines gain nothing from starting on one.
const CACHE_ALIGNED_BYTES: u32 = 256;

/// A tile whose blocks have no placement.
pub(super) struct FailedTile {
    pub tile: u32,
    /// `None` if they need more bytes than it has.
    pub cause: Option<Unplaceable>,
    /// The blocks that it holds when it is fullest.
    pub live: Vec<u32>,
}

/// Places the blocks. It gives the memory that each tile needs, whether or not it has so much, and those that failed.
pub(super) fn place_tiles(blocks: &mut Blocks) -> (Vec<TileMemory>, Vec<FailedTile>) {
    let mut on_tile = vec![Vec::new(); blocks.target.tiles()];
    (0..).zip(&blocks.list).for_each(|(index, block)| on_tile[block.tile as usize].push(index));
    let (mut tiles, mut failed) = (Vec::with_capacity(on_tile.len()), Vec::new());
    let mut positions = vec![0; blocks.list.len()];
    for (tile, mut own) in (0..).zip(on_tile) {
        own.sort_by_cached_key(|&index| {
            let block = &blocks.list[index as usize];
            (block.lifetime(), !block.interleaved, Reverse(block.align), block.bytes < CACHE_ALIGNED_BYTES)
        });
        own.iter().enumerate().for_each(|(position, &index)| positions[index as usize] = position);
        let (memory, peak) = measure(&blocks.list, &own);
        let fits = memory.total() <= blocks.target.tile_bytes();
        if let Err(cause) = if fits { place_tile(blocks, tile, &own, &positions).map_err(Some) } else { Err(None) } {
            own.retain(|&index| blocks.list[index as usize].lifetime().is_none_or(|set| Some(set) == peak));
            failed.push(FailedTile { tile, cause, live: own });
        }
        tiles.push(memory);
    }
    (tiles, failed)
}

/// The memory of the blocks `own`, which are in order of lifetime, and the compute set that has the most temporaries.
fn measure(list: &[OwnedBlock], own: &[u32]) -> (TileMemory, Option<u32>) {
    let (mut memory, mut peak) = (TileMemory::default(), None);
    for group in own.chunk_by(|&a, &b| list[a as usize].lifetime() == list[b as usize].lifetime()) {
        let mut temporaries = 0;
        for block in group.iter().map(|&index| &list[index as usize]) {
            *match block.owner {
                Owner::Variable(_) => &mut memory.variables,
                Owner::Vertex(_) => &mut memory.vertices,
                Owner::Temporary(_) => &mut temporaries,
            } += block.footprint() as usize;
        }
        if temporaries > memory.temporaries {
            (memory.temporaries, peak) = (temporaries, list[group[0] as usize].lifetime());
        }
    }
    (memory, peak)
}

/// Places the blocks `own` of one tile. `positions` says where each of them is in that list.
fn place_tile(blocks: &mut Blocks, tile: u32, own: &[u32], positions: &[usize]) -> Result<(), Unplaceable> {
    let requests = own.iter().map(|&index| &blocks.list[index as usize]).map(|block| Block {
        bytes: block.footprint(),
        align: block.align,
        interleaved: block.interleaved,
        packing: if block.bytes < CACHE_ALIGNED_BYTES { Packing::Tight } else { Packing::CacheAligned },
        pinned: None,
        lifetime: block.lifetime(),
        follows: true,
    });
    let mut requests: Vec<Block> = requests.collect();
    // The placer blames the last constraint of a contradiction, so those that a copy can lift go last.
    let declared = &mut blocks.constraints[tile as usize];
    declared.sort_by_key(|constraint| constraint.sides.iter().any(|side| side.copy_cost.is_some()));
    let constraints = Vec::from_iter(declared.iter().map(|constraint| BlockConstraint {
        separation: constraint.declared.separation,
        sides: constraint.sides.each_ref().map(|side| side.blocks.iter().map(|&it| positions[it as usize]).collect()),
    }));
    // A constrained block takes the lowest gap that suits, or each link of a chain would move on to a new element.
    constraints.iter().flat_map(|it| it.sides.iter().flatten()).for_each(|&block| requests[block].follows = false);
    let placed = place(blocks.target, &Allocator::new(blocks.target), &requests, &constraints)?;
    own.iter().zip(placed.ranges).for_each(|(&index, range)| blocks.list[index as usize].address = range.start);
    Ok(())
}
