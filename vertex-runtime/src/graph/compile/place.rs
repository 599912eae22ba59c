//! Gives every block an address, tile by tile.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{blocks::Blocks, measure::Occupancy};
use crate::{
    binding::{
        block::{Block, BlockConstraint, Packing},
        place::{Unplaceable, place},
    },
    memory::Allocator,
};

/// Blocks smaller than a few of the host's cache lines gain nothing from starting on one.
const CACHE_ALIGNED_BYTES: u32 = 256;

/// A tile whose blocks have no placement.
pub(super) struct FailedTile {
    pub tile: u32,
    /// `None` if they need more bytes than it has.
    pub cause: Option<Unplaceable>,
}

/// Places the blocks above the first `reserve` bytes of each tile, and gives the tiles on which that failed.
pub(super) fn place_tiles(blocks: &mut Blocks, tiles: &[Occupancy], reserve: usize) -> Vec<FailedTile> {
    // The placer blames the last constraint of a contradiction, so those that a copy can lift go last.
    for declared in &mut blocks.constraints {
        declared.sort_by_key(|constraint| constraint.sides.iter().any(|side| side.copy_cost.is_some()));
    }
    let (mut allocator, bottom) = (Allocator::new(blocks.target), blocks.target.memory().start);
    allocator.claim(bottom..bottom + reserve as u32);
    let placements = tiles.par_iter().enumerate().map(|(tile, occupancy)| {
        let fits = occupancy.memory.total() <= allocator.free_bytes();
        if fits { place_tile(blocks, tile, &occupancy.blocks, &allocator).map_err(Some) } else { Err(None) }
    });
    let mut failed = Vec::new();
    for (tile, placement) in (0..).zip(placements.collect::<Vec<_>>()) {
        match placement {
            Ok(addresses) => addresses.into_iter().for_each(|(at, address)| blocks.list[at as usize].address = address),
            Err(cause) => failed.push(FailedTile { tile, cause }),
        }
    }
    failed
}

/// Gives each of the blocks `own`, which are those of `tile`, with its address.
fn place_tile(blocks: &Blocks, tile: usize, own: &[u32], free: &Allocator) -> Result<Vec<(u32, u32)>, Unplaceable> {
    let request = |&index: &u32| {
        let (block, lifetime) = (&blocks.list[index as usize], blocks.lifetime(index));
        let request = Block {
            bytes: block.footprint(),
            align: block.align,
            interleaved: block.interleaved,
            packing: if block.bytes < CACHE_ALIGNED_BYTES { Packing::Tight } else { Packing::CacheAligned },
            pinned: None,
            lifetime,
            // A block that outlives a step takes the lowest gap that suits, to leave the rest in one piece.
            follows: lifetime.is_none_or(|life| life.first == life.last),
        };
        (index, request)
    };
    let mut requests = Vec::from_iter(own.iter().map(request));
    requests.sort_by_key(|(_, block)| {
        let life = block.lifetime.map(|life| (life.first, Reverse(life.last)));
        (life, !block.interleaved, Reverse(block.align), block.packing == Packing::Tight)
    });
    let (own, mut requests): (Vec<u32>, Vec<Block>) = requests.into_iter().unzip();
    let declared = &blocks.constraints[tile];
    let positions: FxHashMap<u32, usize> = own.iter().copied().zip(0..).take_while(|_| !declared.is_empty()).collect();
    let constraints = Vec::from_iter(declared.iter().map(|constraint| BlockConstraint {
        separation: constraint.declared.separation,
        sides: constraint.sides.each_ref().map(|side| side.blocks.iter().map(|block| positions[block]).collect()),
    }));
    // A constrained block takes the lowest gap that suits, or each link of a chain would move on to a new element.
    constraints.iter().flat_map(|it| it.sides.iter().flatten()).for_each(|&block| requests[block].follows = false);
    let placed = place(blocks.target, free, &requests, &constraints)?;
    Ok(own.into_iter().zip(placed.ranges).map(|(index, range)| (index, range.start)).collect())
}
