//! The memory of every tile, and the host's access to it.

use std::{cell::Cell, ops::Range};

use rayon::prelude::*;

use super::Options;
use crate::{
    binding::Holds,
    graph::{Snapshot, interval::Interval},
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
    /// The bytes that the graph leaves for the workers' stacks: the reserve, and all above the highest block.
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
    /// A chip whose tiles each have as many bytes as `sizes` says. Those include the `reserve`, unless they are 0.
    pub fn new(target: Target, sizes: &[usize], reserve: usize, options: &Options) -> Self {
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
                free_bytes: (target.tile_bytes() - size.saturating_sub(reserve)) as u32,
            }
        };
        let outboxes = sizes.iter().map(|_| Memory::new(target)).collect();
        Self { tiles: sizes.par_iter().enumerate().map(tile).collect(), outboxes, checked }
    }

    /// Makes each outbox as big as the largest of the `sizes` for its tile.
    pub fn make_outboxes(&mut self, sizes: impl Iterator<Item = (u32, usize)>) {
        let mut largest = vec![0; self.outboxes.len()];
        sizes.for_each(|(tile, size)| largest[tile as usize] = size.max(largest[tile as usize]));
        self.outboxes.iter_mut().zip(largest).for_each(|(outbox, size)| outbox.grow(size));
    }

    pub fn memories_mut(&mut self) -> impl Iterator<Item = &mut Memory> {
        self.tiles.iter_mut().map(|tile| &mut tile.memory)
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

    /// The elements in `ranges`, which make a tensor of `shape`, whether or not they are written.
    pub fn snapshot<T: Element>(&self, ranges: &[TileRange], shape: &[usize]) -> Snapshot<T> {
        let elements = ranges.iter().flat_map(|&range| {
            let memory = self.memory(range);
            range.offsets().step_by(size_of::<T>()).map(|start| {
                let offsets = start..start + size_of::<T>();
                memory.written().contains_all(offsets.clone()).then(|| T::read(memory.bytes(offsets)))
            })
        });
        Snapshot { shape: shape.to_vec(), values: elements.collect() }
    }

    /// Fills `ranges` with `values`, of which there are just enough.
    pub fn write<T: Element>(&mut self, ranges: &[TileRange], mut values: &[impl Holds<T>]) {
        for &range in ranges {
            let own;
            (own, values) = values.split_at(range.bytes as usize / size_of::<T>());
            let memory = &mut self.tiles[range.tile as usize].memory;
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
