//! Decides, for each edge of a compute set, whether it is used in place or through a temporary.

use std::collections::{HashMap, HashSet};

use super::{
    VariableStorage,
    blocks::{BlockRange, Blocks, CopyCost, Move, Owner, Side, VertexConstraint, pair_up},
    fallback::{ForcedCopies, VertexField},
};
use crate::{
    descriptor::{Descriptor, Role},
    graph::{
        CopyReason, EdgeCopies, ProblemKind,
        interval::{Interval, IntervalSet},
        problem::Problems,
        vertices::{Connection, Contents, Vertex, VertexSet},
    },
    target::WORD,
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
    pub after: Vec<Move>,
    /// The temporaries that start each execution unwritten.
    pub blank: Vec<BlockRange>,
    pub copies: Vec<EdgeCopies>,
}

pub(super) struct Router<'a> {
    pub index: u32,
    pub set: &'a VertexSet,
    pub shared: &'a IntervalSet,
    pub storage: &'a VariableStorage,
    pub forced: &'a ForcedCopies,
    pub blocks: &'a mut Blocks,
}

/// The range of an edge that is used in place, which is empty if it has no tensor, or else why it is copied.
type Route = Result<BlockRange, CopyReason>;

impl<'a> Router<'a> {
    pub fn route(mut self, problems: &mut Problems) -> Routes {
        let (set, mut ranges) = (self.set, Vec::new());
        let mut choices: Vec<Route> = set.edges.iter().map(|edge| self.locate(edge, &mut ranges)).collect();
        self.force_copies(&mut choices);
        set.list.iter().for_each(|vertex| self.honour_constraints(vertex, &mut choices[vertex.edges()]));
        self.separate_words(&mut choices);
        self.protect_readers(&mut choices);
        for (edge, route) in set.edges.iter().zip(&choices) {
            if let (Err(reason), true) = (route, self.writes(edge) && self.is_shared(edge)) {
                problems.add(ProblemKind::Sharing, set.subject(edge), || {
                    let (name, edge) = (&set.name, set.describe(edge));
                    format!("in compute set `{name}`, {edge} writes a shared tensor, so it must be in place, but it is {reason}")
                });
            }
        }
        self.add_blocks(&choices)
    }

    fn writes(&self, edge: &Connection) -> bool {
        self.set.field_of(edge).role.is_writable()
    }

    /// Whether `edge` is on a shared tensor. An edge that only reads must lie wholly within one, since only then are
    /// all the writes to its elements traced.
    fn is_shared(&self, edge: &Connection) -> bool {
        let intervals = self.set.intervals_of(edge);
        self.shared.overlaps(intervals) && (self.writes(edge) || self.shared.contains(intervals))
    }

    fn locate(&self, edge: &Connection, ranges: &mut Vec<BlockRange>) -> Route {
        self.storage.find(self.set.intervals_of(edge), ranges);
        let tile = self.set.vertex_of(edge).tile;
        match ranges[..] {
            _ if ranges.iter().any(|&range| self.blocks.tile_of(range) != tile) => Err(CopyReason::Remote),
            [] => Ok(BlockRange::default()),
            [range] if (range.offset as usize).is_multiple_of(self.set.field_of(edge).data().align) => Ok(range),
            [_] => Err(CopyReason::Misaligned),
            _ => Err(CopyReason::Scattered),
        }
    }

    /// Whether `edge` is in place, and would mean the same through a temporary.
    fn could_copy(&self, edge: &Connection, route: Route) -> bool {
        route.is_ok_and(|range| range.bytes > 0) && !self.is_shared(edge)
    }

    /// Copies the edges for which an earlier round found no placement.
    fn force_copies(&self, choices: &mut [Route]) {
        for (edge, route) in self.set.edges.iter().zip(choices) {
            let field = VertexField { set: self.index, vertex: edge.vertex, field: edge.field.into() };
            if self.forced.contains(self.set.vertex_of(edge).tile, field) && self.could_copy(edge, *route) {
                *route = Err(CopyReason::Constraint);
            }
        }
    }

