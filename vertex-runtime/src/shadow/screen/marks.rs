//! One mark for each byte of a tile: the workers that have used it in this phase, and what they did.
#![expect(unsafe_code, reason = "the marks of an access are loaded and stored as one number")]

use std::{cell::UnsafeCell, ops::Range};

use crate::{shadow::tables::BYTES, target::WORKERS};

/// A bit for each worker.
const USERS: u8 = (1 << WORKERS) - 1;
/// It has been stored to in this phase.
pub(super) const WRITTEN: u8 = 1 << WORKERS;
/// It has been stored to in this launch.
pub(super) const FRESH: u8 = WRITTEN << 1;

/// The most bytes whose marks are changed inline.
const WIDEST: usize = 64;

/// The marks, eight to a number. An access at the last offset may reach [`WIDEST`] bytes further.
///
/// No reference to them outlives the method that makes it, and no method runs another's code while it has one.
pub(super) struct Marks(UnsafeCell<[u64; (BYTES + WIDEST) / 8 + 1]>);

/// `mark` in each of eight bytes.
#[inline(always)]
const fn each(mark: u8) -> u64 {
    mark as u64 * 0x0101_0101_0101_0101
}

/// `bits` in the low byte of each of two words.
const fn each_word(bits: u8) -> u64 {
    bits as u64 * 0x0000_0001_0000_0001
}

/// The widest number of which `bytes` is a multiple.
#[inline(always)]
const fn unit_of(bytes: usize) -> usize {
    1 << (bytes | 8).trailing_zeros()
}

impl Marks {
    /// The marks of `unit` bytes, from `further` beyond `offset`.
    #[inline(always)]
    fn load(&self, offset: usize, further: usize, unit: usize) -> u64 {
        // SAFETY: the masked offsets and the eight bytes from them are within the array, to which there is no reference.
        unsafe {
            let place = (&raw const self.0 as *const u8).add((offset & (BYTES - 1)) + (further & (WIDEST - 1)));
            match unit {
                1 => *place as u64,
                2 => (*(place as *const Unaligned<u16>)).0 as u64,
                4 => (*(place as *const Unaligned<u32>)).0 as u64,
                _ => (*(place as *const Unaligned<u64>)).0,
            }
        }
    }

    #[inline(always)]
    fn store(&self, offset: usize, further: usize, unit: usize, marks: u64) {
        // SAFETY: as for `load`, and the array is in an `UnsafeCell`.
        unsafe {
            let place = (&raw const self.0 as *mut u8).add((offset & (BYTES - 1)) + (further & (WIDEST - 1)));
            match unit {
                1 => *place = marks as u8,
                2 => (*(place as *mut Unaligned<u16>)).0 = marks as u16,
                4 => (*(place as *mut Unaligned<u32>)).0 = marks as u32,
                _ => (*(place as *mut Unaligned<u64>)).0 = marks,
            }
        }
    }

    // The next three are for one access, whose number of `bytes` is a constant.

    #[inline(always)]
    pub fn add(&self, offset: usize, bytes: usize, mark: u8) {
        if bytes > WIDEST {
            return self.add_to_all(offset..offset + bytes, mark);
        }
        let (unit, mut at) = (unit_of(bytes), 0);
        while at < bytes {
            self.store(offset, at, unit, self.load(offset, at, unit) | each(mark));
            at += unit;
        }
    }

    /// [`add`](Self::add), where the bytes have no other mark.
    #[inline(always)]
    pub fn set(&self, offset: usize, bytes: usize, mark: u8) {
        if bytes > WIDEST {
            return self.add_to_all(offset..offset + bytes, mark);
        }
        let (unit, mut at) = (unit_of(bytes), 0);
        while at < bytes {
            self.store(offset, at, unit, each(mark));
            at += unit;
        }
    }

    /// `is_alone` is whether the launch has one worker, and so sets no other mark.
    #[inline(always)]
    pub fn are_fresh(&self, offset: usize, bytes: usize, is_alone: bool) -> bool {
        if bytes > WIDEST {
            return self.are_all_fresh(offset..offset + bytes);
        }
        let (unit, mut at, mut all) = (unit_of(bytes), 0, u64::MAX);
        while at < bytes {
            all &= self.load(offset, at, unit);
            at += unit;
        }
        let fresh = each(FRESH) >> (64 - 8 * unit);
        if is_alone { all == fresh } else { all & fresh == fresh }
    }

