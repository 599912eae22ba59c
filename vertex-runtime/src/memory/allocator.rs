//! Hands out a tile's addresses.

use std::{collections::BTreeMap, ops::Range};

use crate::target::Target;

/// What an allocation needs.
#[derive(Clone, Debug)]
pub(crate) struct Request<'a> {
    pub bytes: u32,
    /// The address must be `phase` more than a multiple of `align`.
    pub align: u32,
    pub phase: u32,
    /// It must lie within these addresses, and touch none of `avoid`.
    pub within: Range<u32>,
    pub avoid: &'a [Range<u32>],
}

impl Request<'_> {
    /// The lowest address in `gap` that suits.
    fn fit(&self, gap: Range<u32>) -> Option<u32> {
        let (mut from, end) = (gap.start.max(self.within.start), gap.end.min(self.within.end));
        loop {
            let address = (from - self.phase).next_multiple_of(self.align) + self.phase;
            if address >= end || self.bytes > end - address {
                return None;
            }
            match self.avoid.iter().find(|taken| taken.start < address + self.bytes && address < taken.end) {
                Some(taken) => from = taken.end,
                None => return Some(address),
            }
        }
    }
}

/// A first-fit allocator, which knows only which addresses are free.
#[derive(Clone, Debug)]
pub(crate) struct Allocator {
    /// The end of each free range, by its start. No two touch.
    gaps: BTreeMap<u32, u32>,
    /// Their total, which every launch asks for.
    free: usize,
}

impl Allocator {
    pub fn new(target: Target) -> Self {
        Self { gaps: BTreeMap::from([(target.memory().start, target.memory().end)]), free: target.memory().len() }
    }

    #[inline]
    pub fn free_bytes(&self) -> usize {
        self.free
    }

    pub fn free_bytes_in(&self, addresses: Range<u32>) -> usize {
        self.gaps.iter().map(|(&start, &end)| (start.max(addresses.start)..end.min(addresses.end)).len()).sum()
    }

    /// The gap that starts at or before `address`.
    fn gap_from(&self, address: u32) -> Option<Range<u32>> {
        self.gaps.range(..=address).next_back().map(|(&start, &end)| start..end)
    }

    /// Takes the lowest addresses that suit. A request for no bytes takes none, and cannot fail for lack of room.
    pub fn allocate(&mut self, request: &Request<'_>) -> Option<u32> {
        if request.bytes == 0 {
            return Request { avoid: &[], ..request.clone() }.fit(request.within.clone());
        }
        let first = self.gap_from(request.within.start).map_or(0, |gap| gap.start);
        let address = self.gaps.range(first..).find_map(|(&start, &end)| request.fit(start..end))?;
        self.claim(address..address + request.bytes).then_some(address)
    }

    /// Takes `addresses`, if they are all free.
    pub fn claim(&mut self, addresses: Range<u32>) -> bool {
        if addresses.is_empty() {
            return true;
        }
        let Some(gap) = self.gap_from(addresses.start).filter(|gap| addresses.end <= gap.end) else { return false };
        self.gaps.remove(&gap.start);
        self.free -= addresses.len();
        let remainders = [(gap.start, addresses.start), (addresses.end, gap.end)];
        self.gaps.extend(remainders.into_iter().filter(|(start, end)| start < end));
        true
    }

    /// Gives back `addresses`, any of which may be free already.
    pub fn release(&mut self, mut addresses: Range<u32>) {
        if addresses.is_empty() {
            return;
        }
        while let Some(gap) = self.gap_from(addresses.end).filter(|gap| gap.end >= addresses.start) {
            self.gaps.remove(&gap.start);
            self.free -= gap.len();
            addresses = addresses.start.min(gap.start)..addresses.end.max(gap.end);
        }
        self.free += addresses.len();
        self.gaps.insert(addresses.start, addresses.end);
    }
}
