//! Makes each step ready to run, once its blocks have addresses.

use std::collections::BTreeSet;

use super::{
    VariableStorage,
    blocks::{Blocks, Move},
    lower::LoweredStep,
    route::Routes,
};
use crate::{
    binding::{
        Launch,
        link::{Addresses, check_constraints, link},
    },
    descriptor::VertexKind,
    graph::{
        Graph, Step, StepKind, TileLoad, Traffic,
        run::{Action, Chip, Compute, Exchange, TileWork},
        vertices::{Vertex, VertexSet},
    },
    target::WORKERS,
};

pub(super) struct Linker<'a> {
    pub graph: &'a mut Graph,
    pub blocks: &'a Blocks,
    pub storage: &'a VariableStorage,
    pub chip: &'a mut Chip,
}

impl Linker<'_> {
    pub fn link(&mut self, step: LoweredStep) -> (Action, Step) {
        match step {
            LoweredStep::Execute { set, routes } => {
                let set = std::mem::take(&mut self.graph.sets[set]);
                self.execute(set, *routes)
            }
            LoweredStep::Copy { name, moves, overlaps } => {
                let (exchange, traffic) = self.exchange(&moves, overlaps);
                (Action::Copy(exchange), Step { traffic, ..Step::new(name, StepKind::Copy) })
            }
            LoweredStep::Host { name, kind, intervals, link } => {
                (Action::Host(kind, self.storage.view(intervals), link), Step::new(name, kind))
            }
        }
    }

    fn exchange(&mut self, moves: &[Move], overlaps: bool) -> (Exchange, Traffic) {
        let moves = moves.iter().map(|ends| ends.map(|range| self.blocks.tile_range(range)));
        Exchange::new(moves.collect(), overlaps, self.chip)
    }

    fn execute(&mut self, set: VertexSet, mut routes: Routes) -> (Action, Step) {
        let mut order: Vec<usize> = (0..set.list.len()).collect();
        order.sort_by_key(|&vertex| set.list[vertex].tile);
        routes.blank.sort_by_key(|&range| self.blocks.tile_of(range));
        let mut blank = routes.blank.iter().map(|&range| self.blocks.tile_range(range)).peekable();
        let mut addresses = Addresses { state: 0, tables: Vec::new(), pieces: Vec::new() };
        let (mut works, mut tiles) = (Vec::new(), Vec::new());
        for own in order.chunk_by(|&a, &b| set.list[a].tile == set.list[b].tile) {
            let tile = set.list[own[0]].tile;
            let launches = own.iter().map(|&vertex| self.launch(&set, &routes, vertex, &mut addresses)).collect();
            let traced = own.iter().map(|&vertex| (set.list[vertex].number, routes.traced[vertex]));
            let blank = std::iter::from_fn(|| blank.next_if(|range| range.tile == tile));
            works.push((tile, TileWork::new(launches, traced, blank.collect())));
            let cycles = tile_cycles(own.iter().map(|&vertex| &set.list[vertex]));
            tiles.push(TileLoad { tile: tile as usize, vertices: own.len(), cycles });
        }

        let unestimated = distinct_names(set.list.iter().filter(|vertex| vertex.cycles.is_none()));
        let assembly = distinct_names(set.list.iter().filter(|vertex| vertex.instance.descriptor().assembly));
        let [(before, inward), (after, outward)] =
            [&routes.before, &routes.after].map(|moves| self.exchange(moves, false));
        let step = Step {
            tiles,
            traffic: inward + outward,
            copies: routes.copies,
            unestimated,
            assembly,
            ..Step::new(set.name, StepKind::Execute)
        };
        (Action::Execute { before, compute: Compute::new(works), after }, step)
    }

    /// Writes the state and host values of one vertex. `addresses` is reused between calls to save allocations.
    fn launch(&mut self, set: &VertexSet, routes: &Routes, index: usize, addresses: &mut Addresses) -> Launch {
        let vertex = &set.list[index];
        let (descriptor, edges) = (vertex.instance.descriptor(), &set.edges[vertex.edges()]);
        let memory = self.chip.memory_mut(vertex.tile);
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
