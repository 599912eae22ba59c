//! Which workers are executing, and which of them has each lane.

use crate::{simd::LANES, target::WORKERS};

/// The workers for which the body is running now. The emulator runs code once for all the workers that it is the same for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActiveWorkers {
    /// One bit for each worker, or none for the supervisor.
    pub set: u8,
    /// In a loop that the team shares, how many indices go to each worker in turn. Otherwise 0.
    pub grain: u32,
}

impl ActiveWorkers {
    pub const SUPERVISOR: Self = Self { set: 0, grain: 0 };
    pub const TEAM: Self = Self { set: (1 << WORKERS) - 1, grain: 0 };

    #[inline(always)]
    pub const fn only(worker: usize) -> Self {
        Self { set: 1 << worker, grain: 0 }
    }

    /// The team taking indices `grain` at a time, in turn.
    #[inline(always)]
    pub fn sharing(grain: usize) -> Self {
        Self { grain: grain.min(u32::MAX as usize) as u32, ..Self::TEAM }
    }

    /// The workers that take the index at `position` in the current loop.
    #[inline]
    pub fn at(self, position: u32) -> u8 {
        position.checked_div(self.grain).map_or(self.set, |turn| 1 << (turn % WORKERS as u32))
    }

    /// The workers that have any index of a loop over `count`.
    pub fn with_work(self, count: u32) -> u8 {
        if self.grain == 0 { self.set } else { (1 << count.div_ceil(self.grain).min(WORKERS as u32)) - 1 }
    }
}

/// The lowest worker in a set that has one bit for each.
pub(crate) fn first_of(workers: u8) -> Option<u8> {
    (workers != 0).then(|| workers.trailing_zeros() as u8)
}

/// The indices of a lane loop that are executing. It is one word, so that a loop keeps it up to date with one store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunk(u64);

impl Chunk {
    /// Every lane counts, as it does outside a loop.
    pub const WHOLE: Self = Self(0);

    /// `position` counts the loop's indices before lane 0, and `active` has a bit for each lane that has an index.
    #[inline(always)]
    pub fn new(position: usize, active: u32) -> Self {
        Self(position as u64 ^ u64::from(!active) << LANES)
    }

    pub fn position(self) -> u32 {
        self.0 as u32
    }

    pub fn active(self) -> u32 {
        !(self.0 >> LANES) as u32
    }

    /// The numbers of the lanes that have an index.
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..LANES).filter(move |lane| self.active() >> lane & 1 == 1)
    }
}
