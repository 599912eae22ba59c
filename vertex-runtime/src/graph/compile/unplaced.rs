//! Says why tiles cannot hold what is on them.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    blocks::{Blocks, Owner, VertexConstraint},
    place::FailedTile,
};
use crate::{
    binding::{MistakeKind, place::Unplaceable},
    graph::{
        Graph, ProblemKind, TileMemory,
        problem::{MemoryUse, Subject},
    },
    text::counted,
};

/// How many items the message for a full tile names.
const LARGEST: usize = 5;

/// All of a tile's memory that has one use.
struct Item {
    name: MemoryUse,
    bytes: usize,
    blocks: usize,
}

/// Adds the problems of the tiles that `failed`. `tiles` is the memory that every tile needs.
pub(super) fn report(graph: &mut Graph, blocks: &Blocks, tiles: &[TileMemory], mut failed: Vec<FailedTile>) {
    // Tiles with the same largest item are one problem, which describes the fullest.
    failed.sort_by_key(|failure| Reverse(tiles[failure.tile as usize].total()));
    for FailedTile { tile, cause, live } in failed {
        if let Some(Unplaceable::Contradictions(positions)) = cause {
            positions.iter().for_each(|&at| report_contradiction(graph, &blocks.constraints[tile as usize][at]));
        } else {
            let items = items(graph, blocks, &live);
            let message = explain_full(graph, tile, tiles[tile as usize].total(), &items);
            let subject = Subject::LargestItem(items.into_iter().next().map(|item| item.name));
            graph.problems.add(ProblemKind::Memory, subject, || message);
        }
    }
}

fn report_contradiction(graph: &mut Graph, constraint: &VertexConstraint) {
    let set = &graph.sets[constraint.set as usize];
    let vertex = &set.list[constraint.vertex as usize];
    let descriptor = vertex.instance.descriptor();
    let subject = Subject::Field {
        set: set.name.clone(),
        family: descriptor.family,
        field: None,
        mistake: Some(MistakeKind::Constraint),
    };
    graph.problems.add(ProblemKind::Binding, subject, || {
        format!(
            "in compute set `{}`, {}: no placement or copy meets `{}`, since other constraints, `interleaved` edges \
             or shared tensors put both in one of the two regions",
            set.name,
            vertex.describe(),
            descriptor.constraint_text(constraint.declared)
        )
    });
}

/// The blocks `live`, gathered by the name of their owner, largest first.
fn items(graph: &Graph, blocks: &Blocks, live: &[u32]) -> Vec<Item> {
    let mut totals = BTreeMap::<MemoryUse, (usize, usize)>::new();
    for block in live.iter().map(|&index| &blocks.list[index as usize]) {
        let name = match block.owner {
            Owner::Variable(index) => MemoryUse::Variables(graph.variables[index as usize].name.clone()),
            Owner::Vertex(set) => MemoryUse::Vertices(graph.sets[set as usize].name.clone()),
            Owner::Temporary(set) => MemoryUse::Temporaries(graph.sets[set as usize].name.clone()),
        };
        let (bytes, count) = totals.entry(name).or_default();
        (*bytes, *count) = (*bytes + block.footprint() as usize, *count + 1);
    }
    let mut items = Vec::from_iter(totals.into_iter().map(|(name, (bytes, blocks))| Item { name, bytes, blocks }));
    items.sort_by_key(|item| Reverse(item.bytes));
    items
}

fn explain_full(graph: &Graph, tile: u32, needed: usize, items: &[Item]) -> String {
    let (largest, others) = items.split_at(items.len().min(LARGEST));
    let mut named = Vec::from_iter(largest.iter().map(|Item { name, bytes, blocks }| match name {
        MemoryUse::Variables(name) if *blocks > 1 => format!("`{name}` {bytes} ({blocks} of that name)"),
        MemoryUse::Variables(name) => format!("`{name}` {bytes}"),
        MemoryUse::Vertices(set) => format!("the vertices of `{set}` {bytes}"),
        MemoryUse::Temporaries(set) => format!("the temporaries of `{set}` {bytes}"),
    }));
    if !others.is_empty() {
        let bytes: usize = others.iter().map(|item| item.bytes).sum();
        named.push(format!("and {bytes} in {}", counted(others.len(), "other item")));
    }
    let has = graph.target.tile_bytes();
    let trouble = match needed.saturating_sub(has) {
        0 => format!(
            "which its {has} cannot hold with the declared alignments and constraints, and {} of interleaved memory",
            graph.target.interleaved().len()
        ),
        excess => format!("{excess} more than its {has}"),
    };
    format!("tile {tile} needs {needed} bytes, {trouble}; the largest items are {}", named.join(", "))
}
