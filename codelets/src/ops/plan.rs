//! Divides work among tiles, and a tile's work among its workers.

use std::{collections::BTreeMap, ops::Range};

use vertex_runtime::{
    graph::{Graph, MIN_BYTES_PER_TILE, Tensor, split_evenly},
    prelude::*,
};

/// Items in which work is divided. So many of any reference vertex's are a multiple of its edges' alignment.
pub(super) const GRAIN: usize = 4;

/// An even division among the tiles of `len` items, each of which takes `bytes` on its tile.
///
/// An item has `narrowest` bytes in the tensor where it is smallest. As far as memory allows, each tile gets Poplar's
/// minimum of that tensor, and a grain for each worker.
pub(super) fn spread(
    graph: &Graph,
    len: usize,
    bytes: usize,
    narrowest: usize,
) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
    let wanted = MIN_BYTES_PER_TILE.div_ceil(narrowest).max(GRAIN * WORKERS);
    // A share can be nearly twice the minimum, and a quarter of a tile leaves room for copies and tables.
    let affordable = graph.target().tile_bytes() / 8 / bytes.max(1) / GRAIN * GRAIN;
    split_evenly(len, GRAIN, wanted.min(affordable), graph.target().tiles()).enumerate()
}

/// The items of `tensor`, of `width` elements each, by the tile that has them, to the nearest grain.
/// If any is on no tile, they are spread evenly.
pub(super) fn follow<T: Element>(
    graph: &Graph,
    tensor: &Tensor<T>,
    width: usize,
) -> BTreeMap<usize, Vec<Range<usize>>> {
    let (len, bytes, mut done) = (tensor.len() / width, width * size_of::<T>(), 0);
    let mapped = graph.mapping(tensor).into_iter().map(|(elements, tile)| {
        let end = elements.end.div_ceil(width).next_multiple_of(GRAIN).min(len);
        Some((tile?, std::mem::replace(&mut done, end)..end))
    });
    let parts = mapped.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty());
    let mut by_tile = BTreeMap::<_, Vec<_>>::new();
    for (tile, items) in parts.unwrap_or_else(|| spread(graph, len, bytes, bytes).collect()) {
        if !items.is_empty() {
            by_tile.entry(tile).or_default().push(items);
        }
    }
    by_tile
}

/// Cuts `regions` into an even share for each worker that gets any.
pub(super) fn among_workers(regions: &[Range<usize>]) -> Vec<Vec<Range<usize>>> {
    let each = regions.iter().map(Range::len).sum::<usize>().div_ceil(WORKERS).next_multiple_of(GRAIN);
    let (mut shares, mut room) = (Vec::new(), 0);
    for mut region in regions.iter().cloned() {
        while !region.is_empty() {
            if room == 0 {
                shares.push(Vec::new());
                room = each;
            }
            let (taken, worker) = (room.min(region.len()), shares.len() - 1);
            shares[worker].push(region.start..region.start + taken);
            (region.start, room) = (region.start + taken, room - taken);
        }
    }
    shares
}

/// Gives `tensor`, having mapped to `tile` whatever part of it was on none.
pub(super) fn settle<T: Element>(graph: &mut Graph, tensor: Tensor<T>, tile: usize) -> Tensor<T> {
    let flat = tensor.flatten();
    for (elements, _) in graph.mapping(&flat).into_iter().filter(|(_, tile)| tile.is_none()) {
        graph.map(&flat.slice(elements), tile);
    }
    tensor
}

/// The `regions` of `flat`, [settled](settle) on `tile`.
pub(super) fn rows<T: Element>(
    graph: &mut Graph,
    flat: &Tensor<T>,
    regions: &[Range<usize>],
    tile: usize,
) -> Vec<Tensor<T>> {
    regions.iter().map(|region| settle(graph, flat.slice(region.clone()), tile)).collect()
}
