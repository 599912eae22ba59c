//! Checks a binding against the declaration, as far as that can be done before anything has an address.

use super::{
    argument::{Argument, Binding, Located},
    mistake::{Mistake, MistakeKind as Kind, range_of},
    sizes::Sizes,
};
use crate::{
    descriptor::{Descriptor, FieldDescriptor, FieldRow, Form, Role, Shape, closest},
    numbers::{ElementType, Precision, Value, Values},
    target::Target,
    text::counted,
    vertex::Instance,
};

/// The contents of one field or row: an [`Argument`] that has been converted to the field's type.
#[derive(Clone, Debug)]
pub(crate) enum Operand<P> {
    Values(Values),
    Located(P),
    Unwritten(usize),
}

impl<P: Located> Operand<P> {
    /// The bytes that the host gave, if any. State is always given this way.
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
    /// For each field, its one operand or those of its rows. A field with a mistake may have none.
    pub operands: Vec<Vec<Operand<P>>>,
    pub cycles: Option<u64>,
    pub mistakes: Vec<Mistake>,
}

/// Converts the arguments to the types of their fields, sizes the Outputs that are not given, and checks the contracts.
pub(crate) fn resolve<P: Located>(binding: Binding<P>, target: Target) -> Resolved<P> {
    let descriptor = binding.instance.descriptor();
    let count = descriptor.fields.len();
    let mut sizes = Sizes::new(descriptor, target);
    let mut mistakes: Vec<_> = binding.unknown.iter().map(|name| unknown_field(descriptor, name)).collect();
    if let Err(why) = binding.instance.runnable() {
        mistakes.push(Mistake::of_vertex(Kind::Body, "a C++ file".to_owned(), format!("one that loads, but {why}")));
    }
    let mut operands = Vec::with_capacity(count);
    let mut absent = Vec::new();
    for (position, (field, argument)) in descriptor.fields.iter().zip(binding.arguments).enumerate() {
        mistakes.extend(unavailable(field, target));
        let given = argument.map(|argument| operands_of(field, argument));
        match &given {
            Some(Ok(given)) => sizes.learn(position, shape_of(field, given)),
            Some(Err(mistake)) => mistakes.push(mistake.clone()),
            None => absent.push(position),
        }
        operands.push(given.and_then(Result::ok).unwrap_or_default());
    }

    // A length may name a later field whose own length is declared, so repeat until a pass sizes no more fields.
    let mut unsized_count = 0;
    while absent.len() != unsized_count {
        unsized_count = absent.len();
        absent.retain(|&position| {
            let field = &descriptor.fields[position];
            let made = matches!(field.role, Role::Output | Role::InOut).then(|| sizes.declared(position)).flatten();
            let Some(made) = made else { return true };
            match made {
                Ok(lens) => {
                    operands[position] = lens.into_iter().map(Operand::Unwritten).collect();
                    sizes.learn(position, shape_of(field, &operands[position]));
                }
                Err(mistake) => mistakes.push(mistake),
            }
            false
        });
    }
    mistakes.extend(absent.into_iter().filter_map(|position| missing(&descriptor.fields[position])));
    for (position, operands) in operands.iter().enumerate() {
        sizes.check_field(position, &mut mistakes);
        mistakes.extend(sizes.check_values(position, operands.first().map_or(&[], Operand::bytes)));
    }
    mistakes.extend(descriptor.requirements.iter().filter_map(|requirement| sizes.check_requirement(requirement)));
    let cycles = if mistakes.is_empty() { sizes.cycles() } else { None };
    let cycles = cycles.and_then(|cycles| cycles.map_err(|mistake| mistakes.push(mistake)).ok());
    Resolved { instance: binding.instance, operands, cycles, mistakes }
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
    let layout = field.layouts(target).err()?;
    let targets = Target::ALL.into_iter().filter(|&other| layout.on(other, 1).is_some()).map(Target::name);
    let needed = format!("a target with {layout}: {}", targets.collect::<Vec<_>>().join(" or "));
    Some(Mistake::new(Kind::Target, field.name, format!("target {target}"), needed))
}

