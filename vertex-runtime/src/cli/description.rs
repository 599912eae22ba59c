//! A declaration as it resolves on one target: what `describe` shows, as text or as JSON.

use std::{collections::BTreeMap, ops::Range};

use serde::Serialize;

use crate::{
    binding::{Mistake, unavailable},
    descriptor::{FieldDescriptor, Form, Placement, Role, VertexKind},
    finding::{self, Kind, Levels, Location},
    numbers::ElementType,
    target::Target,
    vertex::Instance,
};

#[derive(Serialize)]
pub(super) struct Description {
    pub name: String,
    pub symbol: String,
    pub kind: VertexKind,
    pub doc: &'static str,
    pub location: Location,
    pub target: Target,
    /// Why the target cannot run it.
    pub unavailable: Vec<Mistake>,
    pub assembly: bool,
    pub state_bytes: usize,
    pub state_align: usize,
    pub fields: Vec<FieldDescription>,
    pub requires: Vec<&'static str>,
    pub constraints: Vec<String>,
    pub cycles: Option<&'static str>,
    pub levels: BTreeMap<&'static str, &'static str>,
}

#[derive(Serialize)]
pub(super) struct FieldDescription {
    pub name: &'static str,
    pub offset: usize,
    pub bytes: usize,
    pub r#type: String,
    pub role: String,
    pub element: &'static str,
    pub doc: &'static str,
    /// What integer state can hold.
    pub range: Option<(i128, i128)>,
    /// The range that its contract allows, as it is written.
    pub values: Option<&'static str>,
    pub edge: Option<PlacementDescription>,
    pub rows: Option<PlacementDescription>,
    /// The levels of findings that differ from the vertex's.
    pub levels: BTreeMap<&'static str, &'static str>,
}

/// How one level of a field is stored: its data, its table of rows, or each of its rows.
#[derive(Serialize)]
pub(super) struct PlacementDescription {
    /// `None` for the rows of a list, whose layout is part of the list's.
    pub layout: Option<&'static str>,
    pub declared_layout: Option<&'static str>,
    pub align: usize,
    pub interleaved: bool,
    pub len: Option<&'static str>,
    /// The limits of the layout, where they are tighter than the tile's.
    pub max_len: Option<usize>,
    pub reach: Option<u32>,
}

impl Description {
    pub fn of(instance: &Instance, target: Target) -> Self {
        let descriptor = instance.descriptor();
        let state = descriptor.state_layout(target);
        let fields = descriptor.fields.iter().zip(state.fields);
        Self {
            name: descriptor.name(),
            symbol: descriptor.symbol(),
            kind: instance.kind(),
            doc: descriptor.doc,
            location: descriptor.location,
            target,
            unavailable: descriptor.fields.iter().filter_map(|field| unavailable(field, target)).collect(),
            assembly: descriptor.assembly,
            state_bytes: state.bytes,
            state_align: state.align,
            fields: fields
                .map(|(field, bytes)| FieldDescription::of(field, bytes, descriptor.levels, target))
                .collect(),
            requires: descriptor.requirements.iter().map(|requirement| requirement.text).collect(),
            constraints: descriptor.constraints().map(|constraint| descriptor.constraint_text(constraint)).collect(),
            cycles: descriptor.cycles.map(|cycles| cycles.text),
            levels: differences(descriptor.levels, Levels::DEFAULT),
        }
    }
}

impl FieldDescription {
    fn of(field: &FieldDescriptor, bytes: Range<usize>, inherited: Levels, target: Target) -> Self {
        let max_outer = if field.form.is_nested() { field.max_rows(target) } else { field.max_len(target) };
        let is_count = field.form.is_inline() && field.element != ElementType::Bool;
        let rows = field.rows.map(|rows| PlacementDescription::of(&rows, field.max_len(target), target));
        let in_list = |rows| PlacementDescription { layout: None, declared_layout: None, ..rows };
        Self {
            name: field.name,
            offset: bytes.start,
            bytes: bytes.len(),
            r#type: type_of(field),
            role: field.role.to_string(),
            element: field.element.name(),
            doc: field.doc,
            range: field.element.integer_range().filter(|_| is_count),
            values: field.values.map(|values| values.text),
            edge: (!field.form.is_inline()).then(|| PlacementDescription::of(&field.outer, max_outer, target)),
            rows: if field.outer.layout.is_list() { rows.map(in_list) } else { rows },
            levels: differences(field.levels, inherited),
        }
    }
}

impl PlacementDescription {
    fn of(placement: &Placement, max_len: Option<usize>, target: Target) -> Self {
        let layout = placement.layout.on(target, placement.align).unwrap_or(placement.layout);
        Self {
            layout: Some(layout.name()),
            declared_layout: Some(placement.layout.name()),
            align: placement.align,
            interleaved: placement.interleaved,
            len: placement.len.map(|len| len.text),
            max_len: max_len.filter(|&most| most < target.tile_bytes()),
            reach: Some(layout.reach(target)).filter(|&end| end < target.memory().end),
        }
    }
}

/// The type as a declaration writes it, with Poplar's name for the element.
fn type_of(field: &FieldDescriptor) -> String {
    let element = field.element;
    let data = match field.form {
        Form::Value | Form::Scalar | Form::ScalarRows => element.to_string(),
        Form::Array(len) => format!("[{element}; {len}]"),
        Form::Vector | Form::Rows => format!("[{element}]"),
    };
    let edge = if field.role == Role::Constant { data } else { format!("{}<{data}>", field.role) };
    if field.form.is_nested() { format!("Rows<{edge}>") } else { edge }
}

fn differences(levels: Levels, from: Levels) -> BTreeMap<&'static str, &'static str> {
    let name = |level| match level {
        finding::Level::Allow => "allow",
        finding::Level::Warn => "warn",
        finding::Level::Deny => "deny",
    };
    let kinds = Kind::ALL.iter().filter(|&&kind| levels.of(kind) != from.of(kind));
    kinds.map(|&kind| (kind.name(), name(levels.of(kind)))).collect()
}
