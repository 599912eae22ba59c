//! Finds the tiles for work that follows a tensor's elements, and gives tiles to elements that have none.

use std::{collections::BTreeMap, ops::Range};

use vertex_runtime::{
    graph::{Graph, MIN_BYTES_PER_TILE, Tensor, split_evenly},
    prelude::*,
};

use super::plan::{Axis, Block, Cost, Plan};

/// Items in which work is divided. So many of any reference vertex's are a multiple of its edges' alignment.
pub(super) const GRAIN: usize = 4;

/// For each tile that has work, the ranges of items that it takes.
pub(super) type Shares = BTreeMap<usize, Vec<Range<usize>>>;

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
    let affordable = graph.room() / 8 / bytes.max(1) / GRAIN * GRAIN;
    split_evenly(len, GRAIN, wanted.min(affordable), graph.target().tiles()).enumerate()
}

/// The items of `tensor`, of `width` elements each, by the tile that has them, to the nearest grain.
/// If any is on no tile, they are spread evenly.
pub(super) fn follow<T: Element>(graph: &Graph, tensor: &Tensor<T>, width: usize) -> Shares {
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

/// Shares of `len` elements, which [follow] `leader` if there is one, and are otherwise even.
///
/// They are even too if the leader would crowd a tile or is in crumbs, as a broadcast or a transposed view may be.
pub(super) fn shares<T: Element>(graph: &Graph, len: usize, leader: Option<&Tensor<T>>) -> Shares {
    let most = (4 * len.div_ceil(graph.target().tiles())).max(1024);
    let is_fair = |regions: &Vec<Range<usize>>| {
        let elements: usize = regions.iter().map(Range::len).sum();
        elements <= most && (regions.len() == 1 || elements > GRAIN * regions.len())
    };
    let followed = leader.map(|leader| follow(graph, leader, 1)).filter(|shares| shares.values().all(is_fair));
    let even = || even_shares::<T>(graph, len).map(|(tile, elements)| (tile, vec![elements])).collect();
    followed.unwrap_or_else(even)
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

/// The [planner's](Plan) even division of `len` elements among the tiles, for work that touches each of them once.
pub(super) fn even_shares<T>(graph: &Graph, len: usize) -> impl Iterator<Item = (usize, Range<usize>)> + use<T> {
    let axes = [Axis { len, grain: MIN_BYTES_PER_TILE / size_of::<T>() }];
    // The elements need their memory however they are divided, so that has no say.
    let plan = Plan::new(graph, axes, |[len], _| Cost { cycles: len * size_of::<T>(), bytes: 0 });
    let plan = plan.expect("a block with no bytes fits");
    plan.round(0, graph.target().tiles()).map(|Block { tile, ranges: [elements], .. }| (tile, elements))
}

/// Spreads whatever part of `tensor` is on no tile as thinly as Poplar's minimum allows, since it may be a weight.
pub(super) fn settle_evenly<T: Element>(graph: &mut Graph, tensor: &Tensor<T>) {
    let loose = graph.mapping(tensor).into_iter().filter(|(_, tile)| tile.is_none()).map(|(elements, _)| elements);
    let loose = tensor.regions(&Vec::from_iter(loose));
    let grain = MIN_BYTES_PER_TILE / size_of::<T>();
    let grains = loose.len().div_ceil(grain);
    let tiles = grains.min(graph.target().tiles());
    let start = |tile: usize| loose.len().min(tile * grains / tiles * grain);
    for tile in 0..tiles {
        graph.map(&loose.slice(start(tile)..start(tile + 1)), tile);
    }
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
