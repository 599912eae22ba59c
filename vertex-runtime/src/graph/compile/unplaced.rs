//! Says why tiles cannot hold what is on them.

use std::cmp::Reverse;

use super::{
    blocks::{Blocks, VertexConstraint},
    liveness::lifetimes,
    lower::Lowered,
    measure::{Occupancy, measure},
    place::FailedTile,
};
use crate::{
    binding::{MistakeKind, place::Unplaceable},
    graph::{Graph, MemoryUse, Peak, ProblemKind, problem::Subject},
    text::counted,
};

/// How many items the message for a full tile names.
const LARGEST: usize = 5;

/// Adds the problems of the tiles that `failed`.
pub(super) fn report(
    graph: &mut Graph,
    blocks: &Blocks,
    lowered: &Lowered,
    tiles: &[Occupancy],
    mut failed: Vec<FailedTile>,
) {
    if failed.is_empty() {
        return;
    }
    let shared =
        measure(&Blocks { lifetimes: lifetimes(graph, lowered, vec![true; graph.variables.len()]), ..blocks.clone() });
    // Tiles with the same largest item are one problem, which describes the fullest.
    failed.sort_by_key(|failure| Reverse(tiles[failure.tile as usize].memory.total()));
    for FailedTile { tile, cause } in failed {
        let tile = tile as usize;
        if let Some(Unplaceable::Contradictions(positions)) = cause {
            positions.iter().for_each(|&at| report_contradiction(graph, &blocks.constraints[tile][at]));
        } else {
            let peak = tiles[tile].peak(tile, graph, blocks, &lowered.steps);
            let message = explain_full(graph, &peak, tiles[tile].memory.total(), shared[tile].memory.total());
            let subject = Subject::LargestItem(peak.items.into_iter().next().map(|item| (item.usage, item.name)));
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

/// The tile needs `needed` bytes, and would need `least` if every variable were marked transient.
fn explain_full(graph: &Graph, peak: &Peak, needed: usize, least: usize) -> String {
    let (largest, others) = peak.items.split_at(peak.items.len().min(LARGEST));
    let mut named = Vec::from_iter(largest.iter().map(|item| match item.usage {
        MemoryUse::Variables | MemoryUse::TransientVariables if item.blocks > 1 => {
            format!("{item} {} ({} of that name)", item.bytes, item.blocks)
        }
        _ => format!("{item} {}", item.bytes),
    }));
    if !others.is_empty() {
        let bytes: usize = others.iter().map(|item| item.bytes).sum();
        named.push(format!("and {bytes} in {}", counted(others.len(), "other item")));
    }
    let has = graph.room();
    let room = match graph.reserve {
        0 => format!("its {has}"),
        reserve => format!("the {has} that its reserve of {reserve} leaves"),
    };
    let trouble = match needed.saturating_sub(has) {
        0 => format!(
            "which {room} cannot hold with the declared alignments and constraints, and {} of interleaved memory",
            graph.target.interleaved().len()
        ),
        excess => format!("{excess} more than {room}"),
    };
    let has_transients = peak.items.iter().any(|item| item.usage == MemoryUse::TransientVariables);
    let when = peak.step.as_ref().filter(|_| has_transients).map_or(String::new(), |step| format!(" in `{step}`"));
    let remedy = if least <= has && has < needed {
        format!("; it would need {least} if the variables that the program writes were marked transient")
    } else {
        String::new()
    };
    format!(
        "tile {} needs {needed} bytes{when}, {trouble}; the largest items are {}{remedy}",
        peak.tile,
        named.join(", ")
    )
}
