//! Decides, for each edge of a compute set, whether it is used in place or through a temporary.

use std::collections::{HashMap, HashSet};

use super::{
    Homes,
    blocks::{Blocks, Move, Owner, Span, pair_up},
};
use crate::{
    descriptor::{Descriptor, Role},
    graph::{
        CopyReason, EdgeCopies, ProblemKind,
        interval::{Interval, IntervalSet},
        problem::Problems,
        vertices::{Contents, Edge, Vertex, Vertices},
    },
    target::WORD,
};

/// Where the vertices of one compute set find everything.
#[derive(Default)]
pub(super) struct Routes {
    /// For each edge. One that is empty, or in the vertex state, has an empty span.
    pub spans: Vec<Span>,
    /// For each vertex, the block of its state. Those of its tables follow, in the order of their fields.
    pub states: Vec<u32>,
    /// For each vertex, the fields whose accesses are judged against those of other vertices.
    pub traced: Vec<u64>,
    pub before: Vec<Move>,
    pub after: Vec<Move>,
    /// The temporaries that start each execution unwritten.
    pub blank: Vec<Span>,
    pub copies: Vec<EdgeCopies>,
}

pub(super) struct Router<'a> {
    pub index: u32,
    pub set: &'a Vertices,
    pub shared: &'a IntervalSet,
    pub homes: &'a Homes,
    pub blocks: &'a mut Blocks,
}

/// The span of an edge that is used in place, which is empty if it has no tensor, or else why it is copied.
type Verdict = Result<Span, CopyReason>;

impl<'a> Router<'a> {
    pub fn route(mut self, problems: &mut Problems) -> Routes {
        let (set, mut spans) = (self.set, Vec::new());
        let mut verdicts: Vec<Verdict> = set.edges.iter().map(|edge| self.locate(edge, &mut spans)).collect();
        set.list.iter().for_each(|vertex| self.honour_constraints(vertex, &mut verdicts[vertex.edges()]));
        self.separate_words(&mut verdicts);
        self.protect_readers(&mut verdicts);
        for (edge, verdict) in set.edges.iter().zip(&verdicts) {
            if let (Err(reason), true) = (verdict, self.writes(edge) && self.is_shared(edge)) {
                problems.add(ProblemKind::Sharing, set.subject(edge), || {
                    let (name, edge) = (&set.name, set.describe(edge));
                    format!("in compute set `{name}`, {edge} writes a shared tensor, so it must be in place, but it is {reason}")
                });
            }
        }
        self.allot(&verdicts)
    }

    fn writes(&self, edge: &Edge) -> bool {
        self.set.field_of(edge).role.is_writable()
    }

    /// A reader counts only if all of it is shared, since only then are all of its writers traced.
    fn is_shared(&self, edge: &Edge) -> bool {
        let intervals = self.set.intervals_of(edge);
        self.shared.overlaps(intervals) && (self.writes(edge) || self.shared.contains(intervals))
    }

    fn locate(&self, edge: &Edge, spans: &mut Vec<Span>) -> Verdict {
        self.homes.find(self.set.intervals_of(edge), spans);
        let tile = self.set.vertex_of(edge).tile;
        match spans[..] {
            _ if spans.iter().any(|&span| self.blocks.tile_of(span) != tile) => Err(CopyReason::Remote),
            [] => Ok(Span::default()),
            [span] if (span.offset as usize).is_multiple_of(self.set.field_of(edge).data().align) => Ok(span),
            [_] => Err(CopyReason::Misaligned),
            _ => Err(CopyReason::Scattered),
        }
    }

    /// Placement keeps blocks apart, which cannot help two edges in one block.
    fn honour_constraints(&self, vertex: &Vertex, verdicts: &mut [Verdict]) {
        let (descriptor, edges) = (vertex.instance.descriptor(), &self.set.edges[vertex.edges()]);
        for mut fields in descriptor.constraints().map(|constraint| constraint.fields) {
            fields.sort_by_key(|&field| descriptor.fields[field].role.is_writable());
            let [moved, kept] = fields;
            let block = |field, edge: &Edge, verdict: Verdict| {
                verdict.ok().filter(|span| span.bytes > 0 && usize::from(edge.field) == field).map(|span| span.block)
            };
            let taken: HashSet<u32> =
                edges.iter().zip(&*verdicts).filter_map(|(edge, &at)| block(kept, edge, at)).collect();
            for (edge, verdict) in edges.iter().zip(&mut *verdicts) {
                if block(moved, edge, *verdict).is_some_and(|block| taken.contains(&block)) {
                    *verdict = Err(CopyReason::Constraint);
                }
            }
        }
    }

