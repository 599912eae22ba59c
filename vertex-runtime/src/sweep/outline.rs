//! Works out the shape of every field from a draft, and holds those against the contracts. No element is drawn, so this
//! is quick enough to search with.

use super::{
    Case,
    data::Domain,
    draft::{CYCLE, Draft, DraftVariable},
};
use crate::{
    binding::{
        Argument, Mistake, MistakeKind,
        resolve::{operands_of, shape_of},
        sizes::Sizes,
    },
    descriptor::{Descriptor, FieldDescriptor, Form, Formula, Placement, Shape},
    target::Target,
};

/// The most rows in a field. Each costs as much to bind as hundreds of elements, and this is past a 12-bit count.
const MOST_ROWS: usize = 4200;

pub(super) use crate::shadow::FieldSet;

/// The first contract that a draft does not meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    /// How many contracts before it are met.
    pub progress: usize,
    /// The fields that it names. It is empty if the input is only too big.
    pub fields: FieldSet,
    /// Its position, if it is a requirement.
    pub requirement: Option<usize>,
}

/// Decides the fields of one case that its generator has not.
pub(super) struct Outliner {
    pub descriptor: &'static Descriptor,
    target: Target,
    /// The shapes that the generator gave.
    given: Vec<Option<Shape>>,
    /// The fields, each after those that its contracts name.
    order: Vec<usize>,
    /// For each field, whether the draft decides its outer level, and whether it decides its rows.
    free: Vec<[bool; 2]>,
}

fn named<T>(formula: Option<Formula<T>>) -> FieldSet {
    formula.map_or(0, |formula| formula.reads.iter().map(|field| 1 << field).sum())
}

/// The fields that must be known before the shape of `field` is.
fn dependencies(field: &FieldDescriptor) -> FieldSet {
    named(field.outer.len) | named(field.data().len) | named(field.values.filter(|_| field.form == Form::Value))
}

/// Whether a length depends on the field at `position`.
pub(super) fn sizes_another(descriptor: &Descriptor, position: usize) -> bool {
    descriptor.fields.iter().any(|field| (named(field.outer.len) | named(field.data().len)) >> position & 1 == 1)
}

impl Outliner {
    /// The error is a mistake that no sizes can mend.
    pub fn new(case: &Case, target: Target) -> Result<Self, Mistake> {
        let descriptor = case.binding.instance().descriptor();
        let fields = descriptor.fields;
        let given = fields.iter().zip(&case.binding.arguments).enumerate().map(|(position, (field, argument))| {
            Ok(match argument {
                Some(_) if case.filled.contains(&position) && field.form.is_inline() => None,
                Some(Argument::Unwritten(len)) if field.form == Form::ScalarRows => Some(Shape::nested(vec![1; *len])),
                Some(Argument::Unwritten(len)) if field.form == Form::Vector => Some(Shape::flat(*len)),
                Some(argument) => Some(shape_of(field, &operands_of(field, argument.clone())?)),
                None => None,
            })
        });
        let given: Vec<Option<Shape>> = given.collect::<Result<_, Mistake>>()?;

        let (mut order, mut free, mut known) = (Vec::new(), vec![[false; 2]; fields.len()], 0);
        let mut waiting: Vec<usize> = (0..fields.len()).collect();
        while !waiting.is_empty() {
            let is_ready =
                |&position: &usize| given[position].is_some() || dependencies(&fields[position]) & !known == 0;
            let names_itself = |&position: &usize| dependencies(&fields[position]) & !known == 1 << position;
            // Where lengths name each other, the first is chosen freely.
            let next = waiting.iter().position(is_ready).or_else(|| waiting.iter().position(names_itself));
            let position = waiting.remove(next.unwrap_or(0));
            let field = &fields[position];
            if given[position].is_none() {
                let has_length = [field.form.fixed_len().is_none() || field.form.is_nested(), field.form == Form::Rows];
                for (at, level) in
                    [&field.outer, field.data()].into_iter().enumerate().filter(|&(at, _)| has_length[at])
                {
                    check_knowable(field, level)?;
                    free[position][at] = level.len.is_none() || named(level.len) & !known != 0;
                }
            }
            order.push(position);
            known |= 1 << position;
        }
        Ok(Self { descriptor, target, given, order, free })
    }

    /// The variables that decide the shapes of `fields`, or those of the fields that they depend on. The lengths of one
    /// field's rows make one group, and every other variable is a group by itself.
    pub fn variables(&self, mut fields: FieldSet) -> Vec<Vec<DraftVariable>> {
        let mut groups = Vec::new();
        for &position in self.order.iter().rev() {
            let field = &self.descriptor.fields[position];
            if fields >> position & 1 == 0 || self.given[position].is_some() {
                continue;
            }
            fields |= dependencies(field);
            let [outer, rows] = self.free[position];
            groups.extend(rows.then(|| (0..CYCLE).map(|row| DraftVariable::RowLen(position, row)).collect()));
            groups.extend(outer.then(|| vec![DraftVariable::Len(position)]));
            groups.extend((field.form == Form::Value).then(|| vec![DraftVariable::State(position)]));
        }
        groups.reverse();
        groups
    }

