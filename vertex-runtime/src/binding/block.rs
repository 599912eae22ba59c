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
    /// At an address with a chosen alignment, to take a body down each path that depends on it.
    Offset(Offset),
}

/// A class of addresses, in units of a block's declared alignment: so many units past a multiple of the next power of
/// two. An offset of 1 has the declared alignment and never twice that, and an offset of 4 has just four times it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offset(pub u32);

impl Offset {
    pub const LEAST_ALIGNED: Self = Self(1);

    /// The modulus and the remainder of the addresses, in bytes.
    pub fn residue(self, align: u32) -> (u32, u32) {
        ((self.0 + 1).next_power_of_two() * align, self.0 * align)
    }
}

/// The offsets of a field's even rows and of its odd ones. A field without rows has the first.
pub(crate) type Offsets = [Offset; 2];

/// The steps of a program during which a block is needed, from `first` to `last` inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lifetime {
    pub first: u32,
    pub last: u32,
}

/// How many bytes of `blocks` are live as the steps go by: each step at which that may change, with the new total.
pub(crate) fn live_bytes(blocks: impl Iterator<Item = (Lifetime, u32)>) -> Vec<(u32, usize)> {
    let changes = blocks.flat_map(|(life, bytes)| [(life.first, i64::from(bytes)), (life.last + 1, -i64::from(bytes))]);
    let (mut changes, mut total) = (Vec::from_iter(changes), 0);
    changes.sort_unstable_by_key(|&(step, _)| step);
    let totals = changes.chunk_by(|a, b| a.0 == b.0).map(|together| {
        total += together.iter().map(|&(_, change)| change).sum::<i64>();
        (together[0].0, total as usize)
    });
    totals.collect()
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
    /// When it is needed, or `None` for always. Blocks that are never needed together may overlap.
    pub lifetime: Option<Lifetime>,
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
