//! Fills the tables in a page at a time, and enters runs in them.
//!
//! The invariant: an open page has every finished access of this phase. A closed page has none, and those that it
//! lacks are all among the deferred runs, which the screen has cleared.

use std::{cell::Cell, ops::Range};

use super::{
    Run, Scope, Tables,
    fresh::Fresh,
    races::{Contests, Party},
    tables::{BYTES, flag, record},
};
use crate::memory::ByteSet;

const PAGE: usize = 256;
/// Opening a page looks through the deferred runs. With more than this, it is quicker to enter them all.
const MOST_SEARCHED: usize = 32;
/// With more than this, the tables take less memory.
const MOST_DEFERRED: usize = 1 << 16;

pub(super) struct Pages {
    /// One bit a page, in a set that is otherwise used for bytes.
    is_open: ByteSet,
    open: Vec<usize>,
    deferred: Vec<Run>,
    /// What the launch has written, except for scalar stores to pages that are still open.
    pub fresh: Fresh,
    pub contests: Contests,
}

fn pages_of(offsets: &Range<usize>) -> Range<usize> {
    offsets.start / PAGE..offsets.end.div_ceil(PAGE)
}

fn offsets_of(pages: Range<usize>) -> Range<usize> {
    pages.start * PAGE..pages.end * PAGE
}

/// Eight bits, each moved to the bottom of a byte.
fn spread(bits: u8) -> u64 {
    ((u64::from(bits) * 0x0101_0101_0101_0101 & 0x8040_2010_0804_0201) + 0x7F7F_7F7F_7F7F_7F7F) >> 7
        & 0x0101_0101_0101_0101
}

