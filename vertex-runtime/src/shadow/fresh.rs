//! The bytes that a launch has written so far.

use std::ops::Range;

use super::tables::BYTES;
use crate::memory::ByteSet;

/// Most launches write a few long ranges, so those are kept as ranges and cost nothing for their length.
const MOST_RANGES: usize = 8;

pub(super) struct Fresh {
    ranges: Vec<Range<usize>>,
    bits: ByteSet,
    /// The hull of `bits`.
    used: Range<usize>,
}

impl Fresh {
    pub fn new() -> Self {
        Self { ranges: Vec::new(), bits: ByteSet::with_room(BYTES), used: 0..0 }
    }

    #[inline]
    pub fn insert(&mut self, range: Range<usize>) {
        if let Some(old) = self.ranges.iter_mut().rfind(|old| old.start <= range.end && range.start <= old.end) {
            *old = old.start.min(range.start)..old.end.max(range.end);
        } else {
            if self.ranges.len() == MOST_RANGES {
                self.bits();
            }
            self.ranges.push(range);
        }
    }

    #[inline]
    pub fn contains_all(&mut self, range: Range<usize>) -> bool {
        range.is_empty()
            || self.ranges.iter().any(|old| old.start <= range.start && range.end <= old.end)
            || self.bits().contains_all(range)
    }

    /// The whole set, one bit a byte.
    pub fn bits(&mut self) -> &ByteSet {
        while let Some(range) = self.ranges.pop() {
            self.bits_within(range.clone()).insert(range);
        }
        &self.bits
    }

    /// The bits, for the caller to add some of `range` to.
    pub fn bits_within(&mut self, range: Range<usize>) -> &mut ByteSet {
        self.used =
            if self.used.is_empty() { range } else { self.used.start.min(range.start)..self.used.end.max(range.end) };
        &mut self.bits
    }

    /// Adds what it has to `written`, and no more of it than `written` has room for.
    pub fn add_to(&mut self, written: &mut ByteSet) {
        self.ranges.iter().for_each(|range| written.insert(range.clone()));
        written.merge(&self.bits, self.used.start..self.used.end.min(written.room()));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.ranges.clear();
        if !self.used.is_empty() {
            self.bits.remove(std::mem::take(&mut self.used));
        }
    }
}
