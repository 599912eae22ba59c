//! The blocks of tile memory that a graph needs, before and after they have addresses.

use std::ops::Range;

use crate::{
    binding::block::{Lifetime, allowed_addresses},
    descriptor::{Constraint, Placement},
    graph::run::TileRange,
    target::{Target, WORD},
};

/// What a block is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Variable(u32),
    /// The state, tables or host values of a vertex of this step.
    Vertex(u32),
    /// A copy of an edge, or scratch, that lasts only while this step runs.
    Temporary(u32),
}

/// A block of one tile's memory, with its owner and its address.
#[derive(Clone, Debug)]
pub(super) struct OwnedBlock {
    pub tile: u32,
    pub owner: Owner,
    pub bytes: u32,
    pub align: u32,
    pub interleaved: bool,
    /// 0 until it is placed.
    pub address: u32,
}

impl OwnedBlock {
    /// The bytes that it takes: whole words, so that no two blocks share one.
    pub fn footprint(&self) -> u32 {
        self.bytes.next_multiple_of(WORD)
    }
}

/// Consecutive bytes of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct BlockRange {
    pub block: u32,
    pub offset: u32,
    pub bytes: u32,
}

/// A source and a destination of the same size.
pub(super) type Move = [BlockRange; 2];

/// Bytes that are gathered from `sources`, in order, and copied whole to each of `destinations`.
pub(super) struct Multicast<R> {
    pub sources: Vec<R>,
    pub destinations: Vec<R>,
}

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

/// What it costs to copy the edges of a field, in order of importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CopyCost {
    /// The copy of an interleaved edge is no freer to move between regions than its variable.
    pub interleaved: bool,
    pub writes: bool,
    pub bytes: u32,
}

/// The data of one of the two fields of a constraint.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub blocks: Vec<u32>,
    /// `None` unless it has an edge in place that could be copied.
    pub copy_cost: Option<CopyCost>,
}

/// A constraint of one vertex, on the blocks that its edges use.
#[derive(Clone, Debug)]
pub(super) struct VertexConstraint {
    pub set: u32,
    /// The position of the vertex in its compute set.
    pub vertex: u32,
    pub declared: &'static Constraint,
    pub sides: [Side; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Blocks {
    pub target: Target,
    pub list: Vec<OwnedBlock>,
    /// For each tile, the constraints on its blocks.
    pub constraints: Vec<Vec<VertexConstraint>>,
    /// For each variable, its lifetime if it is transient.
    pub lifetimes: Vec<Option<Lifetime>>,
}

impl Blocks {
    pub fn new(target: Target) -> Self {
        Self { target, list: Vec::new(), constraints: vec![Vec::new(); target.tiles()], lifetimes: Vec::new() }
    }

    /// When `block` is needed, or `None` for always.
    pub fn lifetime(&self, block: u32) -> Option<Lifetime> {
        match self.list[block as usize].owner {
            Owner::Variable(variable) => self.lifetimes[variable as usize],
            Owner::Vertex(_) => None,
            Owner::Temporary(step) => Some(Lifetime { first: step, last: step }),
        }
    }

    pub fn is_transient_variable(&self, block: u32) -> bool {
        matches!(self.list[block as usize].owner, Owner::Variable(_)) && self.lifetime(block).is_some()
    }

    /// The blocks of each tile.
    pub fn by_tile(&self) -> Vec<Vec<u32>> {
        let mut on_tile = vec![Vec::new(); self.target.tiles()];
        (0..).zip(&self.list).for_each(|(index, block)| on_tile[block.tile as usize].push(index));
        on_tile
    }

    /// Adds a block, and gives all of it.
    pub fn add(&mut self, tile: u32, owner: Owner, bytes: u32) -> BlockRange {
        self.list.push(OwnedBlock { tile, owner, bytes, align: WORD, interleaved: false, address: 0 });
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

    /// The addresses of `range`, for a field that is declared with `placement`. An empty range is in no block.
    pub fn addresses(&self, range: BlockRange, placement: &Placement) -> Range<u32> {
        let start = match range.bytes {
            0 => allowed_addresses(self.target, placement.interleaved).start.next_multiple_of(placement.align as u32),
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
