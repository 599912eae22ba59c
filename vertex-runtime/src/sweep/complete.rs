//! Makes the fields of a case that its generator has not, from the declaration alone.

use super::Case;
use crate::{
    binding::{
        Argument, Mistake, MistakeKind,
        resolve::{operands_of, shape_of},
        sizes::Sizes,
    },
    descriptor::{FieldDescriptor, FieldRow, Form, LayoutKind, Placement, Role},
    numbers::{ElementType, Value},
    target::Target,
};

/// The error is why these choices make no input.
pub(super) fn complete(case: &mut Case, target: Target) -> Result<(), Mistake> {
    let descriptor = case.binding.instance().descriptor();
    let mut sizes = Sizes::new(descriptor, target);
    let mut waiting: Vec<usize> = (0..descriptor.fields.len()).collect();
    while !waiting.is_empty() {
        let waits_on =
            |level: &Placement| level.len.is_some_and(|len| len.reads.iter().any(|read| waiting.contains(read)));
        let is_ready = |&position: &usize| {
            let field = &descriptor.fields[position];
            case.binding.arguments[position].is_some() || !waits_on(&field.outer) && !waits_on(field.data())
        };
        // Where lengths name each other, the first is chosen freely.
        let position = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
        let field = &descriptor.fields[position];
        let argument = match case.binding.arguments[position].take() {
            Some(argument) => argument,
            None => make(case, field, &sizes, target)?,
        };
        sizes.learn(position, shape_of(field, &operands_of(field, argument.clone())?));
        case.binding.arguments[position] = Some(argument);
    }
    Ok(())
}

fn make(case: &mut Case, field: &'static FieldDescriptor, sizes: &Sizes, target: Target) -> Result<Argument, Mistake> {
    if field.form == Form::Value {
        return Ok(match field.element.integer_range() {
            _ if field.element == ElementType::Bool => case.flag().into(),
            Some((_, greatest)) => Argument::Number(Value::Integer(greatest.min(case.size() as i128))),
            None => case.values(field.element, 1).into(),
        });
    }
    let rows = match field.outer.len.and_then(|len| sizes.length(field.name, &len, 0)) {
        _ if !field.form.is_nested() => 1,
        Some(rows) => rows?,
        None => free(field, &field.outer, || case.below(8))?,
    };
    let (mut pieces, mut bytes, mut alike) = (Vec::new(), 0, None);
    for row in 0..rows {
        let len = match sizes.data_len(FieldRow(field, row)) {
            Some(len) => len?,
            None if field.data().len.is_some() => *alike.get_or_insert_with(|| case.size()),
            None => free(field, field.data(), || case.size())?,
        };
        bytes += len * field.element.bytes();
        if bytes > target.tile_bytes() {
            return Err(Mistake::new(
                MistakeKind::Memory,
                field.name,
                "sizes that multiply out too big",
                "data that fits the tile",
            ));
        }
        pieces.push(if field.role == Role::Output {
            Argument::Unwritten(len)
        } else {
            case.values(field.element, len).into()
        });
    }
    Ok(if field.form.is_nested() { Argument::Rows(pieces) } else { pieces.remove(0) })
}

/// A length of the sweep's own choosing. For a bare pointer that would be a guess, and an overrun no fault of the body.
fn free(field: &FieldDescriptor, level: &Placement, choose: impl FnOnce() -> usize) -> Result<usize, Mistake> {
    let layout: LayoutKind = level.layout;
    if layout.max_len().is_none() && level.len.is_none() {
        let given = format!("a {layout} edge with no `len`");
        return Err(Mistake::new(
            MistakeKind::Missing,
            field.name,
            given,
            "`len = ..` in its attribute, or a generator that sets it",
        ));
    }
    Ok(choose())
}
