//! The shadow memory, and the tests that a body makes of it inline.
//!
//! Nearly every word is used by one worker in a phase, and a [`tag`] for each of its bytes then says all that there is
//! to say. A word that a second worker touches is *shared*, and from then on has a full [`record`].
//!
//! The tests only ever say "nothing is wrong here". Any other access goes to the [`Checker`](super::Checker).
//! A C++ body makes the same tests, in `cpp/rewrite/shadow.ll`, so a change to one must be made to the other.
#![expect(
    unsafe_code,
    reason = "the tables are too big to build on the stack, and are accessed at every load and store"
)]

use std::{cell::Cell, ops::Range};

use crate::{
    execution::{Site, state::AccessKey},
    memory::SlotTable,
    target::{Target, WORKERS},
};

pub(super) const BYTES: usize = SlotTable::MOST_BYTES;
const WORDS: usize = BYTES / 4;

const _: () = {
    let mut at = 0;
    while at < Target::ALL.len() {
        assert!(Target::ALL[at].tile_bytes() < BYTES);
        at += 1;
    }
};

/// The tag of a byte. An access needs certain bits to be set, so the zero of a closed page lets none through.
pub(crate) mod tag {
    use crate::target::WORKERS;

    /// No worker has read it in this phase.
    pub const UNREAD: u8 = 1;
    /// No worker has written it in this phase.
    pub const UNWRITTEN: u8 = 2;
    /// Its only write in this phase was the first access to it.
    pub const STEADY: u8 = 4;
    /// It has contents that a body may read.
    pub const READABLE: u8 = 8;
    /// The bits that say who may use it. A shared word has none of them.
    pub const ANYONE: u8 = 0xF0;
    /// Each worker needs its own two of those four, and clears the others. So one test means "untouched, or mine".
    pub const OWNERS: [u8; WORKERS] = [0x30, 0x50, 0x60, 0x90, 0xA0, 0xC0];
    pub const UNTOUCHED: u8 = ANYONE | UNREAD | UNWRITTEN;
}

/// The record of a shared word has a bit for each worker for each of its bytes, for reads and then for writes.
pub(crate) mod record {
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

type Sites = [Cell<Option<Site>>; WORDS];

/// One thread's shadow of a tile. Between launches the tags and the records are zero.
#[repr(C)]
pub(crate) struct Tables {
    tags: [Cell<u8>; BYTES],
    /// The tables would otherwise put the entries of one word in the same set of the host's cache.
    _stagger: [u8; 1344],
    /// Where each word was last written, and last read by its one worker. They count only where the tags say so.
    pub(super) write_sites: Sites,
    _stagger_again: [u8; 1344],
    pub(super) read_sites: Sites,
    pub(super) records: [Cell<u64>; WORDS],
    /// Where each worker first read each shared word.
    pub(super) shared_read_sites: [Sites; WORKERS],
}

/// `bits` in each of four bytes.
#[inline(always)]
const fn each(bits: u8) -> u32 {
    bits as u32 * 0x0101_0101
}

/// Whether the tags of `width` bytes have all that is `needed`.
#[inline(always)]
fn have(tags: u32, width: usize, needed: u32) -> bool {
    needed & !tags & u32::MAX >> (32 - 8 * width) == 0
}

impl Tables {
    /// The host commits a page of these only when it is first used.
    pub(super) fn new() -> Box<Self> {
        // SAFETY: zero is a valid `u8` and `u64`, and `None` for a `Site`, which is a transparent `NonNull`.
        unsafe { Box::new_zeroed().assume_init() }
    }

    #[inline]
    pub(super) fn tags(&self, offsets: Range<usize>) -> &[Cell<u8>] {
        &self.tags[offsets]
    }

    // The next four go through pointers, since an unoptimised build would make a call for each cell.

    /// Gives each of `offsets` the same tag.
    #[inline]
    pub(super) fn fill(&self, offsets: Range<usize>, tag: u8) {
        let cells = self.tags(offsets);
        // SAFETY: the pointer covers just these cells, which may be written through it.
        unsafe { (cells.as_ptr() as *mut u8).write_bytes(tag, cells.len()) }
    }

    /// The tags of 64 bytes, eight to a number. The offset is rounded down to a multiple of 64.
    #[inline(always)]
    pub(super) fn octets(&self, offset: usize) -> [u64; 8] {
        // SAFETY: the bytes are within `tags`, which starts the struct and so is aligned for `u64`.
        unsafe { *((&raw const self.tags as *const u8).add(offset & (BYTES - 64)) as *const [u64; 8]) }
    }

    /// The tags of `width` bytes, which is 1, 2 or 4. The offset is rounded down to a multiple of it.
    #[inline(always)]
    fn load(&self, offset: usize, width: usize) -> u32 {
        // SAFETY: the bytes are within `tags`, and are aligned as it is.
        unsafe {
            let place = (&raw const self.tags as *const u8).add(offset & (BYTES - width));
            match width {
                1 => *place as u32,
                2 => *(place as *const u16) as u32,
                _ => *(place as *const u32),
            }
        }
    }

