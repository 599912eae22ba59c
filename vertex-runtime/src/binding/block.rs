//! What the placer is asked to place.

use std::ops::Range;

use crate::{descriptor::Separation, target::Target};

/// How closely a block is packed. If a tile cannot hold its blocks as they ask, all are packed tightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    /// On the host's cache lines, where it runs fastest.
    CacheAligned,
    /// With no more than the declared alignment.
    Tight,
    /// With the declared alignment and never twice that, to expose a body that assumes more.
    LeastAligned,
}

/// Consecutive bytes that need an address on a tile, or that have one which others must keep from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub bytes: u32,
    pub align: u32,
    pub interleaved: bool,
    pub packing: Packing,
    /// The address that it already has.
    pub pinned: Option<u32>,
    /// The step during which it is needed, or `None` for always. Blocks of different steps may overlap.
    pub lifetime: Option<u32>,
    /// Whether the search for its address starts where the block before it ended. A long series of blocks then does not
    /// rescan the gaps between them.
    pub follows: bool,
}

/// A constraint on blocks: none on one side shares a memory element, or a region, with any on the other.
#[derive(Debug)]
pub(crate) struct BlockConstraint {
    pub separation: Separation,
    /// Positions in the list of blocks. None of those blocks is empty.
    pub sides: [Vec<usize>; 2],
}

/// The addresses that data may have before any constraint is considered.
pub(crate) fn allowed_addresses(target: Target, interleaved: bool) -> Range<u32> {
    if interleaved { target.interleaved() } else { target.memory() }
}