    /// Lends `work` the numbers that hold the marks of `offsets`, which is not empty, and of a few bytes on each side.
    #[inline(always)]
    fn with_numbers<R>(&self, offsets: Range<usize>, work: fn(&mut [u64]) -> R) -> R {
        // SAFETY: there is no other reference, and a plain function has captured no way to make one.
        work(&mut unsafe { &mut *self.0.get() }[offsets.start / 8..offsets.end.div_ceil(8)])
    }

    /// The masks of the bytes of `offsets` in the first and the last of its numbers.
    #[inline(always)]
    fn ends(offsets: &Range<usize>) -> [u64; 2] {
        [u64::MAX << (8 * (offsets.start % 8)), u64::MAX >> (8 * (offsets.end.wrapping_neg() % 8))]
    }

    pub fn add_to_all(&self, offsets: Range<usize>, mark: u8) {
        let ([mut mask, last], mut at) = (Self::ends(&offsets), offsets.start & !7);
        while at + 8 < offsets.end {
            self.store(at, 0, 8, self.load(at, 0, 8) | each(mark) & mask);
            (mask, at) = (u64::MAX, at + 8);
        }
        self.store(at, 0, 8, self.load(at, 0, 8) | each(mark) & mask & last);
    }

    /// `offsets` is not empty.
    #[inline(never)]
    pub fn are_all_fresh(&self, offsets: Range<usize>) -> bool {
        let ([first, last], start, end) = (Self::ends(&offsets), offsets.start & !7, (offsets.end - 1) & !7);
        if start == end {
            return !self.load(start, 0, 8) & first & last & each(FRESH) == 0;
        }
        let between = self.with_numbers(start + 8..end, |numbers| {
            let (mut all, mut at) = (u64::MAX, 0);
            while at < numbers.len() {
                all &= numbers[at];
                at += 1;
            }
            all
        });
        (!self.load(start, 0, 8) & first | !between | !self.load(end, 0, 8) & last) & each(FRESH) == 0
    }

    /// Passes the fresh bytes among `offsets` to `visit`, in as few ranges as it can.
    pub fn for_each_fresh(&self, offsets: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        let mut at = offsets.start;
        while at < offsets.end {
            let (start, is_fresh) = (at, self.are_fresh(at, 1, false));
            let alike = if is_fresh { each(FRESH) } else { 0 };
            while at + 8 <= offsets.end && self.load(at, 0, 8) & each(FRESH) == alike {
                at += 8;
            }
            while at < offsets.end && self.are_fresh(at, 1, false) == is_fresh {
                at += 1;
            }
            if is_fresh {
                visit(start..at);
            }
        }
    }

    /// Ends the phase for the words about `offsets`. It is false if two workers have used one that has been written.
    #[inline(never)]
    pub fn end_phase(&self, offsets: Range<usize>) -> bool {
        self.with_numbers(offsets, |numbers| {
            let (mut contested, mut at) = (0, 0);
            while at < numbers.len() {
                let marks = numbers[at];
                let halves = marks | marks >> 16;
                let words = halves | halves >> 8;
                // Adding all ones takes one away, so this clears the lowest of the users. Then any that is left carries.
                let users = words & const { each_word(USERS) };
                let others = users & (users + const { each_word(USERS) });
                contested |= (others + const { each_word(USERS) }) & words;
                numbers[at] = marks & const { each(FRESH) };
                at += 1;
            }
            contested & const { each_word(WRITTEN) } == 0
        })
    }

    /// Clears the marks of `offsets`, and of a few bytes on each side.
    #[inline]
    pub fn clear(&self, offsets: Range<usize>) {
        // SAFETY: the pointer covers just these numbers. An unoptimised `fill` would make a call for each.
        self.with_numbers(offsets, |numbers| unsafe { numbers.as_mut_ptr().write_bytes(0, numbers.len()) });
    }
}

/// An unoptimised build reads and writes one of these with no call.
#[repr(C, packed)]
struct Unaligned<T>(T);
