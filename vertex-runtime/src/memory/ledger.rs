//! Which allocations of a tile are live, so that a handle to any other can be refused.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
};

use super::error::MemoryError;

/// Names one allocation of one tile. Neither number is used twice, so an id stays dead when its addresses are reused.
///
/// The default is no tile's. The launches of a graph have it, since they give out no handles.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AllocationId {
    tile: u64,
    serial: u64,
}

/// A ledger's state, as far as that decides whether a live allocation is still live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Generation {
    tile: u64,
    frees: u64,
}

/// The memory of one allocation.
#[derive(Debug)]
pub(crate) enum Allocation {
    /// A buffer that the user placed or reserved.
    Buffer(Range<u32>),
    /// All that binding took for one launch.
    Launch(Vec<Range<u32>>),
}

#[derive(Debug)]
pub(crate) struct Ledger {
    generation: Generation,
    next_serial: u64,
    live: BTreeMap<u64, Allocation>,
}

impl Ledger {
    pub fn new() -> Self {
        static TILES: AtomicU64 = AtomicU64::new(1);
        let generation = Generation { tile: TILES.fetch_add(1, Ordering::Relaxed), frees: 0 };
        Self { generation, next_serial: 0, live: BTreeMap::new() }
    }

    /// It differs between tiles, and changes whenever anything is freed.
    #[inline]
    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn add(&mut self, allocation: Allocation) -> AllocationId {
        self.next_serial += 1;
        self.live.insert(self.next_serial, allocation);
        AllocationId { tile: self.generation.tile, serial: self.next_serial }
    }

    /// The allocation `id`, if it is live. `address` is that of the handle, for the error.
    pub fn get(&self, id: AllocationId, address: u32) -> Result<&Allocation, MemoryError> {
        if id.tile != self.generation.tile {
            return Err(MemoryError::Foreign { address });
        }
        self.live.get(&id.serial).ok_or(MemoryError::Freed { address })
    }

    /// Ends the allocation `id`, and gives its addresses. It is `None` if that is not a live one of this tile.
    pub fn remove(&mut self, id: AllocationId) -> Option<Vec<Range<u32>>> {
        let allocation = (id.tile == self.generation.tile).then(|| self.live.remove(&id.serial))??;
        self.generation.frees += 1;
        Some(match allocation {
            Allocation::Buffer(addresses) => vec![addresses],
            Allocation::Launch(ranges) => ranges,
        })
    }
}
