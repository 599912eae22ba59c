//! The memory of every tile, and the host's access to it.

use std::{cell::Cell, ops::Range};

use super::Options;
use crate::{
    binding::Holds,
    graph::interval::Interval,
    memory::Memory,
    numbers::{Element, Generator, control::generators_of},
    target::{Target, WORKERS},
    tile::Mode,
};

/// Consecutive bytes of one tile's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::graph) struct TileRange {
    pub tile: u32,
    pub offset: u32,
    pub bytes: u32,
}

impl TileRange {
    #[inline]
    pub fn offsets(self) -> Range<usize> {
        self.offset as usize..(self.offset + self.bytes) as usize
    }
}

/// A tensor that the host reads or writes: its elements, which messages name, and where their bytes are.
#[derive(Debug)]
pub(in crate::graph) struct HostView {
    pub intervals: Vec<Interval>,
    pub ranges: Vec<TileRange>,
}

#[derive(Debug)]
pub(super) struct TileState {
    pub memory: Memory,
    pub generators: [Generator; WORKERS],
    /// The bytes that the graph leaves for the workers' stacks.
    pub free_bytes: u32,
}

#[derive(Debug)]
pub(in crate::graph) struct Chip {
    pub(super) tiles: Vec<TileState>,
    /// What each tile has sent in the current exchange.
    pub(super) outboxes: Vec<Memory>,
    /// Whether the mode is checked. In fast mode every byte counts as written from the start.
    pub(super) checked: bool,
}

impl Chip {
    /// A chip whose tiles each have as many bytes as `sizes` says.
    pub fn new(target: Target, sizes: &[usize], options: &Options) -> Self {
        let checked = options.settings.mode == Mode::Checked;
        let tile = |(tile, &size): (usize, &usize)| {
            let mut memory = Memory::new(target);
            memory.grow(size);
            if !checked {
                memory.written_mut().insert(0..size);
            }
            TileState {
                memory,
                generators: generators_of(options.seed, tile).map(Cell::into_inner),
                free_bytes: target.tile_bytes().saturating_sub(size) as u32,
            }
        };
        let outboxes = sizes.iter().map(|_| Memory::new(target)).collect();
        Self { tiles: sizes.iter().enumerate().map(tile).collect(), outboxes, checked }
    }

    pub fn memory_mut(&mut self, tile: u32) -> &mut Memory {
        &mut self.tiles[tile as usize].memory
    }

    fn memory(&self, range: TileRange) -> &Memory {
        &self.tiles[range.tile as usize].memory
    }

    pub fn bytes(&self, range: TileRange) -> &[u8] {
        self.memory(range).bytes(range.offsets())
    }

    /// Appends the elements in `ranges` to `values`.
    pub fn read<T: Element>(&self, ranges: &[TileRange], values: &mut Vec<T>) {
        for &range in ranges {
            values.extend(self.bytes(range).chunks_exact(size_of::<T>()).map(T::read));
        }
    }

    /// Fills `ranges` with `values`, of which there are just enough.
    pub fn write<T: Element>(&mut self, ranges: &[TileRange], mut values: &[impl Holds<T>]) {
        for &range in ranges {
            let own;
            (own, values) = values.split_at(range.bytes as usize / size_of::<T>());
            let memory = self.memory_mut(range.tile);
            for (to, &value) in memory.bytes_mut(range.offsets()).chunks_exact_mut(size_of::<T>()).zip(own) {
                T::write(value.into(), to);
            }
            memory.written_mut().insert(range.offsets());
        }
    }

    /// How many bytes of `ranges` come before the first that nothing has written.
    pub fn first_unwritten(&self, ranges: &[TileRange]) -> Option<usize> {
        let mut before = 0;
        ranges.iter().find_map(|&range| {
            let (missing, start) = (self.memory(range).written().first_missing(range.offsets()), before);
            before += range.bytes as usize;
            missing.map(|offset| start + offset - range.offset as usize)
        })
    }
}
