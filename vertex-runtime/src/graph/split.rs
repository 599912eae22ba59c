//! Divides a tensor among tiles as Poplar's linear mapping does.

use std::ops::Range;

/// The least share of a tensor that Poplar's linear mapping gives a tile, in bytes.
///
/// Each tile that has a share also needs vertex state and exchange code for it, which would outweigh a smaller one.
pub const MIN_BYTES_PER_TILE: usize = 128;

/// Cuts `0..len` into at most `max_parts` consecutive ranges, none of them empty.
///
/// Every range starts at a multiple of `grain`, and their numbers of grains differ by one at most. There are as few as
/// will keep the longest as short as it can be. Each has enough grains for `min_len` items, unless there is only one,
/// but the last grain may be incomplete. An argument of 0 other than `len` counts as 1.
///
/// ```
/// use vertex_runtime::graph::split_evenly;
///
/// assert_eq!(Vec::from_iter(split_evenly(100, 2, 32, 1472)), [0..32, 32..66, 66..100]);
/// ```
pub fn split_evenly(len: usize, grain: usize, min_len: usize, max_parts: usize) -> impl Iterator<Item = Range<usize>> {
    let grain = grain.max(1);
    let grains = len.div_ceil(grain);
    let most_parts = (grains / min_len.div_ceil(grain).max(1)).min(max_parts).max(1);
    let parts = grains.div_ceil(grains.div_ceil(most_parts).max(1));
    // The product of two counts needs twice their width.
    let start = move |part: usize| (part as u128 * grains as u128 / parts as u128 * grain as u128).min(len as u128);
    (0..parts).map(move |part| start(part) as usize..start(part + 1) as usize)
}
