//! The statements of the lane loops that the screen has yet to examine.

use std::cell::Cell;

use crate::{
    execution::{ActiveWorkers, Site},
    shadow::{Run, Touch, dependence::Indexing},
};

/// It is examined when it is full, so memory does not follow the number of loops.
pub(super) struct Log {
    pub entries: [Cell<Entry>; Self::ROOM],
    pub len: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub run: Run,
    pub indexing: Indexing,
    /// The number of its loop, as far as it takes to tell neighbours apart.
    pub of_loop: u32,
}

impl Log {
    pub const ROOM: usize = 1024;

    pub fn new() -> Self {
        let (touch, workers) = (Touch { width: 0, field: 0, write: false }, ActiveWorkers::TEAM);
        let run = Run { site: Site::caller(), touch, start: 0, stride: 0, count: 1, workers };
        let unused = Entry { run, indexing: Indexing::Lanes, of_loop: 0 };
        Self { entries: std::array::from_fn(|_| Cell::new(unused)), len: Cell::new(0) }
    }
}
