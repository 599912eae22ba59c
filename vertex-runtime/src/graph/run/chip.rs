//! The memory of every tile, and the host's access to it.

use std::{cell::Cell, ops::Range};

use super::Options;
use crate::{
    binding::Holds,
    field::generators_of,
    graph::interval::Interval,
    memory::Memory,
    numbers::{Element, Generator},
    target::{Target, WORKERS},
    tile::Mode,
};

/// Consecutive bytes of one tile's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::graph) struct Stretch {
    pub tile: u32,
    pub offset: u32,
    pub bytes: u32,
}

impl Stretch {
    #[inline]
    pub fn offsets(self) -> Range<usize> {
        self.offset as usize..(self.offset + self.bytes) as usize
    }
}

/// A tensor as the host reaches it: its elements, for messages, and its bytes.
#[derive(Debug)]
pub(in crate::graph) struct Port {
    pub intervals: Vec<Interval>,
    pub stretches: Vec<Stretch>,
}

#[derive(Debug)]
pub(super) struct TileState {
    pub memory: Memory,
    pub generators: [Generator; WORKERS],
}

#[derive(Debug)]
pub(in crate::graph) struct Chip {
    pub(super) tiles: Vec<TileState>,
    /// What each tile has sent in the current exchange.
    pub(super) outboxes: Vec<Memory>,
    /// Whether it matters which bytes are written. If not, all of them count as written from the start.
    pub(super) checked: bool,
}

impl Chip {
    /// A chip whose tiles each have as many bytes as `extents` says.
    pub fn new(target: Target, extents: &[usize], options: &Options) -> Self {
        let checked = options.settings.mode == Mode::Checked;
        let tile = |(tile, &extent): (usize, &usize)| {
            let mut memory = Memory::new(target);
            memory.grow(extent);
            if !checked {
                memory.written_mut().insert(0..extent);
            }
            TileState { memory, generators: generators_of(options.seed, tile).map(Cell::into_inner) }
        };
        let outboxes = extents.iter().map(|_| Memory::new(target)).collect();
        Self { tiles: extents.iter().enumerate().map(tile).collect(), outboxes, checked }
    }

    pub fn memory_mut(&mut self, tile: u32) -> &mut Memory {
        &mut self.tiles[tile as usize].memory
    }

    fn memory(&self, stretch: Stretch) -> &Memory {
        &self.tiles[stretch.tile as usize].memory
    }

    pub fn bytes(&self, stretch: Stretch) -> &[u8] {
        self.memory(stretch).bytes(stretch.offsets())
    }

    /// Appends the elements in `stretches` to `values`.
    pub fn read<T: Element>(&self, stretches: &[Stretch], values: &mut Vec<T>) {
        for &stretch in stretches {
            values.extend(self.bytes(stretch).chunks_exact(size_of::<T>()).map(T::read));
        }
    }

    /// Fills `stretches` with `values`, of which there are just enough.
    pub fn write<T: Element>(&mut self, stretches: &[Stretch], mut values: &[impl Holds<T>]) {
        for &stretch in stretches {
            let own;
            (own, values) = values.split_at(stretch.bytes as usize / size_of::<T>());
            let memory = self.memory_mut(stretch.tile);
            for (to, &value) in memory.bytes_mut(stretch.offsets()).chunks_exact_mut(size_of::<T>()).zip(own) {
                T::write(value.into(), to);
            }
            memory.written_mut().insert(stretch.offsets());
        }
    }

    /// How many bytes of `stretches` come before the first that nothing has written.
    pub fn first_unwritten(&self, stretches: &[Stretch]) -> Option<usize> {
        let mut before = 0;
        stretches.iter().find_map(|&stretch| {
            let (missing, start) = (self.memory(stretch).written().first_missing(stretch.offsets()), before);
            before += stretch.bytes as usize;
            missing.map(|offset| start + offset - stretch.offset as usize)
        })
    }
}
