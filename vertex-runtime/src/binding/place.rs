//! The placer, which gives addresses to the blocks of one tile, for a single launch or for a graph.
//!
//! It first chooses [regions](super::regions), and then places blocks by first fit: those that are confined by
//! `interleaved` or by a constraint, and then the others round them. Blocks with a lifetime come last, step by step,
//! each into memory that those before it have given back. If that fails it tries again with tight packing, with the
//! regions balanced, and with room set aside for the confined blocks that have a lifetime.

use std::ops::Range;

use super::{
    block::{Block, BlockConstraint, Lifetime, Packing, allowed_addresses},
    regions::{Colouring, Regions},
};
use crate::{
    descriptor::Separation,
    memory::{Allocator, CACHE_LINE, Request},
    target::Target,
};

/// A placement that meets every constraint on the blocks that were not pinned.
pub(crate) struct Placed {
    /// The addresses that each block takes, which may end with padding.
    pub ranges: Vec<Range<u32>>,
    /// What is free once the blocks that are always needed have their places.
    pub allocator: Allocator,
}

/// Why there is no placement.
#[derive(Debug)]
pub(crate) enum Unplaceable {
    /// The `region` constraints at these positions contradict those before them, or a block's fixed region.
    Contradictions(Vec<usize>),
    NoRoom,
}

/// Places `blocks` in what `allocator` has free. Among blocks that are alike, the earlier is placed first.
pub(crate) fn place(
    target: Target,
    allocator: &Allocator,
    blocks: &[Block],
    constraints: &[BlockConstraint],
) -> Result<Placed, Unplaceable> {
    let colouring = Colouring::new(target, blocks, constraints).map_err(Unplaceable::Contradictions)?;
    let mut rivals = vec![Vec::new(); if constraints.is_empty() { 0 } else { blocks.len() }];
    for (position, constraint) in constraints.iter().enumerate().filter(|(_, it)| it.separation == Separation::Element)
    {
        for (own, other) in constraint.sides.iter().zip([1, 0]) {
            own.iter().for_each(|&block| rivals[block].push((position, other)));
        }
    }
    let with_regions = |regions: Regions| {
        let tile = TileBlocks { target, blocks, constraints, rivals: &rivals, regions };
        let could_reserve = (0..blocks.len()).any(|block| blocks[block].lifetime.is_some() && tile.is_confined(block));
        let strategies = [(false, false), (true, false), (false, true), (true, true)].into_iter();
        strategies.filter(|&(_, reserves)| could_reserve || !reserves).find_map(|(is_tight, reserves)| {
            let pinned = |block: &Block| block.pinned.map_or(0..0, |address| address..address + block.bytes);
            let placed = Placed { ranges: blocks.iter().map(pinned).collect(), allocator: allocator.clone() };
            Attempt { tile: &tile, is_tight, placed, ceiling: target.memory().end }.run(reserves)
        })
    };
    let free = || [target.region_at(target.memory().start), target.interleaved()].map(|it| allocator.free_bytes_in(it));
    with_regions(colouring.lightest()).or_else(|| with_regions(colouring.balanced(free())?)).ok_or(Unplaceable::NoRoom)
}

/// The blocks of a tile, with a region chosen for each that needs one.
struct TileBlocks<'a> {
    target: Target,
    blocks: &'a [Block],
    constraints: &'a [BlockConstraint],
    /// For each block, the `elem` constraints on it, each with the side that it must keep from.
    rivals: &'a [Vec<(usize, usize)>],
    regions: Regions,
}

impl TileBlocks<'_> {
    fn rivals(&self, block: usize) -> &[(usize, usize)] {
        self.rivals.get(block).map_or(&[], Vec::as_slice)
    }

    /// The addresses that `block` must lie within.
    fn bounds(&self, block: usize) -> Range<u32> {
        match self.regions.get(block).copied().flatten() {
            Some(false) => self.target.region_at(self.target.memory().start),
            Some(true) => self.target.interleaved(),
            None => allowed_addresses(self.target, self.blocks[block].interleaved),
        }
    }

    fn is_confined(&self, block: usize) -> bool {
        self.bounds(block) != self.target.memory() || !self.rivals(block).is_empty()
    }

    fn is_upper(&self, block: usize) -> bool {
        self.bounds(block) == self.target.interleaved()
    }
}

/// One try at placing every block.
struct Attempt<'a> {
    tile: &'a TileBlocks<'a>,
    is_tight: bool,
    placed: Placed,
    /// With tight packing, the blocks of the upper region are stacked below this address, which leaves the rest of
    /// memory in one piece.
    ceiling: u32,
}