    /// Copies an edge that is in the same block as one from which a constraint keeps it apart. Placement can only
    /// separate whole blocks.
    fn honour_constraints(&self, vertex: &Vertex, choices: &mut [Route]) {
        let (descriptor, edges) = (vertex.instance.descriptor(), &self.set.edges[vertex.edges()]);
        for mut fields in descriptor.constraints().map(|constraint| constraint.fields) {
            fields.sort_by_key(|&field| {
                let is_shared = edges.iter().any(|edge| usize::from(edge.field) == field && self.is_shared(edge));
                (descriptor.fields[field].role.is_writable(), is_shared)
            });
            let [moved, kept] = fields;
            let block = |field, edge: &Connection, route: Route| {
                route.ok().filter(|range| range.bytes > 0 && usize::from(edge.field) == field).map(|range| range.block)
            };
            let taken: HashSet<u32> =
                edges.iter().zip(&*choices).filter_map(|(edge, &at)| block(kept, edge, at)).collect();
            for (edge, route) in edges.iter().zip(&mut *choices) {
                if block(moved, edge, *route).is_some_and(|block| taken.contains(&block)) {
                    *route = Err(CopyReason::Constraint);
                }
            }
        }
    }

    /// A narrow store rewrites its whole word, so only one vertex may write a word in place. Shared edges cannot
    /// move, and so claim their words first.
    fn separate_words(&self, choices: &mut [Route]) {
        let mut claims: HashMap<(u32, u32), Option<u32>> = HashMap::new();
        for shared in [true, false] {
            for (edge, route) in self.set.edges.iter().zip(&mut *choices) {
                let Ok(range) = *route else { continue };
                let ragged = [range.offset, range.offset + range.bytes].into_iter().filter(|end| end % WORD != 0);
                let words = ragged.map(|end| (range.block, end / WORD));
                if words.clone().next().is_none() || !self.writes(edge) || self.is_shared(edge) != shared {
                    continue;
                }
                let claimant = (!shared).then_some(edge.vertex);
                if words.clone().any(|word| claims.get(&word).is_some_and(|&owner| owner != claimant)) {
                    *route = Err(CopyReason::SharedWord);
                } else {
                    claims.extend(words.map(|word| (word, claimant)));
                }
            }
        }
    }

    /// Gives a reader a copy of whatever is written in place, so that it sees the old values.
    fn protect_readers(&self, choices: &mut [Route]) {
        let in_place = self.set.edges.iter().zip(&*choices).filter(|(edge, at)| at.is_ok() && self.writes(edge));
        let written = IntervalSet::new(in_place.flat_map(|(edge, _)| self.set.intervals_of(edge)).copied().collect());
        for (edge, route) in self.set.edges.iter().zip(choices) {
            let is_reader = route.is_ok() && !self.writes(edge);
            if is_reader && written.overlaps(self.set.intervals_of(edge)) && !self.is_shared(edge) {
                *route = Err(CopyReason::Overwritten);
            }
        }
    }

    /// Adds the blocks and the moves that `choices` call for.
    fn add_blocks(&mut self, choices: &[Route]) -> Routes {
        let (set, mut routes, mut copier) = (self.set, Routes::default(), Copier::default());
        routes.ranges.reserve_exact(set.edges.len());
        for (position, vertex) in (0..).zip(&set.list) {
            let mut traced = 0;
            for (edge, &route) in set.edges[vertex.edges()].iter().zip(&choices[vertex.edges()]) {
                let field = set.field_of(edge);
                let range = match (&edge.contents, route) {
                    _ if field.form.is_inline() || edge.bytes == 0 => BlockRange::default(),
                    (Contents::Values(_), _) => self.blocks.add(vertex.tile, Owner::Vertex(self.index), edge.bytes),
                    (Contents::Scratch, _) => {
                        let scratch = self.blocks.add(vertex.tile, Owner::Temporary(self.index), edge.bytes);
                        routes.blank.push(scratch);
                        scratch
                    }
                    (Contents::Tensor(_), Ok(range)) => {
                        traced |= u64::from(self.is_shared(edge)) << edge.field;
                        range
                    }
                    (Contents::Tensor(_), Err(reason)) => copier.copy(self, edge, reason, &mut routes),
                };
                if range.bytes > 0 {
                    self.blocks.demand(range, field.data());
                }
                routes.ranges.push(range);
            }
            routes.traced.push(traced);
            routes.states.push(self.add_state(vertex));
            self.keep_apart(position, &choices[vertex.edges()], &routes.ranges[vertex.edges()]);
        }
        routes
    }

