//! Evaluates a declaration's lengths, ranges of values and requirements, as the sizes of its fields become known.

use super::mistake::{FieldName, Mistake, MistakeKind as Kind};
use crate::{
    descriptor::{Descriptor, FieldRow, Form, Formula, Interval, Shape},
    execution::unwind,
    target::Target,
    text::counted,
};

/// The shapes of a vertex's fields, as far as they are known.
pub(crate) struct Sizes {
    descriptor: &'static Descriptor,
    target: Target,
    shapes: Vec<Shape>,
    /// One bit for each field whose shape is known.
    known: u64,
}

impl Sizes {
    pub fn new(descriptor: &'static Descriptor, target: Target) -> Self {
        unwind::install_hook();
        Self { descriptor, target, shapes: vec![Shape::flat(0); descriptor.fields.len()], known: 0 }
    }

    /// Records the shape of the field at `position`.
    pub fn learn(&mut self, position: usize, shape: Shape) {
        self.shapes[position] = shape;
        self.known |= 1 << position;
    }

    /// The shape of the field at `position`, which is empty until it is known.
    pub fn shape(&self, position: usize) -> &Shape {
        &self.shapes[position]
    }

    /// Evaluates `formula`, or gives `None` if it names a field whose shape is not known. If the formula panics, the
    /// error is the message.
    pub fn evaluate<T>(&self, formula: &Formula<T>, row: usize) -> Option<Result<T, String>> {
        formula.reads.iter().all(|field| self.known >> field & 1 == 1).then(|| {
            unwind::quietly(|| (formula.evaluate)(&self.shapes, row)).map_err(|payload| unwind::explain(&*payload).0)
        })
    }

