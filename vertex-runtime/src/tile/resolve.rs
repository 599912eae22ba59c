//! Checks a binding against the declaration, as far as that can be done before anything has an address.

use std::fmt;

use super::{Argument, Binding, Located, Mistake, MistakeKind as Kind};
use crate::{
    descriptor::{Descriptor, FieldDescriptor, Form, Formula, Role, Shape, closest},
    numbers::{ElementType, Precision, Value, Values},
    target::Target,
    vertex::{Instance, unwind},
};

/// Where the contents of one edge or row come from.
#[derive(Clone, Debug)]
pub(crate) enum Source<P> {
    Values(Values),
    Located(P),
    Unwritten(usize),
}

impl<P: Located> Source<P> {
    /// What the host gives, which for state is everything.
    pub fn bytes(&self) -> &[u8] {
        if let Self::Values(values) = self { values.bytes() } else { &[] }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Located(located) => located.element_and_len().1,
            Self::Unwritten(len) => *len,
        }
    }
}

/// A binding whose types and sizes are known.
pub(crate) struct Resolved<P> {
    pub instance: &'static Instance,
    /// For each field, its one source or those of its rows. A field with a mistake may have none.
    pub sources: Vec<Vec<Source<P>>>,
    pub cycles: Option<u64>,
    pub mistakes: Vec<Mistake>,
}