    fn add_state(&mut self, vertex: &Vertex) -> u32 {
        let (descriptor, target, owner) = (vertex.instance.descriptor(), self.blocks.target, Owner::Vertex(self.index));
        let layout = descriptor.state_layout(target);
        let state = self.blocks.add(vertex.tile, owner, layout.bytes as u32).block;
        self.blocks.list[state as usize].align = layout.align as u32;
        for (position, field) in (0..).zip(descriptor.fields).filter(|(_, field)| field.form.is_nested()) {
            let rows = self.set.edges[vertex.edges()].iter().filter(|edge| edge.field == position).count();
            let table = self.blocks.add(vertex.tile, owner, (rows * field.table_entry_bytes(target)) as u32);
            self.blocks.demand(table, &field.outer);
        }
        state
    }

    /// Records the constraints of the vertex at `position`, given the `choices` and `ranges` of its edges.
    fn keep_apart(&mut self, position: u32, choices: &[Route], ranges: &[BlockRange]) {
        let vertex = &self.set.list[position as usize];
        let descriptor = vertex.instance.descriptor();
        for declared in descriptor.constraints() {
            let sides = declared.fields.map(|field| {
                let (mut blocks, mut bytes) = (Vec::new(), 0_u32);
                for ((edge, &route), range) in self.set.edges[vertex.edges()].iter().zip(choices).zip(ranges) {
                    if usize::from(edge.field) == field && range.bytes > 0 {
                        blocks.push(range.block);
                        bytes = bytes.saturating_add(if self.could_copy(edge, route) { range.bytes } else { 0 });
                    }
                }
                blocks.sort_unstable();
                blocks.dedup();
                let field = &descriptor.fields[field];
                let cost = CopyCost { interleaved: field.data().interleaved, writes: field.role.is_writable(), bytes };
                Side { blocks, copy_cost: (bytes > 0).then_some(cost) }
            });
            if sides.iter().all(|side| !side.blocks.is_empty()) {
                let constraint = VertexConstraint { set: self.index, vertex: position, declared, sides };
                self.blocks.constraints[vertex.tile as usize].push(constraint);
            }
        }
    }
}

/// Makes the temporaries of edges that are not in place, and counts them.
#[derive(Default)]
struct Copier<'a> {
    /// The copy of these elements that a tile already has, for reading.
    inputs: HashMap<(u32, &'a [Interval]), BlockRange>,
    /// The position of each tally among the routes' copies.
    tallies: HashMap<(*const Descriptor, u8, CopyReason), usize>,
    origin: Vec<BlockRange>,
}

impl<'a> Copier<'a> {
    fn copy(
        &mut self,
        router: &mut Router<'a>,
        edge: &Connection,
        reason: CopyReason,
        routes: &mut Routes,
    ) -> BlockRange {
        let set = router.set;
        let (vertex, field, intervals) = (set.vertex_of(edge), set.field_of(edge), set.intervals_of(edge));
        let descriptor = vertex.instance.descriptor();
        let tally = *self.tallies.entry((descriptor, edge.field, reason)).or_insert_with(|| {
            routes.copies.push(EdgeCopies { vertex: descriptor.name(), field: field.name, reason, edges: 0, bytes: 0 });
            routes.copies.len() - 1
        });
        routes.copies[tally].edges += 1;
        let mut make = || {
            routes.copies[tally].bytes += edge.bytes as usize;
            let copy = router.blocks.add(vertex.tile, Owner::Temporary(router.index), edge.bytes);
            router.storage.find(intervals, &mut self.origin);
            match field.role {
                Role::Output => routes.blank.push(copy),
                _ => pair_up(&self.origin, &[copy], &mut routes.before),
            }
            if field.role.is_writable() {
                pair_up(&[copy], &self.origin, &mut routes.after);
            }
            copy
        };
        let is_constrained = descriptor.constraints().any(|it| it.fields.contains(&edge.field.into()));
        if field.role.is_writable() || is_constrained {
            make()
        } else {
            *self.inputs.entry((vertex.tile, intervals)).or_insert_with(make)
        }
    }
}
