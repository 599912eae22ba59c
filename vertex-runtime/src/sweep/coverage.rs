//! What a sweep that passed has covered.

use std::{fmt, ops::RangeInclusive};

use crate::{
    descriptor::{Descriptor, Form, Shape},
    finding::Finding,
    target::Target,
    text::counted,
};

/// A sweep that passed. `Display` gives a line for each instantiation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The instantiations that were swept.
    pub instances: usize,
    /// The cases that ran. Each has several inputs.
    pub cases: usize,
    /// What they warned of. Arithmetic warnings are left out, since the data is made up.
    pub warnings: Vec<Finding>,
    /// What was tried on each instantiation.
    pub coverage: Vec<Coverage>,
    /// The instantiations that the target lacks.
    pub skipped: Vec<Skipped>,
}

impl Summary {
    /// Adds the summary of further instantiations.
    pub fn merge(&mut self, other: Self) {
        self.instances += other.instances;
        self.cases += other.cases;
        self.warnings.extend(other.warnings);
        self.coverage.extend(other.coverage);
        self.skipped.extend(other.skipped);
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.coverage.iter().try_for_each(|coverage| writeln!(f, "{coverage}"))?;
        self.skipped.iter().try_for_each(|skipped| writeln!(f, "{skipped}"))
    }
}

/// An instantiation that was not swept, because the target lacks one of its layouts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Its name.
    pub vertex: String,
    /// What it needs.
    pub reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: skipped, for {}", self.vertex, self.reason)
    }
}

/// The inputs that one instantiation passed on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Its name.
    pub vertex: String,
    /// The target that it ran on.
    pub target: Target,
    /// The number of cases.
    pub cases: usize,
    /// The number of inputs in those cases.
    pub inputs: usize,
    /// How many of the inputs were also held against a model or a twin.
    pub compared: usize,
    /// The lengths of each vector, and of each field with rows.
    pub lengths: Vec<Lengths>,
}

/// The lengths that one field had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lengths {
    /// The name of the field.
    pub field: &'static str,
    /// Its least and greatest number of rows, if it has rows.
    pub rows: Option<RangeInclusive<usize>>,
    /// Its least and greatest length, or those of its rows. `None` if it never had a row.
    pub elements: Option<RangeInclusive<usize>>,
}

fn widen(range: &mut Option<RangeInclusive<usize>>, len: usize) {
    *range = Some(range.as_ref().map_or(len..=len, |range| len.min(*range.start())..=len.max(*range.end())));
}

impl Coverage {
    pub(super) fn new(descriptor: &Descriptor, target: Target, cases: usize) -> Self {
        let sized = descriptor.fields.iter().filter(|field| has_length(field.form));
        let lengths = sized.map(|field| Lengths { field: field.name, rows: None, elements: None }).collect();
        Self { vertex: descriptor.name(), target, cases, inputs: 0, compared: 0, lengths }
    }

    pub(super) fn record(&mut self, descriptor: &Descriptor, shapes: &[Shape], compared: bool) {
        self.inputs += 1;
        self.compared += usize::from(compared);
        let sized = descriptor.fields.iter().zip(shapes).filter(|(field, _)| has_length(field.form));
        for ((field, shape), lengths) in sized.zip(&mut self.lengths) {
            widen(if field.form.is_nested() { &mut lengths.rows } else { &mut lengths.elements }, shape.len());
            shape.row_lens().for_each(|len| widen(&mut lengths.elements, len));
        }
    }

    /// Why these inputs are next to no evidence, if they are. A field that is always empty may be one that this
    /// instantiation does not use, so that is no reason while the vertex has others of the same direction.
    pub(super) fn shortfall(&self, descriptor: &Descriptor) -> Option<String> {
        let sized = descriptor.fields.iter().filter(|field| has_length(field.form));
        let fields: Vec<_> = sized.zip(&self.lengths).collect();
        let is_empty = |lengths: &Lengths| lengths.elements.as_ref().is_none_or(|range| *range.end() == 0);
        let empty: Vec<_> = fields.iter().filter(|(_, lengths)| is_empty(lengths)).map(|(field, _)| field).collect();
        let all_empty = |writable| {
            let mut alike = fields.iter().filter(|(field, _)| field.role.is_writable() == writable).peekable();
            alike.peek().is_some() && alike.all(|(_, lengths)| is_empty(lengths))
        };
        // A length that names no field is 0 by the author's own choice.
        let could_vary = empty.iter().any(|field| field.outer.len.is_none_or(|len| !len.reads.is_empty()));
        (could_vary && (all_empty(true) || all_empty(false))).then(|| {
            let names: Vec<String> = empty.iter().map(|field| format!("`{}`", field.name)).collect();
            format!("every input that met the contracts had no elements in {}", names.join(" or "))
        })
    }
}

fn has_length(form: Form) -> bool {
    form == Form::Vector || form.is_nested()
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}, {}", self.vertex, counted(self.cases, "case"), counted(self.inputs, "input"))?;
        if self.compared > 0 {
            write!(f, ", {} compared", self.compared)?;
        }
        self.lengths.iter().try_for_each(|lengths| write!(f, "; {lengths}"))
    }
}

impl fmt::Display for Lengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |range: &RangeInclusive<usize>| match range.clone().into_inner() {
            (least, greatest) if least == greatest => least.to_string(),
            (least, greatest) => format!("{least} to {greatest}"),
        };
        let rows = self.rows.as_ref().map(|rows| format!("{} rows", text(rows)));
        let parts: Vec<String> = rows.into_iter().chain(self.elements.as_ref().map(text)).collect();
        write!(f, "{} {}", self.field, parts.join(" of "))
    }
}