    /// The fields that `formula` names, as in "width = 6, x.len() = 3".
    fn inputs<T>(&self, formula: &Formula<T>) -> String {
        let describe = |&position: &usize| match (&self.descriptor.fields[position], &self.shapes[position]) {
            (field, shape) if field.form == Form::Value => format!("{} = {}", field.name, shape.value),
            (field, shape) => format!("{}.len() = {}", field.name, shape.len),
        };
        formula.reads.iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    /// The value of a length, which is refused here if no tile could hold it, before anything is made that long.
    pub fn length(&self, name: impl FieldName, formula: &Formula<usize>, row: usize) -> Option<Result<usize, Mistake>> {
        let (kind, why) = match self.evaluate(formula, row)? {
            Ok(len) if len <= self.target.tile_bytes() => return Some(Ok(len)),
            Ok(len) if len > isize::MAX as usize => (Kind::Length, "can be computed (it is negative)".to_owned()),
            Ok(len) => (Kind::Memory, format!("fits a tile of {} bytes (it is {len})", self.target.tile_bytes())),
            Err(panic) => (Kind::Length, format!("can be computed ({panic})")),
        };
        Some(Err(Mistake::new(
            kind,
            name,
            self.inputs(formula),
            format!("values for which `len = {}` {why}", formula.text),
        )))
    }

    /// The length that the declaration gives to the field's data, or to one row.
    pub fn data_len(&self, row: FieldRow) -> Option<Result<usize, Mistake>> {
        row.0.form.fixed_len().map(Ok).or_else(|| self.length(row, row.0.data().len.as_ref()?, row.1))
    }

    /// The elements that the `values` of the field at `position` allow, if it has that contract.
    pub fn interval(&self, position: usize) -> Option<Result<Interval, Mistake>> {
        let field = &self.descriptor.fields[position];
        let formula = field.values.as_ref()?;
        Some(self.evaluate(formula, 0)?.map(|range| range.of(field.element)).map_err(|panic| {
            let needed = format!("values for which `values = {}` can be computed ({panic})", formula.text);
            Mistake::new(Kind::Range, field.name, self.inputs(formula), needed)
        }))
    }

    /// Checks that a field's `values` can be computed and, if it is state, that the `bytes` given for it are in them.
    /// What an edge holds is known only when it is launched.
    pub(super) fn check_values(&self, position: usize, bytes: &[u8]) -> Option<Mistake> {
        let field = &self.descriptor.fields[position];
        let interval = match self.interval(position)? {
            Ok(interval) => interval,
            Err(mistake) => return Some(mistake),
        };
        let (at, value) = field.role.is_state().then(|| interval.outliers(bytes).next())??;
        let needed = format!("`values = {}`, which is {interval}", field.values?.text);
        Some(Mistake::out_of_range(FieldRow(field, 0), at, value, needed))
    }

    /// The declared length of the field, or of each of its rows.
    pub(super) fn declared(&self, position: usize) -> Option<Result<Vec<usize>, Mistake>> {
        let field = &self.descriptor.fields[position];
        let rows = if field.form.is_nested() { self.length(field.name, field.outer.len.as_ref()?, 0)? } else { Ok(1) };
        match rows {
            Ok(rows) => (0..rows).map(|row| self.data_len(FieldRow(field, row))).collect(),
            Err(mistake) => Some(Err(mistake)),
        }
    }

    /// Whether [`check_field`](Self::check_field) finds nothing wrong.
    pub fn has_declared_lengths(&self, position: usize) -> bool {
        let mut mistakes = Vec::new();
        self.check_field(position, &mut mistakes);
        mistakes.is_empty()
    }

    /// Checks the lengths of a field against its contracts, and against what its layout can encode.
    pub(super) fn check_field(&self, position: usize, mistakes: &mut Vec<Mistake>) {
        if self.known >> position & 1 == 0 {
            return;
        }
        let (field, shape) = (&self.descriptor.fields[position], &self.shapes[position]);
        let mut check =
            |name: &dyn FieldName, noun, len, declared, formula: Option<Formula<usize>>, limit: Option<usize>| {
                let refuse = |kind, needed| Mistake::of_vertex(kind, counted(len, noun), needed).about(name);
                mistakes.push(match (declared, limit) {
                    (Some(Err(mistake)), _) => mistake,
                    (Some(Ok(declared)), _) if declared != len => {
                        let why = formula.map_or(String::new(), |formula| format!(" (len = {})", formula.text));
                        refuse(Kind::Length, format!("{declared}{why}"))
                    }
                    (_, Some(limit)) if len > limit => {
                        refuse(Kind::Limit, format!("at most {limit}, the limit of its layout"))
                    }
                    _ => return true,
                });
                false
            };
        let nested = field.form.is_nested();
        if nested {
            let declared = field.outer.len.and_then(|formula| self.length(field.name, &formula, 0));
            if !check(&field.name, "row", shape.len, declared, field.outer.len, field.max_rows(self.target)) {
                return;
            }
        }
        let limit = field.max_len(self.target);
        for (row, piece) in if nested { &shape.rows[..] } else { std::slice::from_ref(shape) }.iter().enumerate() {
            check(
                &FieldRow(field, row),
                "element",
                piece.len,
                self.data_len(FieldRow(field, row)),
                field.data().len,
                limit,
            );
        }
    }

    /// The estimate of cycles, if there is one and the shapes that it needs are known.
    pub(super) fn cycles(&self) -> Option<Result<u64, Mistake>> {
        let formula = self.descriptor.cycles?;
        let why = match self.evaluate(&formula, 0)? {
            Ok(cycles) if cycles <= isize::MAX as usize => return Some(Ok(cycles as u64)),
            Ok(_) => "it is negative".to_owned(),
            Err(panic) => panic,
        };
        let needed = format!("values for which `cycles = {}` can be computed ({why})", formula.text);
        Some(Err(Mistake::of_vertex(Kind::Requirement, self.inputs(&formula), needed)))
    }

    pub fn check_requirement(&self, requirement: &Formula<bool>) -> Option<Mistake> {
        let needed = match self.evaluate(requirement, 0)? {
            Ok(true) => return None,
            Ok(false) => format!("`{}`", requirement.text),
            Err(panic) => format!("`{}` ({panic})", requirement.text),
        };
        let mistake = Mistake::of_vertex(Kind::Requirement, self.inputs(requirement), needed);
        Some(if let &[only] = requirement.reads { mistake.about(&self.descriptor.fields[only].name) } else { mistake })
    }
}
