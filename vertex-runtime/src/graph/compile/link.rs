//! Makes each step ready to run, once its blocks have addresses.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use rayon::prelude::*;

use super::{
    VariableStorage,
    blocks::{BlockRange, Blocks, Move, Multicast, pair_up},
    copies::Routes,
    exchange::plan_exchange,
    lower::LoweredStep,
};
use crate::{
    binding::{
        Launch,
        link::{Addresses, check_constraints, link},
    },
    descriptor::VertexKind,
    graph::{
        Step, StepKind, TileLoad, Traffic,
        interval::IntervalSet,
        run::{Action, Chip, Compute, Exchange, TileWork, VertexLaunch},
        vertices::{Vertex, VertexSet},
    },
    memory::Memory,
    target::WORKERS,
};

/// Gives what each of `steps` does, and its entry in the record. The vertices' state is written to `chip`.
pub(super) fn link_steps(
    steps: Vec<LoweredStep>,
    sets: &[VertexSet],
    blocks: &Blocks,
    storage: &VariableStorage,
    chip: &mut Chip,
) -> (Vec<Action>, Vec<Step>) {
    let memories = Vec::from_iter(chip.memories_mut().map(Mutex::new));
    let linker = Linker { sets, blocks, storage, memories };
    let (actions, steps): (Vec<_>, _) = steps.into_par_iter().map(|step| linker.link(step)).unzip();
    drop(linker);
    chip.make_outboxes(actions.iter().flat_map(Action::exchanges).flat_map(Exchange::outbox_sizes));
    (actions, steps)
}

struct Linker<'a> {
    sets: &'a [VertexSet],
    blocks: &'a Blocks,
    storage: &'a VariableStorage,
    /// The memory of each tile. Steps are linked on several threads, and each writes only its own vertices' blocks.
    memories: Vec<Mutex<&'a mut Memory>>,
}

