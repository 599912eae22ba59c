//! Decides, for each edge of a compute set, whether it is used in place or through a temporary.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    VariableStorage,
    blocks::{BlockRange, Blocks, CopyCost, Owner, Side, VertexConstraint},
    copies::{Copier, Origins, Routes},
    fallback::{ForcedCopies, VertexField},
};
use crate::{
    graph::{
        CopyReason, ProblemKind,
        interval::IntervalSet,
        problem::Problems,
        vertices::{Connection, Contents, Vertex, VertexSet},
    },
    target::WORD,
};

pub(super) struct Router<'a> {
    /// The position of the compute set in the graph, and that of its step.
    pub index: u32,
    pub step: u32,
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
        let (set, origins) = (self.set, Origins::new(self.set, self.storage));
        let located = set.edges.iter().enumerate().map(|(position, edge)| self.locate(edge, origins.of(position)));
        let mut choices: Vec<Route> = located.collect();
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
        self.add_blocks(&choices, &origins)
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

    fn locate(&self, edge: &Connection, ranges: &[BlockRange]) -> Route {
        let tile = self.set.vertex_of(edge).tile;
        match *ranges {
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
            let taken: FxHashSet<u32> =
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
        let mut claims = FxHashMap::<(u32, u32), Option<u32>>::default();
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
    fn add_blocks(&mut self, choices: &[Route], origins: &Origins) -> Routes {
        let (set, mut routes, mut copier) = (self.set, Routes::default(), Copier::new(self.set, self.step, origins));
        routes.ranges.reserve_exact(set.edges.len());
        for (position, vertex) in (0..).zip(&set.list) {
            let mut traced = 0;
            for at in vertex.edges() {
                let (edge, field) = (&set.edges[at], set.field_of(&set.edges[at]));
                let range = match (&edge.contents, choices[at]) {
                    _ if field.form.is_inline() || edge.bytes == 0 => BlockRange::default(),
                    (Contents::Values(_), _) => self.blocks.add(vertex.tile, Owner::Vertex(self.step), edge.bytes),
                    (Contents::Scratch, _) => {
                        let scratch = self.blocks.add(vertex.tile, Owner::Temporary(self.step), edge.bytes);
                        routes.blank.push(scratch);
                        scratch
                    }
                    (Contents::Tensor(_), Ok(range)) => {
                        traced |= u64::from(self.is_shared(edge)) << edge.field;
                        range
                    }
                    (Contents::Tensor(_), Err(reason)) => copier.copy(at, reason, self.blocks, &mut routes),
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
        let (descriptor, target, owner) = (vertex.instance.descriptor(), self.blocks.target, Owner::Vertex(self.step));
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
