//! Evenly spaced accesses from one place in a body.

use std::ops::Range;

use crate::execution::{ActiveWorkers, Site};

/// What one place in a body does, whatever its address. It is mostly known at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    /// The bytes of one access.
    pub width: u32,
    pub field: u8,
    pub write: bool,
}

/// `count` accesses, from offset `start` on and `stride` bytes apart. The `n`th is by `workers.at(n)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub site: Site,
    pub touch: Touch,
    pub start: u32,
    pub stride: i32,
    /// At least 1.
    pub count: u32,
    pub workers: ActiveWorkers,
}

impl Run {
    /// The offset of the `n`th access.
    #[inline]
    pub fn offset(&self, n: u32) -> i64 {
        i64::from(self.start) + i64::from(n) * i64::from(self.stride)
    }

    /// The least range of offsets that covers it.
    #[inline]
    pub fn hull(&self) -> Range<usize> {
        let (first, last) = (self.start as usize, self.offset(self.count - 1) as usize);
        first.min(last)..first.max(last) + self.touch.width as usize
    }

    /// Whether it touches every byte of its hull.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.stride.unsigned_abs() <= self.touch.width
    }

    /// The workers that touch `offset`, which it covers.
    pub fn workers_at(&self, offset: usize) -> u8 {
        let distance = match self.stride {
            0 => return self.workers.with_work(self.count),
            ..0 => self.start + self.touch.width - 1 - offset as u32,
            _ => offset as u32 - self.start,
        };
        self.workers.at(distance / self.stride.unsigned_abs())
    }

    /// Passes the bytes that it touches to `visit`, in as few ranges as it can.
    #[inline]
    pub fn for_each_range(&self, mut visit: impl FnMut(Range<usize>)) {
        if self.is_dense() {
            return visit(self.hull());
        }
        for start in (0..self.count).map(|n| self.offset(n) as usize) {
            visit(start..start + self.touch.width as usize);
        }
    }

    /// Passes the bytes that it touches `within` a range to `visit`, with the workers that touch them.
    pub fn for_each_share(&self, within: Range<usize>, mut visit: impl FnMut(Range<usize>, u8)) {
        let (hull, step) = (self.hull(), self.stride.unsigned_abs() as usize);
        let within = hull.start.max(within.start)..hull.end.min(within.end);
        if within.is_empty() {
            return;
        }
        if step == 0 || self.is_dense() && self.workers.grain == 0 {
            return visit(within, self.workers.with_work(self.count));
        }
        let width = self.touch.width as usize;
        // A worker's accesses join up if they are dense and rising. Otherwise each is a range of its own.
        let (period, length) = match self.stride as usize == width {
            true => (step * self.workers.grain as usize, step * self.workers.grain as usize),
            false => (step, width),
        };
        for start in (within.start - (within.start - hull.start) % period..within.end).step_by(period) {
            let range = start.max(within.start)..(start + length).min(within.end);
            if !range.is_empty() {
                visit(range, self.workers_at(start));
            }
        }
    }
}

/// Whether two ranges have an offset in common.
#[inline]
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