/// The inverse of [`spread`], which takes no notice of the other bits of each byte.
fn gather(bytes: u64) -> u8 {
    ((bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

fn fill<T: Copy>(cells: &[Cell<T>], value: T) {
    cells.iter().for_each(|cell| cell.set(value));
}

impl Pages {
    pub fn new() -> Self {
        let is_open = ByteSet::with_room(BYTES / PAGE);
        Self { is_open, open: Vec::new(), deferred: Vec::new(), fresh: Fresh::new(), contests: Contests::default() }
    }

    #[inline]
    pub fn any_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// The stretches of open pages that `offsets` meets, as offsets.
    fn open_within(&self, offsets: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'_> {
        self.is_open.stretches(pages_of(offsets)).map(offsets_of)
    }

    /// Opens the pages of `offsets`.
    #[inline]
    pub fn open(&mut self, offsets: Range<usize>, tables: &Tables, scope: &Scope<'_>) {
        for page in pages_of(&offsets) {
            if !self.is_open.contains(page) {
                self.open_one(page, tables, scope);
            }
        }
    }

    #[inline(never)]
    fn open_one(&mut self, page: usize, tables: &Tables, scope: &Scope<'_>) {
        if self.deferred.len() > MOST_SEARCHED {
            self.enter_deferred(tables, scope);
        }
        if !self.is_open.contains(page) {
            self.set_flags(page, tables, scope);
            self.deferred.iter().for_each(|run| enter(run, offsets_of(page..page + 1), tables, &mut self.contests));
        }
    }

    fn set_flags(&mut self, page: usize, tables: &Tables, scope: &Scope<'_>) {
        self.is_open.insert(page..page + 1);
        self.open.push(page);
        let (offsets, fresh) = (offsets_of(page..page + 1), self.fresh.bits());
        for (flags, offset) in tables.flags(offsets.clone()).as_chunks::<8>().0.iter().zip(offsets.step_by(8)) {
            let (written, fresh) = (spread(scope.written.octet(offset)), spread(fresh.octet(offset)));
            let all = spread(u8::MAX) * u64::from(flag::OPEN)
                | (written | fresh) * u64::from(flag::WRITTEN)
                | fresh * u64::from(flag::FRESH);
            flags.iter().zip(all.to_le_bytes()).for_each(|(cell, flags)| cell.set(flags));
        }
    }

    /// Opens the pages of every deferred run, so that none is left.
    #[cold]
    pub fn enter_deferred(&mut self, tables: &Tables, scope: &Scope<'_>) {
        let (runs, were_open) = (std::mem::take(&mut self.deferred), self.is_open.clone());
        for run in &runs {
            run.for_each_range(|range| self.open(range, tables, scope));
            for closed in were_open.gaps(pages_of(&run.hull())) {
                enter(run, offsets_of(closed), tables, &mut self.contests);
            }
        }
    }

    /// Keeps the values that `run` is about to replace, where another worker stored them.
    pub fn before_store(&mut self, run: &Run, tables: &Tables, scope: &Scope<'_>) {
        for open in self.is_open.stretches(pages_of(&run.hull())).map(offsets_of) {
            run.for_each_share(open, |range, workers| {
                let alone =
                    if workers.is_power_of_two() { record::of_workers(workers) << record::WRITE_SHIFT } else { 0 };
                for word in range.start / 4..range.end.div_ceil(4) {
                    if tables.records[word].get() & record::WRITERS & !alone != 0 {
                        self.contests.before_store(tables, scope.memory, word);
                    }
                }
            });
        }
    }

    /// Enters `run` in the pages that are open.
    pub fn enter(&mut self, run: &Run, tables: &Tables) {
        for open in self.is_open.stretches(pages_of(&run.hull())).map(offsets_of) {
            enter(run, open, tables, &mut self.contests);
        }
    }

    /// Keeps `run` for the pages that are closed.
    #[inline]
    pub fn defer(&mut self, run: Run, tables: &Tables, scope: &Scope<'_>) {
        // Loops over one row again and again, or over one row after another, are common. They need not add up.
        let mut recent =
            self.deferred.iter_mut().rev().take(8).filter(|old| (old.site, old.touch) == (run.site, run.touch));
        match (recent.next(), recent.next()) {
            (Some(a), Some(b)) if *a == run && *b == run => {}
            (Some(old), _)
                if (old.workers, old.stride) == (run.workers, run.stride)
                    && run.workers.grain == 0
                    && run.stride != 0
                    && old.offset(old.count) == i64::from(run.start) =>
            {
                old.count += run.count;
            }
            _ => self.deferred.push(run),
        }
        if self.deferred.len() > MOST_DEFERRED {
            self.enter_deferred(tables, scope);
        }
    }

    /// Notes that the launch has written `offsets`.
    #[inline]
    pub fn set_fresh(&mut self, offsets: Range<usize>, tables: &Tables) {
        if self.any_open() {
            for open in self.open_within(&offsets) {
                fill(tables.flags(open.start.max(offsets.start)..open.end.min(offsets.end)), flag::ALL);
            }
        }
        self.fresh.insert(offsets);
    }

    /// Brings `fresh` up to date with the scalar stores to `offsets`.
    pub fn collect_fresh(&mut self, offsets: &Range<usize>, tables: &Tables) {
        for open in self.is_open.stretches(pages_of(offsets)).map(offsets_of) {
            collect_fresh(
                open.start.max(offsets.start / 64 * 64)..open.end.min(offsets.end.next_multiple_of(64)),
                tables,
                &mut self.fresh,
            );
        }
    }

    /// Ends a phase, whose contests have been judged.
    #[inline]
    pub fn close_all(&mut self, tables: &Tables, concurrent: bool) {
        self.deferred.clear();
        while let Some(page) = self.open.pop() {
            self.close(page, tables, concurrent);
        }
    }

    #[inline(never)]
    fn close(&mut self, page: usize, tables: &Tables, concurrent: bool) {
        let offsets = offsets_of(page..page + 1);
        collect_fresh(offsets.clone(), tables, &mut self.fresh);
        fill(tables.flags(offsets.clone()), 0);
        if concurrent {
            fill(&tables.records[offsets.start / 4..offsets.end / 4], 0);
        }
        self.is_open.remove(page..page + 1);
    }
}

/// `offsets` starts and ends on multiples of 64.
fn collect_fresh(offsets: Range<usize>, tables: &Tables, fresh: &mut Fresh) {
    let bits = fresh.bits_within(offsets.clone());
    for (flags, offset) in tables.flags(offsets.clone()).as_chunks::<64>().0.iter().zip(offsets.step_by(64)) {
        let octet = |at: usize| u64::from_le_bytes(std::array::from_fn(|byte| flags[8 * at + byte].get()));
        bits.insert_word(
            offset,
            u64::from_le_bytes(std::array::from_fn(|at| gather(octet(at) >> flag::FRESH.ilog2()))),
        );
    }
}

/// Adds the part of `run` that is `within` open pages to their records.
fn enter(run: &Run, within: Range<usize>, tables: &Tables, contests: &mut Contests) {
    let (site, write) = (run.site, run.touch.write);
    run.for_each_share(within, |range, workers| {
        let (own, is_alone) = (record::of_workers(workers), workers.is_power_of_two());
        let rivals = if is_alone { record::READERS ^ own } else { record::READERS };
        for word in range.start / 4..range.end.div_ceil(4) {
            let (first, end) = (range.start.max(4 * word), range.end.min(4 * word + 4));
            let (old, bytes) = (tables.records[word].get(), record::of_bytes(first, end - first));
            let clashes = if write {
                rivals << record::WRITE_SHIFT | rivals & bytes
            } else {
                (rivals & bytes) << record::WRITE_SHIFT
            };
            if old & clashes != 0 || write && !is_alone {
                let bytes = ((1 << (end - first)) - 1) << (first % 4);
                contests.add(
                    tables,
                    word,
                    workers,
                    Party { site, worker: 0, bytes, write, field: Some(run.touch.field) },
                );
            }
            if write {
                let rewritten = if old & (own | own << record::WRITE_SHIFT) == 0 { 0 } else { record::REWRITTEN };
                tables.records[word].set(old | (own & bytes) << record::WRITE_SHIFT | rewritten);
                tables.write_sites[word].set(Some(site));
            } else if own & bytes & !old != 0 {
                tables.records[word].set(old | own & bytes);
                super::plan::members(workers.into()).for_each(|worker| tables.read_sites[worker][word].set(Some(site)));
            }
        }
    });
}
