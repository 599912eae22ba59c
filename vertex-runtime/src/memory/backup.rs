//! The bytes that a launch may change, kept so that it can be undone.

use std::ops::Range;

#[derive(Default)]
pub(crate) struct Backup(Vec<u8>);

impl Backup {
    /// Replaces what it holds with those `ranges` of `memory`.
    #[inline(always)]
    pub fn take(&mut self, memory: &[u8], ranges: impl Iterator<Item = Range<usize>>) {
        self.0.clear();
        ranges.for_each(|range| self.0.extend_from_slice(&memory[range]));
    }

    /// Puts them back in the same `ranges`.
    pub fn restore(&self, memory: &mut [u8], ranges: impl Iterator<Item = Range<usize>>) {
        let mut rest = &self.0[..];
        for range in ranges {
            let own;
            (own, rest) = rest.split_at(range.len());
            memory[range].copy_from_slice(own);
        }
    }
}
