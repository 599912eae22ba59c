//! The shadow memory, and the tests that a body makes of it inline.
//!
//! The tests only ever say "nothing new or wrong here". Any other access goes to the [`Checker`](super::Checker).
#![expect(
    unsafe_code,
    reason = "the tables are too big to build on the stack, and are accessed at every load and store"
)]

use std::{cell::Cell, ops::Range};

use crate::{
    execution::{
        Site,
        state::{self, AccessKey},
    },
    target::{Target, WORKERS},
};

/// No target has more memory. It is a power of two, so that an offset is brought in bounds with a mask.
pub(super) const BYTES: usize = 1 << 20;
const WORDS: usize = BYTES / 4;

const _: () = {
    let mut at = 0;
    while at < Target::ALL.len() {
        assert!(Target::ALL[at].tile_bytes() <= BYTES);
        at += 1;
    }
};

/// The flags of a byte. They are all clear while its page is closed.
pub(super) mod flag {
    pub const OPEN: u8 = 1;
    /// It was written before this launch, or by it.
    pub const WRITTEN: u8 = 2;
    /// This launch has written it.
    pub const FRESH: u8 = 4;
    pub const ALL: u8 = OPEN | WRITTEN | FRESH;
}

/// The record of a word has a bit for each worker for each of its bytes, for reads and then for writes.
pub(super) mod record {
    use crate::target::WORKERS;

    pub const READERS: u64 = (1 << WRITE_SHIFT) - 1;
    pub const WRITE_SHIFT: usize = 4 * WORKERS;
    pub const WRITERS: u64 = READERS << WRITE_SHIFT;
    /// A worker has written it after using it in this phase, so that it may have held more than one value.
    pub const REWRITTEN: u64 = 1 << 62;
    /// No record has this bit, and a closed key does.
    pub const NEVER: u64 = 1 << 63;

    /// The reader bits of `width` bytes from `offset`, within one word.
    #[inline(always)]
    pub const fn of_bytes(offset: usize, width: usize) -> u64 {
        if width == 4 { READERS } else { ((1 << (WORKERS * width)) - 1) << (WORKERS * (offset % 4)) }
    }

    /// The reader bits of a set of workers, in every byte.
    #[inline(always)]
    pub const fn of_workers(workers: u8) -> u64 {
        workers as u64 * (READERS / ((1 << WORKERS) - 1))
    }
}

/// One thread's shadow of a tile. Between launches the flags and the records are zero.
#[repr(C)]
pub(crate) struct Tables {
    flags: [Cell<u8>; BYTES],
    pub(super) records: [Cell<u64>; WORDS],
    /// Where each word was last written, and where each worker first read it. They count only where the record says so.
    pub(super) write_sites: [Cell<Option<Site>>; WORDS],
    pub(super) read_sites: [[Cell<Option<Site>>; WORDS]; WORKERS],
}

impl Tables {
    /// The host commits a page of these only when it is first used.
    pub(super) fn new() -> Box<Self> {
        // SAFETY: zero is a valid `u8` and `u64`, and `None` for a `Site`, which is a transparent `NonNull`.
        unsafe { Box::new_zeroed().assume_init() }
    }

    pub(super) fn flags(&self, offsets: Range<usize>) -> &[Cell<u8>] {
        &self.flags[offsets]
    }

    /// Where the flags of `width` bytes are. The offset is rounded down to a multiple of `width`, which is 1, 2 or 4.
    #[inline(always)]
    fn place(&self, offset: usize, width: usize) -> *mut u8 {
        self.flags.as_ptr().cast::<u8>().cast_mut().wrapping_add(offset & (BYTES - width))
    }

    /// Whether each of `width` bytes has all the flags `needed`, and the key is open.
    #[inline(always)]
    fn have(&self, offset: usize, width: usize, needed: u8, closed: u32) -> bool {
        let place = self.place(offset, width);
        // SAFETY: the bytes are within `flags`, and are read through a pointer to its cells.
        let flags = unsafe {
            match width {
                1 => u32::from(place.read()),
                2 => u32::from(place.cast::<u16>().read_unaligned()),
                _ => place.cast::<u32>().read_unaligned(),
            }
        };
        !flags & (u32::from(needed) * (0x0101_0101 >> (32 - 8 * width))) | closed == 0
    }

    /// Records a read of `width` aligned bytes. It is false if the checker must see it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_read(&self, offset: usize, width: usize, is_output: bool, concurrent: bool, site: Site) -> bool {
        let (key, needed) = (state::key(), flag::OPEN | if is_output { flag::FRESH } else { flag::WRITTEN });
        if !concurrent {
            return self.have(offset, width, needed, key.closed);
        }
        let (word, bytes) = (offset / 4 % WORDS, record::of_bytes(offset, width));
        let (old, own) = (self.records[word].get(), key.own & (bytes | record::NEVER));
        if own & !old == 0 {
            return true;
        }
        let is_quiet =
            old & key.rivals & bytes << record::WRITE_SHIFT == 0 && self.have(offset, width, needed, key.closed);
        if is_quiet {
            self.records[word].set(old | own);
            // SAFETY: only `key_of` makes a key that is open, and it gives a worker's number.
            unsafe { self.read_sites.get_unchecked(usize::from(key.worker))[word].set(Some(site)) };
        }
        is_quiet
    }

    /// Records a write of `width` aligned bytes. It is false if the checker must see it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_write(&self, offset: usize, width: usize, concurrent: bool, site: Site) -> bool {
        let key = state::key();
        if !self.have(offset, width, flag::OPEN, key.closed) {
            return false;
        }
        if concurrent {
            let (word, bytes) = (offset / 4 % WORDS, record::of_bytes(offset, width));
            let old = self.records[word].get();
            if old & key.rivals & (bytes | record::WRITERS) != 0 {
                return false;
            }
            let rewritten = if old == 0 { 0 } else { record::REWRITTEN };
            self.records[word].set(old | (key.own & bytes) << record::WRITE_SHIFT | rewritten);
            self.write_sites[word].set(Some(site));
        }
        // SAFETY: the bytes are within `flags`, and are written through a pointer to its cells.
        unsafe { self.place(offset, width).write_bytes(flag::ALL, width) };
        true
    }
}

/// The key that lets a set of workers pass the inline tests. Several at once can only repeat a read.
pub(super) fn key_of(workers: u8) -> AccessKey {
    let (own, worker) = (record::of_workers(workers), workers.trailing_zeros() as u8 % WORKERS as u8);
    let rivals = record::READERS ^ own;
    let closed = if workers.is_power_of_two() { 0 } else { u32::MAX };
    AccessKey { own, rivals: rivals | rivals << record::WRITE_SHIFT, closed, worker }
}
