//! Expressions over the sizes and state of a vertex, which binding evaluates.

use std::{fmt, ops::Index};

use crate::numbers::Value;

/// What a contract can know of a field: its length, the lengths of its rows, and the value of scalar state.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub(crate) len: usize,
    pub(crate) rows: Vec<Shape>,
    pub(crate) value: Value,
}

impl Shape {
    pub(crate) const fn flat(len: usize) -> Self {
        Self { len, rows: Vec::new(), value: Value::Integer(0) }
    }

    pub(crate) fn nested(lens: impl IntoIterator<Item = usize>) -> Self {
        let rows: Vec<Self> = lens.into_iter().map(Self::flat).collect();
        Self { len: rows.len(), rows, value: Value::Integer(0) }
    }

    /// The number of elements, or of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements, or no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of elements, in all of the rows if there are any.
    pub(crate) fn elements(&self) -> usize {
        if self.rows.is_empty() { self.len } else { self.row_lens().sum() }
    }

    /// The length of each row.
    pub fn row_lens(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.rows.iter().map(Self::len)
    }
}

impl Index<usize> for Shape {
    type Output = Self;

    fn index(&self, row: usize) -> &Self {
        &self.rows[row]
    }
}

/// An expression from a declaration: a length, a range of values, a requirement or a cycle estimate.
pub struct Formula<T> {
    /// The expression as it was written.
    pub text: &'static str,
    /// The positions of the fields that it names.
    pub reads: &'static [usize],
    /// Evaluates it over the shapes of all fields, for one row.
    #[doc(hidden)]
    pub evaluate: fn(&[Shape], usize) -> T,
}

impl<T> Clone for Formula<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Formula<T> {}

impl<T> fmt::Debug for Formula<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}
