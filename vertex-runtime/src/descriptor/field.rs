//! One field of a vertex, as data.

use std::fmt;

use super::{Formula, LayoutKind, ValueRange};
use crate::{
    finding::{Levels, Location},
    numbers::ElementType,
    target::Target,
};

/// What a body may do with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An edge that it reads.
    Input,
    /// An edge that it writes, all of it.
    Output,
    /// An edge that it reads and writes.
    InOut,
    /// State that it reads.
    Constant,
    /// State that it reads and writes.
    State,
}

impl Role {
    /// Whether the body may change the field.
    pub const fn is_writable(self) -> bool {
        matches!(self, Self::Output | Self::InOut | Self::State)
    }

    /// Whether the field belongs to the vertex, and is not connected to a tensor.
    pub const fn is_state(self) -> bool {
        matches!(self, Self::Constant | Self::State)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Input => "Input",
            Self::Output => "Output",
            Self::InOut => "InOut",
            Self::Constant => "constant",
            Self::State => "State",
        })
    }
}

/// How many elements a field has, and where they are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One element, in the vertex state.
    Value,
    /// So many elements, in the vertex state.
    Array(usize),
    /// A pointer to one element.
    Scalar,
    /// A pointer to a vector.
    Vector,
    /// A pointer to a table of pointers to single elements.
    ScalarRows,
    /// A pointer to a table of vectors.
    Rows,
}

impl Form {
    /// Whether the field has rows.
    pub const fn is_nested(self) -> bool {
        matches!(self, Self::ScalarRows | Self::Rows)
    }

    /// Whether the elements are in the vertex state itself.
    pub const fn is_inline(self) -> bool {
        matches!(self, Self::Value | Self::Array(_))
    }

    /// The length of the field, or of each row, where the type fixes it.
    pub const fn fixed_len(self) -> Option<usize> {
        match self {
            Self::Value | Self::Scalar | Self::ScalarRows => Some(1),
            Self::Array(len) => Some(len),
            Self::Vector | Self::Rows => None,
        }
    }
}

/// What is declared of one level of a field: the field itself, or each of its rows.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// How vertex state, or the table of rows, points at it.
    pub layout: LayoutKind,
    /// The least alignment of its address, in bytes.
    pub align: usize,
    /// Whether it must lie in interleaved memory.
    pub interleaved: bool,
    /// How long it must be.
    pub len: Option<Formula<usize>>,
}

/// A field of one instantiation.
#[derive(Clone, Copy, Debug)]
pub struct FieldDescriptor {
    /// Poplar's name for it, such as `numPartials`.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Where it is declared.
    pub location: Location,
    /// The type of its elements, as stored.
    pub element: ElementType,
    /// What the body may do with it.
    pub role: Role,
    /// How many elements it has, and where.
    pub form: Form,
    /// Its data, or its table of rows.
    pub outer: Placement,
    /// Each of its rows.
    pub rows: Option<Placement>,
    /// The bytes past the end of its data that a body may read. They hold poison.
    pub over_read: u8,
    /// The range that its elements must be in.
    pub values: Option<Formula<ValueRange>>,
    /// The level of each kind of finding on it, where the field or its vertex sets one.
    pub levels: Levels,
}

impl FieldDescriptor {
    /// The level that holds the elements.
    pub const fn data(&self) -> &Placement {
        match &self.rows {
            Some(rows) => rows,
            None => &self.outer,
        }
    }

    /// The layouts of the field and of its rows on `target`.
    ///
    /// # Errors
    /// The layout that the target does not have.
    pub fn layouts(&self, target: Target) -> Result<(LayoutKind, Option<LayoutKind>), LayoutKind> {
        let on_target = |level: &Placement| level.layout.on(target, level.align).ok_or(level.layout);
        Ok((on_target(&self.outer)?, self.rows.as_ref().map(on_target).transpose()?))
    }

    /// The most elements in the field, or in each row, that its layout on `target` can count.
    pub fn max_len(&self, target: Target) -> Option<usize> {
        match self.layouts(target).ok()? {
            (list, _) if list.is_list() => Some(list.max_row_len(self.data().align)),
            (outer, rows) => rows.unwrap_or(outer).max_len(),
        }
    }

    /// The most rows that its layout on `target` can count.
    pub fn max_rows(&self, target: Target) -> Option<usize> {
        let (outer, rows) = self.layouts(target).ok()?;
        rows.and(outer.max_len())
    }

    /// Bytes in one entry of its table of rows on `target`, or 0 if it has none.
    pub(crate) fn table_entry_bytes(&self, target: Target) -> usize {
        match self.layouts(target) {
            Ok((list, _)) if list.is_list() => 4,
            Ok((_, Some(rows))) => rows.bytes_and_align().0,
            _ => 0,
        }
    }

    /// Its size and alignment in vertex state on `target`.
    pub(super) fn bytes_and_align(&self, target: Target) -> (usize, usize) {
        match self.form.fixed_len().filter(|_| self.form.is_inline()) {
            Some(len) => (len * self.element.bytes(), self.element.bytes()),
            None => self.outer.layout.on(target, self.outer.align).unwrap_or(self.outer.layout).bytes_and_align(),
        }
    }
}
