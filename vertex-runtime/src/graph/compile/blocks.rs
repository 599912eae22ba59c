//! The blocks of tile memory that a graph needs, before and after they have addresses.

use std::{collections::HashMap, ops::Range};

use crate::{
    binding::place::region,
    descriptor::{Placement, Separation},
    graph::run::TileRange,
    target::{Target, WORD},
};

/// What a block is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Variable(u32),
    /// The state, tables or host values of a vertex of this compute set.
    Vertex(u32),
    /// A copy of an edge, or scratch, that lasts only while this compute set runs.
    Temporary(u32),
}

#[derive(Debug)]
pub(super) struct Block {
    pub tile: u32,
    pub owner: Owner,
    pub bytes: u32,
    pub align: u32,
    pub interleaved: bool,
    /// 0 until it is placed.
    pub address: u32,
}

impl Block {
    /// The bytes that it takes: whole words, so that no two blocks share one.
    pub fn footprint(&self) -> u32 {
        self.bytes.next_multiple_of(WORD)
    }

    /// Empty until it is placed.
    pub fn addresses(&self) -> Range<u32> {
        if self.address == 0 { 0..0 } else { self.address..self.address + self.bytes }
    }
}

/// Consecutive bytes of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BlockRange {
    pub block: u32,
    pub offset: u32,
    pub bytes: u32,
}

/// A source and a destination of the same size.
pub(super) type Move = [BlockRange; 2];

/// Adds the moves that take the bytes of `from`, in order, to those of `to`.
pub(super) fn pair_up(from: &[BlockRange], to: &[BlockRange], moves: &mut Vec<Move>) {
    let mut sources = from.iter().copied();
    let mut source = BlockRange::default();
    for &(mut destination) in to {
        while destination.bytes > 0 {
            if source.bytes == 0 {
                let Some(next) = sources.next() else { return };
                source = next;
            }
            let bytes = source.bytes.min(destination.bytes);
            moves.push([&mut source, &mut destination].map(|range| {
                (range.offset, range.bytes) = (range.offset + bytes, range.bytes - bytes);
                BlockRange { block: range.block, offset: range.offset - bytes, bytes }
            }));
        }
    }
}

#[derive(Debug)]
pub(super) struct Blocks {
    pub target: Target,
    pub list: Vec<Block>,
    /// The two sides of every constraint, one after the other.
    sides: Vec<Vec<u32>>,
    /// For each block under a constraint, the sides that it must keep from.
    rivals: HashMap<u32, Vec<(Separation, usize)>>,
}

impl Blocks {
    pub fn new(target: Target) -> Self {
        Self { target, list: Vec::new(), sides: Vec::new(), rivals: HashMap::new() }
    }

    /// Adds a block, and gives all of it.
    pub fn add(&mut self, tile: u32, owner: Owner, bytes: u32) -> BlockRange {
        self.list.push(Block { tile, owner, bytes, align: WORD, interleaved: false, address: 0 });
        BlockRange { block: self.list.len() as u32 - 1, offset: 0, bytes }
    }

    pub fn tile_of(&self, range: BlockRange) -> u32 {
        self.list[range.block as usize].tile
    }

    /// Makes the block of `range` suit a field that is declared with `placement`.
    pub fn demand(&mut self, range: BlockRange, placement: &Placement) {
        let block = &mut self.list[range.block as usize];
        block.align = block.align.max(placement.align as u32);
        block.interleaved |= placement.interleaved;
    }

    pub fn keep_apart(&mut self, separation: Separation, sides: [Vec<u32>; 2]) {
        let first = self.sides.len();
        for (mut blocks, other) in sides.into_iter().zip([first + 1, first]) {
            blocks.sort_unstable();
            blocks.dedup();
            blocks.iter().for_each(|&block| self.rivals.entry(block).or_default().push((separation, other)));
            self.sides.push(blocks);
        }
    }

    pub fn is_constrained(&self, block: u32) -> bool {
        self.rivals.contains_key(&block)
    }

    /// The addresses that `block` must keep from.
    pub fn rivals(&self, block: u32) -> impl Iterator<Item = (Separation, impl Iterator<Item = Range<u32>>)> {
        self.rivals.get(&block).into_iter().flatten().map(|&(separation, side)| {
            (separation, self.sides[side].iter().map(|&rival| self.list[rival as usize].addresses()))
        })
    }

    /// The addresses of `range`, for a field that is declared with `placement`. An empty range is in no block.
    pub fn addresses(&self, range: BlockRange, placement: &Placement) -> Range<u32> {
        let start = match range.bytes {
            0 => region(self.target, placement.interleaved).start.next_multiple_of(placement.align as u32),
            _ => self.list[range.block as usize].address + range.offset,
        };
        start..start + range.bytes
    }

    /// Where `range` is in its tile's memory, once its block is placed.
    pub fn tile_range(&self, range: BlockRange) -> TileRange {
        let block = &self.list[range.block as usize];
        TileRange {
            tile: block.tile,
            offset: block.address - self.target.memory().start + range.offset,
            bytes: range.bytes,
        }
    }

    /// For each tile, the offset at which its last block ends.
    pub fn tile_ends(&self) -> Vec<usize> {
        let mut ends = vec![0; self.target.tiles()];
        for block in &self.list {
            let end = &mut ends[block.tile as usize];
            *end = (*end).max((block.address - self.target.memory().start + block.footprint()) as usize);
        }
        ends
    }
}
