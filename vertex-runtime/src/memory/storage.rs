//! The bytes of one tile.

use std::{cell::Cell, ops::Range};

use super::{Backup, ByteSet, poison};
use crate::{simd::LANES, target::Target};

/// Bytes of host memory after the last that is in use, so that the tail of an edge can be loaded as whole lanes.
pub(crate) const PADDING: usize = LANES * size_of::<u64>();

/// The host's cache line. A tile address that is a multiple of it is one on the host too.
pub(crate) const CACHE_LINE: u32 = 64;

/// A tile's memory, of which the host holds only as much as is in use.
///
/// An offset is an address less the start of the target's memory.
#[derive(Debug)]
pub(crate) struct Memory {
    target: Target,
    storage: Vec<u8>,
    /// Where in `storage` offset 0 is.
    skew: usize,
    len: usize,
    written: ByteSet,
    /// Changes whenever a written byte becomes unwritten, so that "all of this is written" can be remembered.
    epoch: u64,
}

/// Some of a tile's memory, as it was.
#[derive(Default)]
pub(crate) struct Saved {
    bytes: Backup,
    unwritten: Vec<Range<usize>>,
}

impl Memory {
    pub fn new(target: Target) -> Self {
        Self { target, storage: vec![0; PADDING], skew: 0, len: 0, written: ByteSet::default(), epoch: 1 }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// The offsets below this are usable.
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn offsets(&self, addresses: Range<u32>) -> Range<usize> {
        let base = self.target.memory().start;
        (addresses.start - base) as usize..(addresses.end - base) as usize
    }

    /// Makes the offsets below `len` usable.
    pub fn grow(&mut self, len: usize) {
        if len <= self.len {
            return;
        }
        let len = len.max((2 * self.len).min(self.target.tile_bytes()));
        let mut storage = vec![0; CACHE_LINE as usize + len + PADDING];
        let skew = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE as usize;
        storage[skew..][..self.len].copy_from_slice(self.bytes(0..self.len));
        poison::fill(&mut storage[skew + self.len..], self.len);
        (self.storage, self.skew, self.len) = (storage, skew, len);
        self.written.grow(len);
    }

    #[inline]
    pub fn bytes(&self, offsets: Range<usize>) -> &[u8] {
        &self.storage[self.skew + offsets.start..self.skew + offsets.end]
    }

    /// The bytes, to change without a record that they are written.
    #[inline]
    pub fn bytes_mut(&mut self, offsets: Range<usize>) -> &mut [u8] {
        &mut self.storage[self.skew + offsets.start..self.skew + offsets.end]
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        let offsets = offset..offset + bytes.len();
        self.grow(offsets.end);
        self.bytes_mut(offsets.clone()).copy_from_slice(bytes);
        self.written.insert(offsets);
    }

    /// Makes `offsets` unwritten, as memory is when it gets a new owner.
    pub fn forget(&mut self, offsets: Range<usize>) {
        self.epoch += u64::from(self.written.remove(offsets));
    }

    /// Makes `offsets` unwritten, and fills them with poison.
    pub fn refresh(&mut self, offsets: Range<usize>) {
        self.poison(offsets.clone());
        self.forget(offsets);
    }

    pub fn poison(&mut self, offsets: Range<usize>) {
        poison::fill(self.bytes_mut(offsets.clone()), offsets.start);
    }

    /// What is needed to undo a launch that may write `ranges`.
    pub fn save(&self, ranges: impl Iterator<Item = Range<usize>>) -> Saved {
        let mut saved = Saved::default();
        let ranges = ranges.inspect(|range| saved.unwritten.extend(self.written.gaps(range.clone())));
        saved.bytes.take(&self.storage[self.skew..], ranges);
        saved
    }

    /// Puts back what [`save`](Self::save) took of the same `ranges`.
    pub fn restore(&mut self, ranges: impl Iterator<Item = Range<usize>>, saved: &Saved) {
        saved.bytes.restore(self.lend().0, ranges);
        saved.unwritten.iter().for_each(|gap| self.forget(gap.clone()));
    }

    #[inline]
    pub fn written(&self) -> &ByteSet {
        &self.written
    }

    /// The set of written bytes, to add to.
    #[inline]
    pub fn written_mut(&mut self) -> &mut ByteSet {
        &mut self.written
    }

    /// The bytes from offset 0, padding included, and which of them are written.
    #[inline]
    pub fn lend(&mut self) -> (&mut [u8], &ByteSet) {
        (&mut self.storage[self.skew..], &self.written)
    }

    /// The same, for a body and the checker to share.
    #[inline]
    pub fn share(&mut self) -> (&[Cell<u8>], &ByteSet) {
        let (bytes, written) = self.lend();
        (Cell::from_mut(bytes).as_slice_of_cells(), written)
    }
}