    #[inline(always)]
    fn store(&self, offset: usize, width: usize, tags: u32) {
        // SAFETY: the bytes are cells within `tags`, and are aligned as it is.
        unsafe {
            let place = (&raw const self.tags as *mut u8).add(offset & (BYTES - width));
            match width {
                1 => *place = tags as u8,
                2 => *(place as *mut u16) = tags as u16,
                _ => *(place as *mut u32) = tags,
            }
        }
    }

    /// Records a read of `width` aligned bytes by the workers of `key`. It is false if the checker must see it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_read(&self, offset: usize, width: usize, key: AccessKey, concurrent: bool, site: Site) -> bool {
        let (tags, word) = (self.load(offset, width), (offset & (BYTES - width)) / 4);
        if !have(tags, width, key.to_read) {
            std::hint::cold_path();
            let is_repeat =
                || key.shared & (record::of_bytes(offset, width) | record::NEVER) & !self.records[word].get() == 0;
            return concurrent && have(tags, width, each(tag::READABLE)) && is_repeat();
        }
        if concurrent {
            self.store(offset, width, tags & key.after_read);
            self.read_sites[word].set(Some(site));
        }
        true
    }

    /// The same for a write.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_write(&self, offset: usize, width: usize, key: AccessKey, concurrent: bool, site: Site) -> bool {
        let tags = self.load(offset, width);
        // A narrow store rewrites its whole word. One wide load of the tags would wait for the last narrow store to them.
        let of_word = match width {
            1 if concurrent => tags & self.load(offset ^ 1, 1) & self.load(offset ^ 2, 1) & self.load(offset ^ 3, 1),
            2 if concurrent => tags & self.load(offset ^ 2, 2),
            _ => tags,
        };
        if !have(of_word, width, key.to_write) {
            return false;
        }
        if concurrent {
            // Adding one carries into `STEADY` just when the byte is both unread and unwritten.
            let steady = ((tags & each(tag::UNREAD | tag::UNWRITTEN)) + each(1)) & each(tag::STEADY);
            self.store(offset, width, key.to_read | tags & each(tag::UNREAD) | steady);
            self.write_sites[(offset & (BYTES - width)) / 4].set(Some(site));
        } else {
            self.store(offset, width, each(tag::ANYONE | tag::READABLE));
        }
        true
    }

    /// Gives `word` a record of what its tags say, unless it is shared already. It is true if it was not.
    pub(super) fn share(&self, word: usize) -> bool {
        if self.load(4 * word, 4) & each(tag::ANYONE) == 0 {
            return false;
        }
        let mut bits = 0;
        for (byte, cell) in self.tags(4 * word..4 * word + 4).iter().enumerate() {
            let tag = cell.replace(cell.get() & !tag::ANYONE);
            let Some(worker) = tag::OWNERS.iter().position(|&owner| owner == tag & tag::ANYONE) else { continue };
            let own = 1 << (WORKERS * byte + worker);
            if tag & tag::UNREAD == 0 {
                bits |= own;
                self.shared_read_sites[worker][word].set(self.read_sites[word].get());
            }
            if tag & tag::UNWRITTEN == 0 {
                bits |= own << record::WRITE_SHIFT | if tag & tag::STEADY == 0 { record::REWRITTEN } else { 0 };
            }
        }
        self.records[word].set(bits);
        true
    }
}

/// The host addresses of the tables, for machine code that makes the inline tests itself.
#[cfg(feature = "cpp")]
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Exposed {
    pub tags: usize,
    pub records: usize,
    pub write_sites: usize,
    pub read_sites: usize,
}

#[cfg(feature = "cpp")]
impl Tables {
    /// The tables are to be indexed by tile address, on a tile whose memory starts at `base`.
    pub(crate) fn expose(&self, base: usize) -> Exposed {
        fn biased<T>(table: &[T], first: usize) -> usize {
            table.as_ptr().wrapping_sub(first).expose_provenance()
        }
        Exposed {
            tags: biased(&self.tags, base),
            records: biased(&self.records, base / 4),
            write_sites: biased(&self.write_sites, base / 4),
            read_sites: biased(&self.read_sites, base / 4),
        }
    }
}

/// The key that lets a set of workers pass the inline tests. Several at once can only repeat a read of a shared word.
#[inline]
pub(super) fn key_of(workers: u8) -> AccessKey {
    let shared = record::of_workers(workers);
    if !workers.is_power_of_two() {
        return AccessKey { shared, ..AccessKey::CLOSED };
    }
    let owner = tag::OWNERS[workers.trailing_zeros() as usize % WORKERS];
    let after_read = each(owner | !(tag::ANYONE | tag::UNREAD));
    AccessKey { to_read: each(owner | tag::READABLE), to_write: each(owner), after_read, shared }
}
