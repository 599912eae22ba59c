//! Gives every block an address, or says why its tile cannot hold it.

use std::{cmp::Reverse, collections::BTreeMap};

use super::blocks::{Block, Blocks, Owner};
use crate::{
    binding::place::{Packing, room},
    graph::{Graph, ProblemKind, TileMemory, problem::Subject},
    memory::{Allocator, Request},
};

/// Blocks smaller than a few of the host's cache lines gain nothing from starting on one.
const ROOMY_BYTES: u32 = 256;
/// How many items the message for a full tile names.
const LARGEST: usize = 5;

/// The compute set during which a block is needed, or `None` for always.
fn lifetime(block: &Block) -> Option<u32> {
    if let Owner::Temporary(set) = block.owner { Some(set) } else { None }
}

/// Places the blocks, and gives the memory that each tile needs whether or not it has so much.
pub(super) fn place(blocks: &mut Blocks, graph: &mut Graph) -> Vec<TileMemory> {
    let mut on_tile = vec![Vec::new(); graph.target.tiles()];
    (0..).zip(&blocks.list).for_each(|(index, block)| on_tile[block.tile as usize].push(index));
    let (mut tiles, mut full) = (Vec::with_capacity(on_tile.len()), Vec::new());
    for (tile, own) in on_tile.iter_mut().enumerate() {
        own.sort_by_cached_key(|&index| {
            let block = &blocks.list[index as usize];
            let is_small = block.bytes < ROOMY_BYTES;
            (lifetime(block), !block.interleaved, !blocks.is_constrained(index), Reverse(block.align), is_small)
        });
        let life = |&index: &u32| lifetime(&blocks.list[index as usize]);
        let groups: Vec<&[u32]> = own.chunk_by(|a, b| life(a) == life(b)).collect();
        let (memory, peak) = measure(blocks, &groups);
        let fits = memory.total() <= graph.target.tile_bytes()
            && [Packing::CacheAligned, Packing::Tight]
                .into_iter()
                .any(|packing| pack(blocks, &groups, packing).is_some());
        if !fits {
            let live = own.iter().map(|&index| &blocks.list[index as usize]);
            let live = live.filter(|block| lifetime(block).is_none_or(|set| Some(set) == peak));
            full.push((tile, memory.total(), largest(live)));
        }
        tiles.push(memory);
    }
    // Tiles with the same largest item are one problem, which describes the fullest.
    full.sort_by_key(|&(_, needed, _)| Reverse(needed));
    for (tile, needed, items) in full {
        let message = explain(graph, tile, needed, &items);
        graph.problems.add(
            ProblemKind::Memory,
            Subject::LargestItem(items.first().map(|(owner, _)| format!("{owner:?}"))),
            || message,
        );
    }
    tiles
}

/// The memory of a tile, and the compute set that needs the most temporaries there.
fn measure(blocks: &Blocks, groups: &[&[u32]]) -> (TileMemory, Option<u32>) {
    let (mut memory, mut peak) = (TileMemory::default(), None);
    for group in groups {
        let mut temporaries = 0;
        for block in group.iter().map(|&index| &blocks.list[index as usize]) {
            *match block.owner {
                Owner::Variable(_) => &mut memory.variables,
                Owner::Vertex(_) => &mut memory.vertices,
                Owner::Temporary(_) => &mut temporaries,
            } += block.footprint() as usize;
        }
        if temporaries > memory.temporaries {
            (memory.temporaries, peak) = (temporaries, lifetime(&blocks.list[group[0] as usize]));
        }
    }
    (memory, peak)
}

/// Places one tile's blocks. Each group of temporaries is freed before the next is placed.
fn pack(blocks: &mut Blocks, groups: &[&[u32]], packing: Packing) -> Option<()> {
    let target = blocks.target;
    groups.iter().copied().flatten().for_each(|&index| blocks.list[index as usize].address = 0);
    let (mut allocator, mut taken, mut lasting_end) = (Allocator::new(target), Vec::new(), 0);
    for group in groups {
        let interleaved = group.iter().map(|&index| &blocks.list[index as usize]).filter(|block| block.interleaved);
        let interleaved_bytes: u32 = interleaved.map(|block| block.footprint().next_multiple_of(block.align)).sum();
        // Packed tightly, interleaved data goes at the top, and leaves the rest of memory in one piece.
        let top = if packing == Packing::Tight { target.memory().end.saturating_sub(interleaved_bytes) } else { 0 };
        let mut onward = [lasting_end, top];
        for &index in *group {
            let block = &blocks.list[index as usize];
            let (avoid, within) = room(target, block.interleaved, block.bytes as usize, blocks.rivals(index));
            let request = Request { bytes: block.footprint(), align: block.align, phase: 0, within, avoid: &avoid };
            let packing = if block.bytes < ROOMY_BYTES { Packing::Tight } else { packing };
            // A constrained block takes the lowest gap that suits, or a chain of them would march through memory.
            let from = if blocks.is_constrained(index) { &mut 0 } else { &mut onward[usize::from(block.interleaved)] };
            let addresses = packing.allocate(&mut allocator, request, *from)?;
            *from = addresses.end;
            if lifetime(block).is_some() {
                taken.push(addresses.clone());
            } else {
                lasting_end = onward[0];
            }
            blocks.list[index as usize].address = addresses.start;
        }
        taken.drain(..).for_each(|addresses| allocator.release(addresses));
    }
    Some(())
}

/// The owners that have most of `live`, with their bytes.
fn largest<'a>(live: impl Iterator<Item = &'a Block>) -> Vec<(Owner, usize)> {
    let mut by_owner = BTreeMap::<Owner, usize>::new();
    live.for_each(|block| *by_owner.entry(block.owner).or_default() += block.footprint() as usize);
    let mut items = Vec::from_iter(by_owner);
    items.sort_by_key(|&(_, bytes)| Reverse(bytes));
    items.truncate(LARGEST);
    items
}

fn explain(graph: &Graph, tile: usize, needed: usize, items: &[(Owner, usize)]) -> String {
    let largest = items.iter().map(|&(owner, bytes)| match owner {
        Owner::Variable(index) => format!("`{}` {bytes}", graph.variables[index as usize].name),
        Owner::Vertex(set) => format!("the vertices of `{}` {bytes}", graph.sets[set as usize].name),
        Owner::Temporary(set) => format!("the temporaries of `{}` {bytes}", graph.sets[set as usize].name),
    });
    let (largest, has) = (largest.collect::<Vec<_>>().join(", "), graph.target.tile_bytes());
    let trouble = match needed.saturating_sub(has) {
        0 => format!(
            "which its {has} cannot hold with the declared alignments and constraints, and {} of interleaved memory",
            graph.target.interleaved().len()
        ),
        excess => format!("{excess} more than its {has}"),
    };
    format!("tile {tile} needs {needed} bytes, {trouble}; the largest items are {largest}")
}
