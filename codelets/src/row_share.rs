//! Divides a matrix among the workers, however few or narrow its rows are.

use std::ops::Range;

use vertex_runtime::prelude::*;

/// One worker's [`share`] of a matrix's elements. If the matrix starts on a word, no two workers have a word in common.
#[derive(Clone, Copy)]
pub(crate) struct RowShare {
    start: usize,
    end: usize,
    width: usize,
}

impl RowShare {
    #[vertex]
    pub fn new(rows: usize, width: usize, worker: usize) -> Self {
        let elements = share(rows * width, worker);
        Self { start: elements.start, end: elements.end, width }
    }

    /// The rows of which it has a part.
    #[vertex]
    pub fn rows(self) -> Range<usize> {
        if self.start < self.end { self.start / self.width..self.end.div_ceil(self.width) } else { 0..0 }
    }

    /// Its part of one of those rows.
    #[vertex]
    pub fn columns(self, row: usize) -> Range<usize> {
        self.start.saturating_sub(row * self.width)..self.width.min(self.end - row * self.width)
    }
}
