//! The vertices of one compute set, checked against their declarations and stored compactly.

use std::{fmt::Display, ops::Range};

use rustc_hash::FxHashMap;

use super::{
    AnyTensor, ProblemKind,
    interval::Interval,
    problem::{Problems, Subject},
    unusable::Unusable,
    view::ViewKey,
};
use crate::{
    binding::{
        Argument, Binding, Mistake, MistakeKind,
        resolve::{Operand, Resolved, resolve},
    },
    descriptor::{FieldDescriptor, FieldRow, Role},
    finding::{Kind, Level},
    target::Target,
    vertex::Instance,
};

/// A view in fewer intervals is quicker to list again than to remember.
const LEAST_REMEMBERED: usize = 4;

#[derive(Debug)]
pub(super) struct Vertex {
    pub instance: &'static Instance,
    /// How many vertices were added to the set before it.
    pub number: u32,
    pub tile: u32,
    pub cycles: Option<u64>,
    pub edges: Range<u32>,
}

impl Vertex {
    pub fn edges(&self) -> Range<usize> {
        self.edges.start as usize..self.edges.end as usize
    }

    /// The vertex as a message names it.
    pub fn describe(&self) -> String {
        format!("vertex {} ({}) on tile {}", self.number, self.instance.name(), self.tile)
    }
}

/// What one field, or one row, of a vertex is connected to. State is listed among the edges too, so that every field
/// has an entry.
#[derive(Debug)]
pub(super) struct Connection {
    pub vertex: u32,
    pub field: u8,
    pub bytes: u32,
    pub contents: Contents,
}

#[derive(Debug)]
pub(super) enum Contents {
    /// Elements of variables, as positions in the set's list of intervals.
    Tensor(Range<u32>),
    /// Values from the host, which start at this offset in the set's `host_bytes`.
    Values(usize),
    /// Scratch, which starts each execution unwritten.
    Scratch,
}