impl Linker<'_> {
    fn link(&self, step: LoweredStep) -> (Action, Step) {
        match step {
            LoweredStep::Execute { set, routes } => self.execute(set, *routes),
            LoweredStep::Copy { name, source, destination } => {
                let (mut from, mut to, mut moves) = Default::default();
                self.storage.find(&source, &mut from);
                self.storage.find(&destination, &mut to);
                pair_up(&from, &to, &mut moves);
                let (exchange, traffic) = self.exchange(&moves, &[], IntervalSet::new(source).overlaps(&destination));
                (Action::Copy(exchange), Step { traffic, ..Step::new(name, StepKind::Copy) })
            }
            LoweredStep::Host { name, kind, intervals, link } => {
                (Action::Host(kind, self.storage.view(intervals), link), Step::new(name, kind))
            }
        }
    }

    fn exchange(&self, moves: &[Move], multicasts: &[Multicast<BlockRange>], overlaps: bool) -> (Exchange, Traffic) {
        let locate = |ranges: &[BlockRange]| ranges.iter().map(|&range| self.blocks.tile_range(range)).collect();
        let moves = moves.iter().map(|ends| ends.map(|range| self.blocks.tile_range(range)));
        let multicasts = multicasts
            .iter()
            .map(|it| Multicast { sources: locate(&it.sources), destinations: locate(&it.destinations) });
        plan_exchange(moves.collect(), multicasts, overlaps)
    }

    fn execute(&self, index: usize, mut routes: Routes) -> (Action, Step) {
        let set = &self.sets[index];
        let mut order: Vec<usize> = (0..set.list.len()).collect();
        order.sort_by_key(|&vertex| set.list[vertex].tile);
        // What an earlier owner of the memory left in a transient variable must not pass for the vertex's own.
        let overwritten = set.edges.iter().zip(&routes.ranges).filter(|&(edge, range)| {
            range.bytes > 0 && self.blocks.is_transient_variable(range.block) && set.is_overwritten(edge)
        });
        routes.blank.extend(overwritten.map(|(_, &range)| range));
        routes.blank.sort_by_key(|&range| self.blocks.tile_of(range));
        let blank = Vec::from_iter(routes.blank.iter().map(|&range| self.blocks.tile_range(range)));
        let mut blank = &blank[..];
        let mut addresses = Addresses { state: 0, tables: Vec::new(), pieces: Vec::new() };
        let by_tile = order.chunk_by(|&a, &b| set.list[a].tile == set.list[b].tile);
        let count = by_tile.clone().count();
        let (mut works, mut tiles) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for own in by_tile {
            let tile = set.list[own[0]].tile;
            let launches = own.iter().map(|&vertex| VertexLaunch {
                launch: self.launch(set, &routes, vertex, &mut addresses),
                number: set.list[vertex].number,
                traced: routes.traced[vertex],
            });
            let own_blank;
            (own_blank, blank) = blank.split_at(blank.partition_point(|range| range.tile == tile));
            works.push((tile, TileWork::new(launches.collect(), own_blank.into())));
            let cycles = tile_cycles(own.iter().map(|&vertex| &set.list[vertex]));
            tiles.push(TileLoad { tile: tile as usize, vertices: own.len(), cycles });
        }

        let unestimated = distinct_names(set.list.iter().filter(|vertex| vertex.cycles.is_none()));
        let assembly = distinct_names(set.list.iter().filter(|vertex| vertex.instance.descriptor().assembly));
        let (before, inward) = self.exchange(&routes.before, &routes.multicasts, false);
        let (after, outward) = self.exchange(&routes.after, &[], false);
        let step = Step {
            tiles,
            traffic: inward + outward,
            copies: routes.copies,
            unestimated,
            assembly,
            ..Step::new(set.name.clone(), StepKind::Execute)
        };
        (Action::Execute { set: index, before, compute: Compute::new(works), after }, step)
    }

    /// Writes the state and host values of one vertex. `addresses` is reused between calls to save allocations.
    fn launch(&self, set: &VertexSet, routes: &Routes, index: usize, addresses: &mut Addresses) -> Launch {
        let vertex = &set.list[index];
        let (descriptor, edges) = (vertex.instance.descriptor(), &set.edges[vertex.edges()]);
        let memory = &mut **self.memories[vertex.tile as usize].lock().unwrap_or_else(PoisonError::into_inner);
        let mut own = self.blocks.list[routes.states[index] as usize..].iter().map(|block| block.address);
        addresses.state = own.next().unwrap_or_default();
        addresses.tables.clear();
        let tables = descriptor.fields.iter().map(|field| field.form.is_nested().then(|| own.next()).flatten());
        addresses.tables.extend(tables.map(Option::unwrap_or_default));
        addresses.pieces.resize_with(descriptor.fields.len(), Vec::new);
        addresses.pieces.iter_mut().for_each(Vec::clear);
        for (edge, &range) in edges.iter().zip(&routes.ranges[vertex.edges()]) {
            let (field, values) = (&descriptor.fields[usize::from(edge.field)], set.values_of(edge));
            if !field.form.is_inline() {
                let piece = self.blocks.addresses(range, field.data());
                if !values.is_empty() {
                    memory.write(memory.offsets(piece.clone()).start, values);
                }
                addresses.pieces[usize::from(edge.field)].push(piece);
            }
        }
        debug_assert_eq!(check_constraints(descriptor, &addresses.pieces, memory.target()), []);
        let inline = |field| set.values_of(&edges[edges.partition_point(|edge| usize::from(edge.field) < field)]);
        link(vertex.instance, addresses, inline, vertex.cycles, memory)
    }
}

/// The names of the instantiations of `vertices`, in order. Each name is made once, however many vertices have it.
fn distinct_names<'a>(vertices: impl Iterator<Item = &'a Vertex>) -> Vec<String> {
    let mut instances = Vec::from_iter(vertices.map(|vertex| vertex.instance));
    instances.sort_unstable_by_key(|&instance| std::ptr::from_ref(instance));
    instances.dedup_by_key(|instance| std::ptr::from_ref(*instance));
    BTreeSet::from_iter(instances.iter().map(|instance| instance.name())).into_iter().collect()
}

/// The estimate of a tile's cycles.
///
/// Each plain vertex goes to the worker that is free first, and a worker has one tile cycle in six. Any other vertex
/// has the tile to itself.
fn tile_cycles<'a>(vertices: impl Iterator<Item = &'a Vertex>) -> Option<u64> {
    let (mut workers, mut whole) = ([0_u64; WORKERS], 0_u64);
    for vertex in vertices {
        let clock = if vertex.instance.kind() == VertexKind::Vertex { workers.iter_mut().min()? } else { &mut whole };
        *clock = clock.saturating_add(vertex.cycles?);
    }
    Some(whole.saturating_add(workers.into_iter().max()?.saturating_mul(WORKERS as u64)))
}
