//! The keys by which files and assignments name fields.

use crate::descriptor::Descriptor;

/// The position of a field, and a row of it unless the whole field is meant.
pub(super) type FieldIndex = (usize, Option<usize>);

/// What `key` names: `field` in either spelling, or `field.N`.
pub(super) fn parse(descriptor: &Descriptor, key: &str) -> Option<FieldIndex> {
    let of_row = key.rsplit_once('.').and_then(|(name, row)| Some((name, Some(row.parse().ok()?))));
    let (name, row) = of_row.unwrap_or((key, None));
    Some((descriptor.field_position(name)?, row))
}