/// Why a vertex is not added.
enum Refusal {
    /// These fields are given tensors that are unusable, for these reasons.
    Tensors(Vec<(&'static str, Unusable)>),
    Binding(Vec<Mistake>),
}

#[derive(Debug, Default)]
pub(super) struct VertexSet {
    pub name: String,
    pub list: Vec<Vertex>,
    pub edges: Vec<Connection>,
    pub shared: Vec<Interval>,
    intervals: Vec<Interval>,
    /// Where in `intervals` each scattered view is, so that one which many vertices read is listed once.
    listed: FxHashMap<ViewKey, Range<u32>>,
    host_bytes: Vec<u8>,
    /// How many vertices have been added, counting those that were refused.
    offered: u32,
}

impl VertexSet {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn vertex_of(&self, edge: &Connection) -> &Vertex {
        &self.list[edge.vertex as usize]
    }

    pub fn field_of(&self, edge: &Connection) -> &'static FieldDescriptor {
        &self.vertex_of(edge).instance.descriptor().fields[usize::from(edge.field)]
    }

    /// The elements that `edge` is connected to, if any.
    pub fn intervals_of(&self, edge: &Connection) -> &[Interval] {
        match &edge.contents {
            Contents::Tensor(range) => &self.intervals[range.start as usize..range.end as usize],
            _ => &[],
        }
    }

    /// Whether `edge` is sure to be written in full, since a launch that did less would fail.
    pub fn is_overwritten(&self, edge: &Connection) -> bool {
        let field = self.field_of(edge);
        field.role == Role::Output && field.levels.of(Kind::UnwrittenOutput) == Level::Deny && !self.is_read(edge)
    }

    /// Whether the vertex may rely on what `edge` holds before the compute set.
    pub fn is_read(&self, edge: &Connection) -> bool {
        let field = self.field_of(edge);
        field.role != Role::Output || field.levels.of(Kind::StaleOutput) == Level::Allow
    }

    /// The bytes that the host gave for `edge`, if any.
    pub fn values_of(&self, edge: &Connection) -> &[u8] {
        match edge.contents {
            Contents::Values(start) => &self.host_bytes[start..][..edge.bytes as usize],
            _ => &[],
        }
    }

    /// `edge` as a message names it.
    pub fn describe(&self, edge: &Connection) -> String {
        format!("`{}` of {}", self.field_of(edge).name, self.vertex_of(edge).describe())
    }

    /// What all the edges like `edge` have in common, so that their problems count as one.
    pub fn subject(&self, edge: &Connection) -> Subject {
        let (family, field) = (self.vertex_of(edge).instance.descriptor().family, self.field_of(edge).name);
        Subject::Field { set: self.name.clone(), family, field: Some(field.to_owned()), mistake: None }
    }

    /// Adds a vertex, or else its problems.
    pub fn add(&mut self, graph: u64, target: Target, tile: u32, binding: Binding<AnyTensor>, problems: &mut Problems) {
        let (instance, first_edge) = (binding.instance, self.edges.len() as u32);
        let mut vertex = Vertex { instance, number: self.offered, tile, cycles: None, edges: first_edge..first_edge };
        self.offered += 1;
        let Err(refusal) = self.connect(graph, target, binding, &mut vertex) else { return self.list.push(vertex) };
        self.edges.truncate(first_edge as usize);
        let words = |why: &dyn Display| format!("in compute set `{}`, {}: {why}", self.name, vertex.describe());
        match refusal {
            Refusal::Tensors(fields) => {
                for (field, why) in fields {
                    problems.add_unusable(&why, || words(&format_args!("`{field}`: {why}")));
                }
            }
            Refusal::Binding(mistakes) => {
                for mistake in mistakes {
                    let subject = Subject::Field {
                        set: self.name.clone(),
                        family: instance.descriptor().family,
                        field: mistake.whole_field.clone(),
                        mistake: Some(mistake.kind),
                    };
                    let kind =
                        if mistake.kind == MistakeKind::Memory { ProblemKind::Memory } else { ProblemKind::Binding };
                    problems.add(kind, subject, || words(&mistake));
                }
            }
        }
    }

    fn connect(
        &mut self,
        graph: u64,
        target: Target,
        binding: Binding<AnyTensor>,
        vertex: &mut Vertex,
    ) -> Result<(), Refusal> {
        let fields = vertex.instance.descriptor().fields;
        let given = fields.iter().zip(&binding.arguments);
        let unusable = given.filter_map(|(field, given)| Some((field.name, check(given.as_ref()?, graph).err()?)));
        let unusable: Vec<_> = unusable.collect();
        if !unusable.is_empty() {
            return Err(Refusal::Tensors(unusable));
        }
        let Resolved { operands, cycles, mut mistakes, .. } = resolve_connected(binding, target);
        mistakes.extend(fields.iter().zip(&operands).filter_map(|(field, rows)| oversized(field, rows, target)));
        if !mistakes.is_empty() {
            return Err(Refusal::Binding(mistakes));
        }
        for (position, (field, rows)) in fields.iter().zip(operands).enumerate() {
            for operand in rows {
                let bytes = (operand.len() * field.element.bytes()) as u32;
                let contents =
                    self.store(operand, field.role).map_err(|why| Refusal::Tensors(vec![(field.name, why)]))?;
                self.edges.push(Connection { vertex: self.list.len() as u32, field: position as u8, bytes, contents });
            }
        }
        (vertex.cycles, vertex.edges.end) = (cycles, self.edges.len() as u32);
        Ok(())
    }

    fn store(&mut self, operand: Operand<AnyTensor>, role: Role) -> Result<Contents, Unusable> {
        Ok(match operand {
            Operand::Unwritten(_) => Contents::Scratch,
            Operand::Values(values) => {
                self.host_bytes.extend_from_slice(values.bytes());
                Contents::Values(self.host_bytes.len() - values.bytes().len())
            }
            Operand::Located(tensor) => {
                let view = ViewKey(tensor);
                if let Some(earlier) = self.listed.get(&view) {
                    return Ok(Contents::Tensor(earlier.clone()));
                }
                let first = self.intervals.len() as u32;
                view.0.list_into(&mut self.intervals)?;
                let listing = first..self.intervals.len() as u32;
                if role == Role::Input && listing.len() >= LEAST_REMEMBERED {
                    self.listed.insert(view, listing.clone());
                }
                Contents::Tensor(listing)
            }
        })
    }
}

fn check(argument: &Argument<AnyTensor>, graph: u64) -> Result<(), Unusable> {
    match argument {
        Argument::Located(tensor) => tensor.check(graph),
        Argument::Rows(rows) => rows.iter().try_for_each(|row| check(row, graph)),
        _ => Ok(()),
    }
}

/// Refuses an edge that no tile could hold, before its pieces are listed: each vertex may have millions.
fn oversized(field: &'static FieldDescriptor, rows: &[Operand<AnyTensor>], target: Target) -> Option<Mistake> {
    let sizes = rows.iter().map(|operand| operand.len().saturating_mul(field.element.bytes()));
    let (row, bytes) = sizes.enumerate().find(|&(_, bytes)| bytes > target.tile_bytes())?;
    let needed = format!("{} fewer, since a tile has {}", bytes - target.tile_bytes(), target.tile_bytes());
    Some(Mistake::new(MistakeKind::Memory, FieldRow(field, row), format!("{bytes} bytes"), needed))
}

/// A tile makes an Output that is not given. In a graph nothing could read it, so it is a mistake.
fn resolve_connected(binding: Binding<AnyTensor>, target: Target) -> Resolved<AnyTensor> {
    let fields = binding.instance.descriptor().fields.iter().zip(&binding.arguments);
    let needed = "a tensor, or `Unwritten(len)` for scratch";
    let unconnected =
        fields.filter(|(field, given)| given.is_none() && matches!(field.role, Role::Output | Role::InOut));
    let unconnected: Vec<_> =
        unconnected.map(|(field, _)| Mistake::new(MistakeKind::Missing, field.name, "nothing", needed)).collect();
    let mut resolved = resolve(binding, target);
    for mistake in unconnected {
        resolved.mistakes.retain(|other| (other.kind, &other.field) != (mistake.kind, &mistake.field));
        resolved.mistakes.push(mistake);
    }
    resolved
}
