//! The prediction of the next access from one place in a body. This is all of the checker that a hot loop runs.

use std::cell::Cell;

use super::{Sharing, Touch};
use crate::numbers::registers::Site;

/// Cursors in a checker. Two places that hash alike take turns in one, which is slower and no less exact.
pub(super) const CURSORS: usize = 64;

/// All that must match for an access to extend a run, in one word, with the offset in the low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(u64);

impl Key {
    /// Enough for any offset, and for one past it by a whole stride.
    const OFFSET_BITS: u32 = 21;
    const OFFSET: u64 = (1 << Self::OFFSET_BITS) - 1;
    const CAREFUL: u64 = 1 << 63;
    const NONE: Self = Self(u64::MAX);

    /// A `careful` key matches no cursor, so its access always takes the slow path.
    #[inline(always)]
    pub fn new(offset: usize, touch: Touch, sharing: Sharing, site: Site, careful: bool) -> Self {
        // Runs of one place differ in width, and shared lanes in origin. Half a width tells their widths apart too.
        let pattern = if sharing.grain == 0 { touch.width } else { sharing.origin.wrapping_add(touch.width / 2) };
        let kind = u64::from(touch.field) << 2 | u64::from(touch.lanes) << 1 | u64::from(touch.write);
        let place = u64::from(site.line() & 0xFFF) << 8 | kind;
        let tag = (place << Self::OFFSET_BITS | u64::from(pattern) & Self::OFFSET) << Self::OFFSET_BITS;
        Self((tag | if careful { Self::CAREFUL } else { 0 }).wrapping_add(offset as u64))
    }

    pub fn is_careful(self) -> bool {
        self.0 & Self::CAREFUL != 0
    }

    pub fn without_care(self) -> Self {
        Self(self.0 & !Self::CAREFUL)
    }

    pub fn offset(self) -> u32 {
        (self.0 & Self::OFFSET) as u32
    }

    /// Whether the two differ in their offsets alone.
    pub fn is_like(self, other: Self) -> bool {
        (self.0 ^ other.0) & !Self::OFFSET == 0
    }

    #[inline(always)]
    pub fn after(self, bytes: u32) -> Self {
        Self(self.0 + u64::from(bytes))
    }
}

#[derive(Debug)]
pub(super) struct Cursor {
    pub expected: Cell<Key>,
    /// Bytes between the scalar accesses of its run.
    pub stride: Cell<u32>,
    /// The position of its run in the log.
    pub run: Cell<u32>,
}

impl Cursor {
    pub const fn closed() -> Self {
        Self { expected: Cell::new(Key::NONE), stride: Cell::new(0), run: Cell::new(0) }
    }

    pub fn close(&self) {
        self.expected.set(Key::NONE);
    }

    /// Which cursor serves a place. All of this is known at compile time once a body is inlined.
    #[inline(always)]
    pub fn position(site: Site, touch: Touch) -> usize {
        let place = site.line().wrapping_mul(0x9E37_79B9) ^ site.column().wrapping_mul(0x85EB_CA6B);
        ((place >> 26) as usize + 2 * usize::from(touch.field) + usize::from(touch.write)) % CURSORS
    }

    /// Moves on by `bytes` if `key` is what was expected.
    #[inline(always)]
    pub fn advance(&self, key: Key, bytes: u32) -> bool {
        let hit = self.expected.get() == key;
        if hit {
            self.expected.set(key.after(bytes));
        }
        hit
    }
}
