//! Where a bound launch's fields are, in the form in which a body reads it.

use std::ops::Range;

/// The offset and size in bytes of one edge or row. For a field with rows: the position of its first, and how many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    pub start: u32,
    pub len: u32,
}

impl Slot {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// One slot for each field, and then one for each row.
#[derive(Debug)]
pub(crate) struct SlotTable {
    slots: Box<[Slot]>,
    len: usize,
    /// No slot ends beyond this. Unchecked access to memory relies on it, so the table cannot be changed.
    end: usize,
}

impl SlotTable {
    /// No target has more memory. It is a power of two, so that an offset is brought in bounds with a mask.
    pub const MOST_BYTES: usize = 1 << 20;

    pub fn new(mut slots: Vec<Slot>) -> Self {
        let end = slots.iter().map(|slot| slot.range().end).max().unwrap_or(0);
        assert!(end < Self::MOST_BYTES, "slots are within a tile");
        let len = slots.len();
        slots.resize(len.next_power_of_two(), Slot::default());
        Self { slots: slots.into(), len, end }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Slot] {
        &self.slots[..self.len]
    }

    /// The same with empty ones added, up to a power of two, so that a mask brings any position in bounds.
    #[inline(always)]
    pub fn padded(&self) -> &[Slot] {
        &self.slots
    }

    #[inline(always)]
    pub fn end(&self) -> usize {
        self.end
    }
}