/// The mistake of not giving `field`. An Output or InOut with a declared length has none of its own: it is unsized
/// only because of a mistake in a field that the length names.
fn missing(field: &FieldDescriptor) -> Option<Mistake> {
    let has_len = field.form.fixed_len().is_some() || field.data().len.is_some();
    let is_sized = has_len && (!field.form.is_nested() || field.outer.len.is_some());
    let needed = match field.form {
        _ if is_sized && matches!(field.role, Role::Output | Role::InOut) => return None,
        Form::Value | Form::Scalar => format!("one {}", field.element),
        Form::Array(len) => format!("{} of {}", counted(len, "element"), field.element),
        Form::Vector if field.role == Role::Output => {
            format!("a size, since it declares no `len`: a vector of {}, or `Unwritten(len)`", field.element)
        }
        Form::Vector => format!("a vector of {}", field.element),
        Form::Rows | Form::ScalarRows => format!("rows of {}", field.element),
    };
    Some(Mistake::new(Kind::Missing, field.name, "nothing", needed))
}

/// Converts `argument` to one operand, or to one for each row of a field that has rows.
pub(crate) fn operands_of<P: Located>(
    field: &'static FieldDescriptor,
    argument: Argument<P>,
) -> Result<Vec<Operand<P>>, Mistake> {
    let rows = match (argument, field.form) {
        (Argument::Refused(mistake), _) => return Err(*mistake),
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
        (flat, _) => return Ok(vec![operand_of(FieldRow(field, 0), flat)?]),
    };
    rows.into_iter().enumerate().map(|(row, argument)| operand_of(FieldRow(field, row), argument)).collect()
}

fn operand_of<P: Located>(row: FieldRow, argument: Argument<P>) -> Result<Operand<P>, Mistake> {
    let FieldRow(field, _) = row;
    let typed = |element: ElementType, operand| {
        if element == field.element {
            Ok(operand)
        } else {
            Err(Mistake::new(Kind::ElementType, row, element, field.element))
        }
    };
    match argument {
        Argument::Refused(mistake) => Err(*mistake),
        Argument::Rows(_) => Err(Mistake::new(Kind::Nesting, row, "rows", "one vector")),
        Argument::Located(_) | Argument::Unwritten(_) if field.role.is_state() => {
            Err(Mistake::new(Kind::Nesting, row, "a place in memory", "values, since it is state"))
        }
        Argument::Number(number) => converted(row, [number]),
        Argument::Numbers(numbers) => converted(row, numbers),
        Argument::Values(values) if field.form == Form::Value && values.element() != field.element => {
            converted(row, values.iter())
        }
        Argument::Values(values) => typed(values.element(), Operand::Values(values)),
        Argument::Located(located) => typed(located.element_and_len().0, Operand::Located(located)),
        Argument::Unwritten(len) => Ok(Operand::Unwritten(len)),
    }
}

fn converted<P>(row: FieldRow, numbers: impl IntoIterator<Item = Value>) -> Result<Operand<P>, Mistake> {
    let element = row.0.element;
    Values::convert(numbers, element, Precision::Rounded)
        .map(Operand::Values)
        .map_err(|(at, value)| Mistake::out_of_range(row, at, value, range_of(element)))
}

/// What a contract can know of a field that has these operands.
pub(crate) fn shape_of<P: Located>(field: &FieldDescriptor, operands: &[Operand<P>]) -> Shape {
    match operands {
        _ if field.form.is_nested() => Shape::nested(operands.iter().map(Operand::len)),
        [Operand::Values(values)] if field.form == Form::Value => {
            Shape { value: values.iter().next().unwrap_or(Value::Integer(0)), ..Shape::flat(values.len()) }
        }
        _ => Shape::flat(operands[0].len()),
    }
}