/// A field or one of its rows, as messages and files name it.
#[derive(Clone, Copy)]
pub(crate) struct Key(pub &'static FieldDescriptor, pub usize);

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.form.is_nested() { write!(f, "{}.{}", self.0.name, self.1) } else { f.write_str(self.0.name) }
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn resolve<P: Located>(binding: Binding<P>, target: Target) -> Resolved<P> {
    let descriptor = binding.instance.descriptor();
    let count = descriptor.fields.len();
    let mut sizes = Sizes::new(descriptor, target);
    let mut mistakes: Vec<_> = binding.unknown.iter().map(|name| unknown_field(descriptor, name)).collect();
    let mut sources = Vec::with_capacity(count);
    let mut absent = Vec::new();
    for (position, (field, argument)) in descriptor.fields.iter().zip(binding.arguments).enumerate() {
        mistakes.extend(unavailable(field, target));
        let given = argument.map(|argument| sources_of(field, argument));
        match &given {
            Some(Ok(given)) => sizes.learn(position, shape_of(field, given)),
            Some(Err(mistake)) => mistakes.push(mistake.clone()),
            None => absent.push(position),
        }
        sources.push(given.and_then(Result::ok).unwrap_or_default());
    }

    // A length may name a later field whose own length is declared, so go round until nothing is learnt.
    let mut unsized_count = 0;
    while absent.len() != unsized_count {
        unsized_count = absent.len();
        absent.retain(|&position| {
            let field = &descriptor.fields[position];
            let made = matches!(field.role, Role::Output | Role::InOut).then(|| sizes.declared(position)).flatten();
            let Some(made) = made else { return true };
            match made {
                Ok(lens) => {
                    sources[position] = lens.into_iter().map(Source::Unwritten).collect();
                    sizes.learn(position, shape_of(field, &sources[position]));
                }
                Err(mistake) => mistakes.push(mistake),
            }
            false
        });
    }
    mistakes.extend(absent.into_iter().filter_map(|position| missing(&descriptor.fields[position])));
    for position in 0..count {
        sizes.check_field(position, &mut mistakes);
    }
    mistakes.extend(descriptor.requirements.iter().filter_map(|requirement| sizes.check_requirement(requirement)));
    let cycles = descriptor.cycles.filter(|_| mistakes.is_empty()).and_then(|cycles| sizes.evaluate(&cycles, 0)?.ok());
    Resolved { instance: binding.instance, sources, cycles: cycles.map(|cycles| cycles as u64), mistakes }
}

fn unknown_field(descriptor: &Descriptor, name: &str) -> Mistake {
    let names = || descriptor.fields.iter().map(|field| field.name);
    let needed = match closest(name, names()).first() {
        Some(near) => format!("a field that it has, such as `{near}`"),
        None => format!("one of its fields: {}", names().collect::<Vec<_>>().join(", ")),
    };
    Mistake::new(Kind::Unknown, name, "a field that the vertex does not have", needed)
}

/// Why `target` cannot have the field at all.
pub(crate) fn unavailable(field: &FieldDescriptor, target: Target) -> Option<Mistake> {
    let needed = match field.layouts(target) {
        Err(layout) => {
            let targets = Target::ALL.into_iter().filter(|&other| layout.on(other, 1).is_some()).map(Target::name);
            format!("a target with {layout}: {}", targets.collect::<Vec<_>>().join(" or "))
        }
        Ok(_) if field.element == ElementType::Quarter && target != Target::Ipu21 => {
            "a target with quarter: ipu21".into()
        }
        Ok(_) => return None,
    };
    Some(Mistake::new(Kind::Target, field.name, format!("target {target}"), needed))
}

/// A field whose length is declared is not itself missing when that length waits on another field's mistake.
fn missing(field: &FieldDescriptor) -> Option<Mistake> {
    let has_len = field.form.fixed_len().is_some() || field.data().len.is_some();
    let is_sized = has_len && (!field.form.is_nested() || field.outer.len.is_some());
    let needed = match field.form {
        _ if is_sized && matches!(field.role, Role::Output | Role::InOut) => return None,
        Form::Value | Form::Scalar => format!("one {}", field.element),
        Form::Array(len) => format!("{} of {}", counted(len, "element"), field.element),
        Form::Vector => format!("a vector of {}", field.element),
        Form::Rows | Form::ScalarRows => format!("rows of {}", field.element),
    };
    Some(Mistake::new(Kind::Missing, field.name, "nothing", needed))
}

pub(crate) fn sources_of<P: Located>(
    field: &'static FieldDescriptor,
    argument: Argument<P>,
) -> Result<Vec<Source<P>>, Mistake> {
    let rows = match (argument, field.form) {
        (Argument::Rows(rows), Form::Rows | Form::ScalarRows) => rows,
        (Argument::Numbers(numbers), Form::ScalarRows) => numbers.into_iter().map(Argument::Number).collect(),
        (Argument::Values(values), Form::ScalarRows) => {
            let single = |bytes: &[u8]| Argument::Values(Values::from_bytes(values.element(), bytes.to_vec()));
            values.bytes().chunks(values.element().bytes()).map(single).collect()
        }
        (Argument::Numbers(numbers), Form::Rows) if numbers.is_empty() => Vec::new(),
        (_, Form::Rows | Form::ScalarRows) => {
            return Err(Mistake::new(Kind::Nesting, field.name, "one vector", "rows"));
        }
        (flat, _) => return Ok(vec![source_of(Key(field, 0), flat)?]),
    };
    rows.into_iter().enumerate().map(|(row, argument)| source_of(Key(field, row), argument)).collect()
}

fn source_of<P: Located>(key: Key, argument: Argument<P>) -> Result<Source<P>, Mistake> {
    let Key(field, _) = key;
    let typed = |element: ElementType, source| {
        if element == field.element {
            Ok(source)
        } else {
            Err(Mistake::new(Kind::ElementType, key, element, field.element))
        }
    };
    match argument {
        Argument::Rows(_) => Err(Mistake::new(Kind::Nesting, key, "rows", "one vector")),
        Argument::Located(_) | Argument::Unwritten(_) if field.role.is_state() => {
            Err(Mistake::new(Kind::Nesting, key, "a place in memory", "values, since it is state"))
        }
        Argument::Number(number) => converted(key, [number]),
        Argument::Numbers(numbers) => converted(key, numbers),
        Argument::Values(values) if field.form == Form::Value && values.element() != field.element => {
            converted(key, values.iter())
        }
        Argument::Values(values) => typed(values.element(), Source::Values(values)),
        Argument::Located(located) => typed(located.element_and_len().0, Source::Located(located)),
        Argument::Unwritten(len) => Ok(Source::Unwritten(len)),
    }
}

fn converted<P>(key: Key, numbers: impl IntoIterator<Item = Value>) -> Result<Source<P>, Mistake> {
    let element = key.0.element;
    Values::convert(numbers, element, Precision::Rounded).map(Source::Values).map_err(|(at, value)| {
        let given =
            if key.0.form.fixed_len() == Some(1) { value.to_string() } else { format!("{value} at element {at}") };
        Mistake::new(Kind::Range, key, given, range_of(element))
    })
}

/// The values that `element` holds, in words.
pub(crate) fn range_of(element: ElementType) -> String {
    match element.integer_range() {
        Some((least, greatest)) => format!("a whole number from {least} to {greatest} ({element})"),
        None if element == ElementType::Half => "a number within 65504 of zero (half)".to_owned(),
        None => format!("a number within {:e} of zero (float)", f32::MAX),
    }
}

pub(crate) fn shape_of<P: Located>(field: &FieldDescriptor, sources: &[Source<P>]) -> Shape {
    match sources {
        _ if field.form.is_nested() => Shape::nested(sources.iter().map(Source::len)),
        [Source::Values(values)] if field.form == Form::Value => {
            Shape { value: values.iter().next().unwrap_or(Value::Integer(0)), ..Shape::flat(values.len()) }
        }
        _ => Shape::flat(sources[0].len()),
    }
}

/// The shapes of a vertex's fields, as far as they are known.
pub(crate) struct Sizes {
    descriptor: &'static Descriptor,
    target: Target,
    shapes: Vec<Shape>,
    known: u64,
}

impl Sizes {
    pub fn new(descriptor: &'static Descriptor, target: Target) -> Self {
        unwind::install_hook();
        Self { descriptor, target, shapes: vec![Shape::flat(0); descriptor.fields.len()], known: 0 }
    }

    pub fn learn(&mut self, position: usize, shape: Shape) {
        self.shapes[position] = shape;
        self.known |= 1 << position;
    }

    /// `None` if it names a field that is not known. The error is the message of its panic.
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
    pub fn length(&self, name: impl ToString, formula: &Formula<usize>, row: usize) -> Option<Result<usize, Mistake>> {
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
    pub fn data_len(&self, key: Key) -> Option<Result<usize, Mistake>> {
        key.0.form.fixed_len().map(Ok).or_else(|| self.length(key, key.0.data().len.as_ref()?, key.1))
    }

    /// The declared length of the field, or of each of its rows.
    fn declared(&self, position: usize) -> Option<Result<Vec<usize>, Mistake>> {
        let field = &self.descriptor.fields[position];
        let rows = if field.form.is_nested() { self.length(field.name, field.outer.len.as_ref()?, 0)? } else { Ok(1) };
        match rows {
            Ok(rows) => (0..rows).map(|row| self.data_len(Key(field, row))).collect(),
            Err(mistake) => Some(Err(mistake)),
        }
    }

    fn check_field(&self, position: usize, mistakes: &mut Vec<Mistake>) {
        if self.known >> position & 1 == 0 {
            return;
        }
        let (field, shape) = (&self.descriptor.fields[position], &self.shapes[position]);
        let mut check =
            |name: &dyn fmt::Display, noun, len, declared, formula: Option<Formula<usize>>, limit: Option<usize>| {
                let mistake = match (declared, limit) {
                    (Some(Err(mistake)), _) => mistake,
                    (Some(Ok(declared)), _) if declared != len => {
                        let why = formula.map_or(String::new(), |formula| format!(" (len = {})", formula.text));
                        Mistake::new(Kind::Length, name, counted(len, noun), format!("{declared}{why}"))
                    }
                    (_, Some(limit)) if len > limit => Mistake::new(
                        Kind::Limit,
                        name,
                        counted(len, noun),
                        format!("at most {limit}, the limit of its layout"),
                    ),
                    _ => return true,
                };
                mistakes.push(mistake);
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
            check(&Key(field, row), "element", piece.len, self.data_len(Key(field, row)), field.data().len, limit);
        }
    }

    fn check_requirement(&self, requirement: &Formula<bool>) -> Option<Mistake> {
        let needed = match self.evaluate(requirement, 0)? {
            Ok(true) => return None,
            Ok(false) => format!("`{}`", requirement.text),
            Err(panic) => format!("`{}` ({panic})", requirement.text),
        };
        let field =
            if let &[only] = requirement.reads { Some(self.descriptor.fields[only].name.to_owned()) } else { None };
        Some(Mistake { field, ..Mistake::of_vertex(Kind::Requirement, self.inputs(requirement), needed) })
    }
}