    /// The shapes as far as they could be worked out, and what is in the way if they make no input.
    /// The requirements are taken in turn from the one at `first`.
    pub fn outline(&self, draft: &Draft, first: usize) -> (Sizes, Option<Obstacle>) {
        let mut sizes = Sizes::new(self.descriptor, self.target);
        let obstacle = self.walk(draft, first, &mut sizes).err();
        (sizes, obstacle)
    }

    fn walk(&self, draft: &Draft, first: usize, sizes: &mut Sizes) -> Result<(), Obstacle> {
        let obstacle = |progress, fields| Obstacle { progress, fields, requirement: None };
        let fields = self.descriptor.fields;
        for (met, &position) in self.order.iter().enumerate() {
            let shape = match &self.given[position] {
                Some(shape) => Some(shape.clone()),
                None => self.shape(position, draft, sizes),
            };
            sizes.learn(position, shape.ok_or_else(|| obstacle(met, dependencies(&fields[position])))?);
        }
        for (position, field) in fields.iter().enumerate() {
            let (shape, itself) = (sizes.shape(position), 1 << position);
            let is_derived = self.given[position].is_none() && self.free[position] == [false; 2];
            if !is_derived && dependencies(field) != 0 && !sizes.has_declared_lengths(position) {
                return Err(obstacle(fields.len() + position, itself | dependencies(field)));
            }
            if field.values.is_some() && shape.elements() > 0 && domain(sizes, position, field).is_none() {
                return Err(obstacle(fields.len() + position, itself | named(field.values)));
            }
        }
        let requirements = self.descriptor.requirements;
        for (met, at) in (first..requirements.len()).chain(0..first).enumerate() {
            if !matches!(sizes.evaluate(&requirements[at], 0), Some(Ok(true))) {
                let (progress, fields) = (2 * fields.len() + met, named(Some(requirements[at])));
                return Err(Obstacle { progress, fields, requirement: Some(at) });
            }
        }
        let bytes = fields.iter().enumerate().map(|(at, field)| sizes.shape(at).elements() * field.element.bytes());
        if bytes.sum::<usize>() > self.target.tile_bytes() { Err(obstacle(usize::MAX, 0)) } else { Ok(()) }
    }

    /// `None` if a contract of the field cannot be computed, or gives what the field cannot hold.
    fn shape(&self, position: usize, draft: &Draft, sizes: &Sizes) -> Option<Shape> {
        let field = &self.descriptor.fields[position];
        let length = |level: &Placement, variable, row, limit: Option<usize>| {
            let limit = limit.unwrap_or(usize::MAX).min(self.target.tile_bytes());
            match level.len.and_then(|formula| sizes.evaluate(&formula, row)) {
                Some(declared) => declared.ok().filter(|&len| len <= limit),
                None => Some(draft[variable].clamp(0, limit as i128) as usize),
            }
        };
        let longest = || field.max_len(self.target);
        Some(match field.form {
            Form::Value => {
                let rank = domain(sizes, position, field)?.clamp(draft[DraftVariable::State(position)]);
                Shape { value: field.element.value_of(rank), ..Shape::flat(1) }
            }
            Form::Scalar => Shape::flat(1),
            Form::Array(len) => Shape::flat(len),
            Form::Vector => Shape::flat(length(&field.outer, DraftVariable::Len(position), 0, longest())?),
            Form::ScalarRows | Form::Rows => {
                let most = field.max_rows(self.target).map_or(MOST_ROWS, |most| most.min(MOST_ROWS));
                let (rows, longest) = (length(&field.outer, DraftVariable::Len(position), 0, Some(most))?, longest());
                // Rows whose lengths name each other are most likely to agree if they are all the same.
                let variable = |row| DraftVariable::RowLen(position, if field.data().len.is_some() { 0 } else { row });
                let len = |row| field.form.fixed_len().or_else(|| length(field.data(), variable(row), row, longest));
                Shape::nested((0..rows).map(len).collect::<Option<Vec<_>>>()?)
            }
        })
    }
}

/// The values that the field at `position` may hold, or `None` if there are none.
pub(super) fn domain(sizes: &Sizes, position: usize, field: &FieldDescriptor) -> Option<Domain> {
    match sizes.interval(position) {
        Some(interval) => Domain::new(&interval.ok()?),
        None => Some(Domain::whole(field.element)),
    }
}

/// The length of a bare pointer would be a guess, and an overrun no fault of the body.
fn check_knowable(field: &FieldDescriptor, level: &Placement) -> Result<(), Mistake> {
    if level.layout.max_len().is_some() || level.len.is_some() {
        return Ok(());
    }
    let given = format!("a {} edge with no `len`", level.layout);
    Err(Mistake::new(
        MistakeKind::Missing,
        field.name,
        given,
        "`len = ..` in its attribute, or a generator that sets it",
    ))
}
