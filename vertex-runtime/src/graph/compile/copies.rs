//! Makes the temporaries of edges that are not in place, and the moves that fill and empty them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{
    VariableStorage,
    blocks::{BlockRange, Blocks, Move, Multicast, Owner, pair_up},
};
use crate::{
    descriptor::{Descriptor, Role},
    graph::{CopyReason, EdgeCopies, vertices::VertexSet},
};

/// The memory that each edge and vertex of one compute set uses, and the moves before and after it runs.
#[derive(Default)]
pub(super) struct Routes {
    /// The bytes that each edge uses. One that is empty, or in the vertex state, has an empty range.
    pub ranges: Vec<BlockRange>,
    /// For each vertex, the block of its state. Those of its tables follow, in the order of their fields.
    pub states: Vec<u32>,
    /// For each vertex, the fields whose accesses are judged against those of other vertices.
    pub traced: Vec<u64>,
    pub before: Vec<Move>,
    /// The copies for Inputs, each of which may be made on several tiles.
    pub multicasts: Vec<Multicast<BlockRange>>,
    pub after: Vec<Move>,
    /// The temporaries that start each execution unwritten.
    pub blank: Vec<BlockRange>,
    pub copies: Vec<EdgeCopies>,
}

/// Where the variables keep the elements of each edge of one compute set.
pub(super) struct Origins {
    ranges: Vec<BlockRange>,
    /// For each edge, its part of `ranges`. Edges with one listing of intervals have one part.
    edges: Vec<Range<usize>>,
}

impl Origins {
    pub fn new(set: &VertexSet, storage: &VariableStorage) -> Self {
        let (mut ranges, mut known) = (Vec::new(), FxHashMap::default());
        let edges = set.edges.iter().map(|edge| {
            let (intervals, first) = (set.intervals_of(edge), ranges.len());
            let mut find = || {
                storage.find(intervals, &mut ranges);
                first..ranges.len()
            };
            if intervals.len() < 2 { find() } else { known.entry(intervals.as_ptr()).or_insert_with(find).clone() }
        });
        Self { edges: edges.collect(), ranges }
    }

    /// The bytes of the edge at `position` in its set.
    pub fn of(&self, position: usize) -> &[BlockRange] {
        &self.ranges[self.edges[position].clone()]
    }
}

/// Makes the temporaries of one compute set, and counts them.
pub(super) struct Copier<'a> {
    set: &'a VertexSet,
    step: u32,
    origins: &'a Origins,
    /// The position among the routes' multicasts of the one that sends these bytes.
    multicasts: FxHashMap<&'a [BlockRange], usize>,
    /// The copy that a tile already has from a multicast.
    received: FxHashMap<(u32, usize), BlockRange>,
    /// The position of each tally among the routes' copies.
    tallies: FxHashMap<(*const Descriptor, u8, CopyReason), usize>,
}

impl<'a> Copier<'a> {
    pub fn new(set: &'a VertexSet, step: u32, origins: &'a Origins) -> Self {
        let (multicasts, received, tallies) = Default::default();
        Self { set, step, origins, multicasts, received, tallies }
    }

    /// Gives the temporary for the edge at `position`.
    pub fn copy(
        &mut self,
        position: usize,
        reason: CopyReason,
        blocks: &mut Blocks,
        routes: &mut Routes,
    ) -> BlockRange {
        let (edge, origin) = (&self.set.edges[position], self.origins.of(position));
        let (vertex, field) = (self.set.vertex_of(edge), self.set.field_of(edge));
        let descriptor = vertex.instance.descriptor();
        let tally = *self.tallies.entry((descriptor, edge.field, reason)).or_insert_with(|| {
            routes.copies.push(EdgeCopies { vertex: descriptor.name(), field: field.name, reason, edges: 0, bytes: 0 });
            routes.copies.len() - 1
        });
        routes.copies[tally].edges += 1;
        let mut add_block = || {
            routes.copies[tally].bytes += edge.bytes as usize;
            blocks.add(vertex.tile, Owner::Temporary(self.step), edge.bytes)
        };
        if field.role.is_writable() {
            let copy = add_block();
            match field.role {
                Role::Output => routes.blank.push(copy),
                _ => pair_up(origin, &[copy], &mut routes.before),
            }
            pair_up(&[copy], origin, &mut routes.after);
            return copy;
        }
        let multicast = *self.multicasts.entry(origin).or_insert_with(|| {
            routes.multicasts.push(Multicast { sources: origin.to_vec(), destinations: Vec::new() });
            routes.multicasts.len() - 1
        });
        let mut receive = || {
            let copy = add_block();
            routes.multicasts[multicast].destinations.push(copy);
            copy
        };
        let is_constrained = descriptor.constraints().any(|it| it.fields.contains(&edge.field.into()));
        if is_constrained { receive() } else { *self.received.entry((vertex.tile, multicast)).or_insert_with(receive) }
    }
}
