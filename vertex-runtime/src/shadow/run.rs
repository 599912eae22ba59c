//! A record of evenly spaced accesses from one place in a body.

use std::ops::Range;

use super::{Sharing, Touch};
use crate::{
    numbers::registers::{self, Site},
    target::{WORD, WORKERS},
};

/// Which workers make the accesses of a run, as a function of the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owners {
    /// Each of these workers makes all of them. None is the supervisor.
    Each(u8),
    /// From `origin` on, `grain` bytes go to each worker in turn.
    Split { origin: u32, grain: u32 },
}

impl Owners {
    #[inline]
    pub fn at(self, offset: u32) -> u8 {
        match self {
            Self::Each(workers) => workers,
            Self::Split { origin, grain } => 1 << (offset.wrapping_sub(origin) / grain % WORKERS as u32),
        }
    }

    /// Whether every word has at most one owner.
    #[inline]
    pub fn keep_words_whole(self) -> bool {
        match self {
            Self::Each(workers) => workers.count_ones() <= 1,
            Self::Split { origin, grain } => (origin | grain) % WORD == 0,
        }
    }
}

/// Accesses of `width` bytes at offsets `start`, `start + stride` and so on, the last of which stops at `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub site: Site,
    pub start: u32,
    pub end: u32,
    pub stride: u32,
    pub width: u32,
    pub owners: Owners,
    pub field: u8,
    pub write: bool,
}

impl Run {
    /// The run of one access by whoever is executing, whose elements are `stride` bytes apart.
    #[inline(always)]
    pub fn new(start: u32, touch: Touch, stride: u32, sharing: Sharing, site: Site) -> Self {
        let Touch { width, count, field, write, .. } = touch;
        let owners = match sharing {
            Sharing { grain: 0, .. } => Owners::Each(registers::with(|registers| registers.turn.get().busy())),
            Sharing { origin, grain } => Owners::Split { origin, grain },
        };
        Self { site, start, end: start + (u32::from(count) - 1) * stride + width, stride, width, owners, field, write }
    }

    /// Whether it touches every byte between its ends.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.stride <= self.width
    }

    /// The offset of each access.
    #[inline]
    pub fn offsets(&self) -> impl Iterator<Item = u32> + use<> {
        let (start, stride) = (self.start, self.stride.max(1));
        (0..(self.end - self.width - start) / stride + 1).map(move |nth| start + nth * stride)
    }

    /// Passes the bytes that it touches to `visit`, in as few ranges as it can.
    #[inline]
    pub fn for_each_range(&self, mut visit: impl FnMut(Range<usize>)) {
        if self.is_dense() {
            visit(self.start as usize..self.end as usize);
        } else {
            self.offsets().for_each(|offset| visit(offset as usize..(offset + self.width) as usize));
        }
    }
}
