//! A rough model of cycles, for the vertices that have no estimate from their authors.
//!
//! A worker issues one instruction in every six cycles of its tile. An instruction loads, stores or computes with 64
//! bits. Each vertex counts the instructions that its body needs for so many bits, and nothing overlaps.

use vertex_runtime::prelude::*;

/// The instructions in which a worker starts, reads its vertex state and exits.
pub(crate) const LAUNCH: usize = 20;
/// The instructions that start a loop, and that combine its lanes if it has a result.
pub(crate) const LOOP: usize = 6;

/// How many times 64 bits are needed to hold `len` elements.
pub(crate) const fn vectors<T>(len: usize) -> usize {
    (len * size_of::<T>()).div_ceil(8)
}

/// The cycles of a tile whose workers share `items` evenly, each of which takes `instructions`.
pub(crate) const fn shared(items: usize, instructions: usize) -> usize {
    WORKERS * (LAUNCH + items.div_ceil(WORKERS) * instructions)
}
