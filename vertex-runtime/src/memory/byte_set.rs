//! A set of offsets into tile memory, one bit a byte.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct ByteSet {
    words: Vec<u64>,
}

/// The words that `range` touches, each with the mask of its bits that are in the range.
#[inline]
pub(crate) fn words_of(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (range.start / 64, range.end.saturating_sub(1) / 64);
    let (head, tail) = (u64::MAX << (range.start % 64), u64::MAX >> (range.end.wrapping_neg() % 64));
    let words = first..if range.is_empty() { first } else { last + 1 };
    words.map(move |word| (word, if word == first { head } else { !0 } & if word == last { tail } else { !0 }))
}

impl ByteSet {
    pub fn with_room(len: usize) -> Self {
        Self { words: vec![0; len.div_ceil(64)] }
    }

    pub fn room(&self) -> usize {
        self.words.len() * 64
    }

    /// Makes room for offsets below `len`. Every other method needs its range to have room.
    pub fn grow(&mut self, len: usize) {
        if self.words.len() < len.div_ceil(64) {
            self.words.resize(len.div_ceil(64), 0);
        }
    }

    #[inline]
    pub fn insert(&mut self, range: Range<usize>) {
        words_of(range).for_each(|(word, mask)| self.words[word] |= mask);
    }

    /// Adds the 64 offsets from `offset`, a multiple of 64, that `bits` has.
    #[inline]
    pub fn insert_word(&mut self, offset: usize, bits: u64) {
        self.words[offset / 64] |= bits;
    }

    /// The bits of 64 offsets from `offset`, a multiple of 64 that needs no room.
    #[inline]
    pub fn word(&self, offset: usize) -> u64 {
        self.words.get(offset / 64).copied().unwrap_or(0)
    }

    /// Returns whether any of `range` was in the set.
    pub fn remove(&mut self, range: Range<usize>) -> bool {
        let mut removed = 0;
        for (word, mask) in words_of(range) {
            removed |= self.words[word] & mask;
            self.words[word] &= !mask;
        }
        removed != 0
    }

    /// Adds what `other` has of `range`.
    pub fn merge(&mut self, other: &Self, range: Range<usize>) {
        words_of(range).for_each(|(word, mask)| self.words[word] |= other.words[word] & mask);
    }

    #[inline]
    pub fn contains(&self, offset: usize) -> bool {
        self.words[offset / 64] >> (offset % 64) & 1 == 1
    }

    #[inline]
    pub fn contains_all(&self, range: Range<usize>) -> bool {
        self.first_missing(range).is_none()
    }

    #[inline]
    pub fn first_missing(&self, range: Range<usize>) -> Option<usize> {
        self.first::<false>(range)
    }

    /// The first offset of `range` that is in the set or, without `PRESENT`, that is not.
    #[inline]
    fn first<const PRESENT: bool>(&self, range: Range<usize>) -> Option<usize> {
        words_of(range).find_map(|(word, mask)| {
            let found = if PRESENT { self.words[word] } else { !self.words[word] } & mask;
            (found != 0).then(|| word * 64 + found.trailing_zeros() as usize)
        })
    }

    /// The stretches of `range` that are in the set.
    #[inline]
    pub fn stretches(&self, mut range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = self.first::<true>(range.clone())?;
            range.start = self.first::<false>(start..range.end).unwrap_or(range.end);
            Some(start..range.start)
        })
    }

    /// The stretches of `range` that are not in the set.
    #[inline]
    pub fn gaps(&self, mut range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = self.first::<false>(range.clone())?;
            range.start = self.first::<true>(start..range.end).unwrap_or(range.end);
            Some(start..range.start)
        })
    }

    pub fn count_missing(&self, range: Range<usize>) -> usize {
        words_of(range).map(|(word, mask)| (!self.words[word] & mask).count_ones() as usize).sum()
    }
}
