//! Holds the format that a file states for its quarters against the metadata that the vertex is given.
//!
//! A declaration does not link quarters to their metadata, so the link is made by name.

use super::array::Dtype;
use crate::{
    binding::{Argument, Binding, Mistake, MistakeKind},
    descriptor::{Descriptor, FieldDescriptor, FieldRow, Role, fold_spelling},
    numbers::{ElementType, QuarterFormat, QuarterMetadata},
};

/// What is left of the name of a metadata field without that word: `src` for `srcMetadata`, and nothing for `metadata`.
fn qualifier(field: &FieldDescriptor) -> Option<String> {
    let name: String = fold_spelling(field.name).collect();
    let is_given_bytes = field.element == ElementType::U8 && field.role != Role::Output;
    let (before, after) = name.split_once("metadata").or_else(|| name.split_once("meta")).filter(|_| is_given_bytes)?;
    Some(format!("{before}{after}"))
}

/// The position of the field that has the metadata of the quarters in `field`.
fn metadata_of(descriptor: &Descriptor, field: &FieldDescriptor) -> Option<usize> {
    let fields = descriptor.fields.iter().enumerate();
    let candidates = Vec::from_iter(fields.filter_map(|(position, field)| Some((position, qualifier(field)?))));
    let named = |name: &str| candidates.iter().find(|(_, qualifier)| qualifier == name);
    let quarters = descriptor.fields.iter().filter(|field| field.element == ElementType::Quarter).count();
    let only = candidates.first().filter(|_| candidates.len() == 1 && quarters == 1);
    named(&String::from_iter(fold_spelling(field.name))).or(named("")).or(only).map(|&(position, _)| position)
}

fn bytes_of(argument: &Argument) -> Vec<u8> {
    match argument {
        Argument::Values(values) => values.bytes().to_vec(),
        Argument::Rows(rows) => rows.iter().flat_map(bytes_of).collect(),
        _ => Vec::new(),
    }
}

/// Refuses the field at `position` if its metadata has another format than its file stated. `stated` has an entry for
/// each row. The metadata is one byte for the field, or one for each row.
pub(super) fn check(binding: &Binding, position: usize, stated: &[Option<QuarterFormat>]) -> Option<Mistake> {
    let descriptor = binding.instance.descriptor();
    let field = &descriptor.fields[position];
    let metadata = metadata_of(descriptor, field)?;
    let bytes = bytes_of(binding.arguments[metadata].as_ref()?);
    if bytes.len() != 1 && bytes.len() != stated.len() {
        return None;
    }
    stated.iter().zip(bytes.iter().cycle()).enumerate().find_map(|(row, (stated, &byte))| {
        let format = QuarterMetadata::from_bits(byte).format();
        let stated = stated.filter(|&stated| stated != format)?;
        let given = format!("{}, which is {stated:?}", Dtype::Fnuz(stated));
        let name = descriptor.fields[metadata].name;
        let needed =
            format!("{}, since `{name}` is {byte}, which says {format:?} (bit 7 is set for F143)", Dtype::Fnuz(format));
        Some(Mistake::new(MistakeKind::ElementType, FieldRow(field, row), given, needed))
    })
}
