//! The name of one row of a field.

use std::fmt;

use super::FieldDescriptor;

/// A field and one of its rows, which messages and files write as `field.N`. A field without rows has only row 0,
/// and is written by its name alone.
#[derive(Clone, Copy)]
pub(crate) struct FieldRow(pub &'static FieldDescriptor, pub usize);

impl fmt::Display for FieldRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.form.is_nested() { write!(f, "{}.{}", self.0.name, self.1) } else { f.write_str(self.0.name) }
    }
}
