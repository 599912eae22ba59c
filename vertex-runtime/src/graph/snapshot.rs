//! The contents of a tensor as the host sees them, with the elements that nothing has written marked.

use std::fmt;

use crate::text::{write_element, write_list};

/// What a tensor held at one moment.
///
/// It prints as nested lists, with `unwritten` for an element that has no value. A tensor of more than 1,000 elements
/// shows only the ends of each axis, unless the format is `{:#}`. In fast mode every element counts as written.
///
/// ```
/// use vertex_runtime::{graph::{Graph, Program}, prelude::*};
///
/// let mut graph = Graph::default();
/// let x = graph.variable::<f32>("x", [2]);
/// graph.map(&x, 0);
/// let mut engine = graph.compile(Program::default(), Mode::Checked)?;
/// engine.write(&x.index(0), &[1.5])?;
/// assert_eq!(engine.inspect(&x)?.values(), [Some(1.5), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Snapshot<T> {
    pub(super) shape: Vec<usize>,
    pub(super) values: Vec<Option<T>>,
}

impl<T> Snapshot<T> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements in row-major order, with `None` for each that is unwritten.
    pub fn values(&self) -> &[Option<T>] {
        &self.values
    }
}

impl<T: fmt::Debug> Snapshot<T> {
    /// Writes the part that starts at position `first`, and has the axes from `axis` on.
    fn write_part(&self, f: &mut fmt::Formatter<'_>, axis: usize, first: usize) -> fmt::Result {
        let Some((&len, inner)) = self.shape[axis..].split_first() else {
            return write_element(f, self.values[first].as_ref());
        };
        let separator = if inner.is_empty() { ", ".to_owned() } else { format!(",\n{:1$}", "", axis + 1) };
        let (stride, total) = (inner.iter().product::<usize>(), self.shape.iter().map(|&len| len.max(1)).product());
        write_list(f, len, total, &separator, |f, at| self.write_part(f, axis + 1, first + at * stride))
    }
}

impl<T: fmt::Debug> fmt::Display for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_part(f, 0, 0)
    }
}

impl<T: fmt::Debug> fmt::Debug for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_part(f, 0, 0)
    }
}