impl Attempt<'_> {
    /// If it `reserves`, confined blocks with a lifetime are placed before the unconfined lasting ones can fill their
    /// region.
    fn run(mut self, reserves: bool) -> Option<Placed> {
        let tile = self.tile;
        let (mut lasting, mut passing) = ([Vec::new(), Vec::new()], Vec::new());
        for (position, block) in tile.blocks.iter().enumerate().filter(|(_, block)| block.pinned.is_none()) {
            match block.lifetime {
                Some(life) => passing.push((life, position)),
                None => lasting[usize::from(!tile.is_confined(position))].push(position),
            }
        }
        passing.sort_by_key(|&(life, block)| (life.first, !tile.is_confined(block)));
        let [confined, unconfined] = &lasting;
        self.place_each(confined, 0)?;
        self.ceiling = self.stack_base(confined);

        // A block that outlives its first step could stand where a later confined one must go, so it is early too.
        let is_early = |life: Lifetime, block| reserves && (tile.is_confined(block) || life.first < life.last);
        let early = Vec::from_iter(passing.iter().copied().filter(|&(life, block)| is_early(life, block)));
        self.place_in_turn(&early, |_, _| false, 0)?;
        // The blocks of different steps overlap, so each claims only what those below it have not.
        let mut reserved = Vec::from_iter(early.iter().map(|&(_, block)| self.placed.ranges[block].clone()));
        reserved.sort_unstable_by_key(|range| range.start);
        reserved.iter().fold(0, |claimed, range| {
            self.placed.allocator.claim(range.start.max(claimed)..range.end);
            range.end.max(claimed)
        });
        let end = self.place_each(unconfined, 0)?;
        reserved.into_iter().for_each(|range| self.placed.allocator.release(range));
        self.place_in_turn(&passing, is_early, end)?;
        Some(self.placed)
    }

    /// Goes through the steps, taking memory for each of `blocks` when its life starts and giving it back when that
    /// ends. They are in the order of their first steps. The search for an unconfined one starts at `from`.
    fn place_in_turn(
        &mut self,
        blocks: &[(Lifetime, usize)],
        is_placed: impl Fn(Lifetime, usize) -> bool,
        from: u32,
    ) -> Option<()> {
        let mut endings = blocks.to_vec();
        endings.sort_by_key(|(life, _)| life.last);
        let (mut endings, mut new) = (endings.into_iter().peekable(), [Vec::new(), Vec::new()]);
        for starting in blocks.chunk_by(|a, b| a.0.first == b.0.first) {
            while let Some((_, block)) = endings.next_if(|(life, _)| life.last < starting[0].0.first) {
                self.release(block);
            }
            new.iter_mut().for_each(Vec::clear);
            for &(life, block) in starting {
                if is_placed(life, block) {
                    self.placed.allocator.claim(self.placed.ranges[block].clone());
                } else {
                    new[usize::from(!self.tile.is_confined(block))].push(block);
                }
            }
            self.place_each(&new[0], 0)?;
            self.place_each(&new[1], from)?;
        }
        endings.for_each(|(_, block)| self.release(block));
        Some(())
    }

    /// The address from which those of `blocks` that belong in the upper region just reach the ceiling.
    fn stack_base(&self, blocks: &[usize]) -> u32 {
        let upper = blocks.iter().filter(|&&block| self.tile.is_upper(block)).map(|&it| &self.tile.blocks[it]);
        upper.fold(self.ceiling, |base, block| base.saturating_sub(block.bytes.next_multiple_of(block.align)))
    }

    /// Places `blocks` in order, and gives the address after the last. The search for the first starts at `from`.
    fn place_each(&mut self, blocks: &[usize], from: u32) -> Option<u32> {
        let tile = self.tile;
        // One address to search from for the blocks that belong in the upper region, and one for the others.
        let starts = [from, if self.is_tight { self.stack_base(blocks) } else { 0 }];
        let (mut next, mut rivals, mut avoid) = (starts, &[][..], Vec::new());
        for &position in blocks {
            // The rows of a field have the same rivals, and may be many.
            if tile.rivals(position) != rivals {
                rivals = tile.rivals(position);
                avoid = self.elements_of(rivals);
            }
            let (Block { bytes, align, packing, follows, .. }, within) = (tile.blocks[position], tile.bounds(position));
            let (bytes, align, phase) = match if self.is_tight { Packing::Tight } else { packing } {
                Packing::CacheAligned => (bytes.next_multiple_of(CACHE_LINE), align.max(CACHE_LINE), 0),
                Packing::Tight => (bytes, align, 0),
                Packing::Offset(offset) => {
                    let (modulus, remainder) = offset.residue(align);
                    (bytes, modulus, remainder)
                }
            };
            let series = usize::from(tile.is_upper(position));
            let from = if follows { next[series] } else { starts[series] };
            let mut search_from = |from: u32| {
                let within = from.max(within.start)..within.end;
                self.placed.allocator.allocate(&Request { bytes, align, phase, within, avoid: &avoid })
            };
            let address = search_from(from).or_else(|| search_from(0))?;
            self.placed.ranges[position] = address..address + bytes;
            next[series] = address + bytes;
        }
        Some(next[0])
    }

    /// The memory elements that the blocks on these sides of constraints have so far.
    fn elements_of(&self, sides: &[(usize, usize)]) -> Vec<Range<u32>> {
        let blocks = sides.iter().flat_map(|&(constraint, side)| &self.tile.constraints[constraint].sides[side]);
        let placed = blocks.map(|&block| self.placed.ranges[block].clone()).filter(|range| !range.is_empty());
        let mut elements = Vec::from_iter(placed.map(|range| Separation::Element.cover(self.tile.target, range)));
        elements.sort_unstable_by_key(|cover| (cover.start, cover.end));
        elements.dedup();
        elements
    }

    fn release(&mut self, block: usize) {
        self.placed.allocator.release(self.placed.ranges[block].clone());
    }
}
