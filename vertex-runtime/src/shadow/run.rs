//! Evenly spaced accesses from one place in a body.

use std::ops::Range;

use crate::execution::{ActiveWorkers, Site, lane_loop, state};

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

/// The supervisor has phases of its own, so it can take worker 0's place in the tables. This grain, which changes
/// nothing in a loop that ends, tells the two apart.
pub(super) const SUPERVISOR: ActiveWorkers = ActiveWorkers { set: 1, grain: u32::MAX };

#[inline(always)]
fn active_workers() -> ActiveWorkers {
    let workers = state::workers();
    if workers == ActiveWorkers::SUPERVISOR { SUPERVISOR } else { workers }
}

impl Run {
    /// One access, by the workers that are executing.
    #[inline]
    pub fn of_scalar(offset: usize, touch: Touch, site: Site) -> Self {
        Self { site, touch, start: offset as u32, stride: 0, count: 1, workers: active_workers() }
    }

    /// The accesses that a statement will make in the whole of the current loop.
    ///
    /// They start at `offset` and are `step` elements apart. Only the first `in_bounds` can happen.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_lanes(offset: usize, step: isize, in_bounds: usize, touch: Touch, site: Site) -> Self {
        let count = (lane_loop::current().count as usize).min(in_bounds) as u32;
        let stride = if count == 1 && step != 1 { 0 } else { step as i32 * touch.width as i32 };
        Self { site, touch, start: offset as u32, stride, count, workers: active_workers() }
    }

    /// The same for a padded view, which reads `packed(n)` consecutive elements for `n` indices.
    #[inline]
    pub fn of_padded(offset: usize, packed: fn(usize) -> usize, in_bounds: usize, touch: Touch, site: Site) -> Self {
        let (count, workers) = (packed(lane_loop::current().count as usize).min(in_bounds) as u32, active_workers());
        let workers = ActiveWorkers { grain: packed(workers.grain as usize) as u32, ..workers };
        Self { site, touch, start: offset as u32, stride: touch.width as i32, count, workers }
    }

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