    /// A narrow store rewrites its whole word, so only one vertex may write a word in place. Shared edges cannot
    /// move, and so claim their words first.
    fn separate_words(&self, verdicts: &mut [Verdict]) {
        let mut claims: HashMap<(u32, u32), Option<u32>> = HashMap::new();
        for shared in [true, false] {
            for (edge, verdict) in self.set.edges.iter().zip(&mut *verdicts) {
                let Ok(span) = *verdict else { continue };
                let ragged = [span.offset, span.offset + span.bytes].into_iter().filter(|end| end % WORD != 0);
                let words = ragged.map(|end| (span.block, end / WORD));
                if words.clone().next().is_none() || !self.writes(edge) || self.is_shared(edge) != shared {
                    continue;
                }
                let claimant = (!shared).then_some(edge.vertex);
                if words.clone().any(|word| claims.get(&word).is_some_and(|&owner| owner != claimant)) {
                    *verdict = Err(CopyReason::SharedWord);
                } else {
                    claims.extend(words.map(|word| (word, claimant)));
                }
            }
        }
    }

    /// Gives a reader a copy of whatever is written in place, so that it sees the old values.
    fn protect_readers(&self, verdicts: &mut [Verdict]) {
        let in_place = self.set.edges.iter().zip(&*verdicts).filter(|(edge, at)| at.is_ok() && self.writes(edge));
        let written = IntervalSet::new(in_place.flat_map(|(edge, _)| self.set.intervals_of(edge)).copied().collect());
        for (edge, verdict) in self.set.edges.iter().zip(verdicts) {
            let is_reader = verdict.is_ok() && !self.writes(edge);
            if is_reader && written.overlaps(self.set.intervals_of(edge)) && !self.is_shared(edge) {
                *verdict = Err(CopyReason::Overwritten);
            }
        }
    }

    /// Adds the blocks and the moves that `verdicts` call for.
    fn allot(&mut self, verdicts: &[Verdict]) -> Routes {
        let (set, mut routes, mut copier) = (self.set, Routes::default(), Copier::default());
        routes.spans.reserve_exact(set.edges.len());
        for vertex in &set.list {
            let mut traced = 0;
            for (edge, &verdict) in set.edges[vertex.edges()].iter().zip(&verdicts[vertex.edges()]) {
                let field = set.field_of(edge);
                let span = match (&edge.contents, verdict) {
                    _ if field.form.is_inline() || edge.bytes == 0 => Span::default(),
                    (Contents::Values(_), _) => self.blocks.add(vertex.tile, Owner::Vertex(self.index), edge.bytes),
                    (Contents::Scratch, _) => {
                        let scratch = self.blocks.add(vertex.tile, Owner::Temporary(self.index), edge.bytes);
                        routes.blank.push(scratch);
                        scratch
                    }
                    (Contents::Tensor(_), Ok(span)) => {
                        traced |= u64::from(self.is_shared(edge)) << edge.field;
                        span
                    }
                    (Contents::Tensor(_), Err(reason)) => copier.copy(self, edge, reason, &mut routes),
                };
                if span.bytes > 0 {
                    self.blocks.demand(span, field.data());
                }
                routes.spans.push(span);
            }
            routes.traced.push(traced);
            routes.states.push(self.allot_state(vertex));
            self.keep_apart(vertex, &routes.spans[vertex.edges()]);
        }
        routes
    }

    fn allot_state(&mut self, vertex: &Vertex) -> u32 {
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

    fn keep_apart(&mut self, vertex: &Vertex, spans: &[Span]) {
        for constraint in vertex.instance.descriptor().constraints() {
            let sides = constraint.fields.map(|field| {
                let edges = self.set.edges[vertex.edges()].iter().zip(spans);
                let own = edges.filter(|(edge, span)| usize::from(edge.field) == field && span.bytes > 0);
                own.map(|(_, span)| span.block).collect()
            });
            self.blocks.keep_apart(constraint.separation, sides);
        }
    }
}

/// Makes the temporaries of edges that are not in place, and counts them.
#[derive(Default)]
struct Copier<'a> {
    /// The copy of these elements that a tile already has, for reading.
    inputs: HashMap<(u32, &'a [Interval]), Span>,
    /// The position of each tally among the routes' copies.
    tallies: HashMap<(*const Descriptor, u8, CopyReason), usize>,
    home: Vec<Span>,
}

impl<'a> Copier<'a> {
    fn copy(&mut self, router: &mut Router<'a>, edge: &Edge, reason: CopyReason, routes: &mut Routes) -> Span {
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
            router.homes.find(intervals, &mut self.home);
            match field.role {
                Role::Output => routes.blank.push(copy),
                _ => pair_up(&self.home, &[copy], &mut routes.before),
            }
            if field.role.is_writable() {
                pair_up(&[copy], &self.home, &mut routes.after);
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
