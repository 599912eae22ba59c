//! Fills the tables in a page at a time, and enters runs in them.
//!
//! The invariant: an open page has every finished access of this phase. A closed page has none, and those that it
//! lacks are all among the deferred runs, which the hulls have cleared.

use std::ops::Range;

use super::{
    Run, Scope, Tables,
    fresh::Fresh,
    members,
    races::{Contests, Party},
    tables::{BYTES, key_of, record, tag},
};
use crate::{
    execution::state::AccessKey,
    memory::{ByteSet, words_of},
};

const PAGE: usize = 512;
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
    pub sharing: Sharing,
}

/// The words that more than one worker has touched in this phase.
#[derive(Default)]
pub(super) struct Sharing {
    words: Vec<usize>,
    pub contests: Contests,
}

impl Sharing {
    fn share(&mut self, word: usize, tables: &Tables) {
        if tables.share(word) {
            self.words.push(word);
        }
    }
}

fn pages_of(offsets: &Range<usize>) -> Range<usize> {
    offsets.start / PAGE..offsets.end.div_ceil(PAGE)
}

fn offsets_of(pages: Range<usize>) -> Range<usize> {
    pages.start * PAGE..pages.end * PAGE
}

/// Eight bits, each moved to the bottom of a byte.
fn spread(bits: u8) -> u64 {
    (((u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201) + 0x7F7F_7F7F_7F7F_7F7F) >> 7
        & 0x0101_0101_0101_0101
}

/// The inverse of [`spread`], which takes no notice of the other bits of each byte.
fn gather(bytes: u64) -> u8 {
    ((bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

impl Pages {
    pub fn new() -> Self {
        let is_open = ByteSet::with_room(BYTES / PAGE);
        Self { is_open, open: Vec::new(), deferred: Vec::new(), fresh: Fresh::new(), sharing: Sharing::default() }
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
            self.set_tags(page, tables, scope);
            self.deferred.iter().for_each(|run| enter(run, offsets_of(page..page + 1), tables, &mut self.sharing));
        }
    }

    fn set_tags(&mut self, page: usize, tables: &Tables, scope: &Scope<'_>) {
        self.is_open.insert(page..page + 1);
        self.open.push(page);
        let (start, stale) = (page * PAGE, &scope.plan.write_first_ranges);
        let mut readable: [u64; PAGE / 64] = std::array::from_fn(|at| scope.written.word(start + 64 * at));
        for range in stale[stale.partition_point(|range| range.end <= start)..]
            .iter()
            .take_while(|range| range.start < start + PAGE)
        {
            words_of(range.start.saturating_sub(start)..PAGE.min(range.end - start))
                .for_each(|(at, bits)| readable[at] &= !bits);
        }
        let fresh = self.fresh.bits();
        for (at, readable) in readable.into_iter().enumerate() {
            let offsets = start + 64 * at..start + 64 * (at + 1);
            match readable | fresh.word(offsets.start) {
                0 => tables.fill(offsets, tag::UNTOUCHED),
                u64::MAX => tables.fill(offsets, tag::UNTOUCHED | tag::READABLE),
                bits => {
                    for (tags, bits) in tables.tags(offsets).as_chunks::<8>().0.iter().zip(bits.to_le_bytes()) {
                        let all =
                            (spread(u8::MAX) * u64::from(tag::UNTOUCHED)) | (spread(bits) * u64::from(tag::READABLE));
                        tags.iter().zip(all.to_le_bytes()).for_each(|(cell, tag)| cell.set(tag));
                    }
                }
            }
        }
    }

    /// Opens the pages of a run that the hulls have failed, and first those of the runs that it may meet.
    #[inline(never)]
    pub fn open_for(&mut self, run: Run, tables: &Tables, scope: &Scope<'_>) {
        if !self.deferred.is_empty() {
            self.enter_deferred(tables, scope);
        }
        run.for_each_range(|range| self.open(range, tables, scope));
    }

    /// Opens the pages of every deferred run, so that none is left.
    #[cold]
    fn enter_deferred(&mut self, tables: &Tables, scope: &Scope<'_>) {
        let (runs, were_open) = (std::mem::take(&mut self.deferred), self.is_open.clone());
        for run in &runs {
            run.for_each_range(|range| self.open(range, tables, scope));
            for closed in were_open.gaps(pages_of(&run.hull())) {
                enter(run, offsets_of(closed), tables, &mut self.sharing);
            }
        }
    }

    /// Keeps the values that `run` is about to replace, where another worker stored them.
    pub fn before_store(&mut self, run: &Run, tables: &Tables, scope: &Scope<'_>) {
        for open in self.is_open.stretches(pages_of(&run.hull())).map(offsets_of) {
            run.for_each_share(open, |range, workers| {
                let own = key_of(workers).to_write as u8;
                let alone =
                    if workers.is_power_of_two() { record::of_workers(workers) << record::WRITE_SHIFT } else { 0 };
                for word in range.start / 4..range.end.div_ceil(4) {
                    if tables.tags(4 * word..4 * word + 4).iter().any(|tag| own & !tag.get() != 0) {
                        self.sharing.share(word, tables);
                        if tables.records[word].get() & record::WRITERS & !alone != 0 {
                            self.sharing.contests.before_store(tables, scope.memory, word);
                        }
                    }
                }
            });
        }
    }

    /// Enters `run` in the pages that are open.
    pub fn enter(&mut self, run: &Run, tables: &Tables) {
        for open in self.is_open.stretches(pages_of(&run.hull())).map(offsets_of) {
            enter(run, open, tables, &mut self.sharing);
        }
    }

    /// Keeps `run` for the pages that are closed.
    #[inline]
    pub fn defer(&mut self, run: &Run, tables: &Tables, scope: &Scope<'_>) {
        // Loops over one row again and again, or over one row after another, are common. They need not add up.
        let mut recent =
            self.deferred.iter_mut().rev().take(8).filter(|old| (old.site, old.touch) == (run.site, run.touch));
        match (recent.next(), recent.next()) {
            (Some(a), Some(b)) if a == run && b == run => {}
            (Some(old), _)
                if (old.workers, old.stride) == (run.workers, run.stride)
                    && run.workers.grain == 0
                    && run.stride != 0
                    && old.offset(old.count) == i64::from(run.start) =>
            {
                old.count += run.count;
            }
            _ => self.deferred.push(*run),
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
                let tags = tables.tags(open.start.max(offsets.start)..open.end.min(offsets.end));
                tags.iter().for_each(|cell| cell.set(cell.get() | tag::READABLE));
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
    pub fn close_all(&mut self, tables: &Tables, scope: &Scope<'_>) {
        self.deferred.clear();
        if self.any_open() {
            self.close_open(tables, scope);
        }
    }

    #[inline(never)]
    fn close_open(&mut self, tables: &Tables, scope: &Scope<'_>) {
        self.sharing.words.drain(..).for_each(|word| tables.records[word].set(0));
        for page in self.open.drain(..) {
            let offsets = offsets_of(page..page + 1);
            if scope.filled() != 0 {
                collect_fresh(offsets.clone(), tables, &mut self.fresh);
            }
            tables.fill(offsets, 0);
            self.is_open.remove(page..page + 1);
        }
    }
}

/// `offsets` starts and ends on multiples of 64.
#[inline]
fn collect_fresh(offsets: Range<usize>, tables: &Tables, fresh: &mut Fresh) {
    let (bits, unwritten) = (fresh.bits_within(offsets.clone()), spread(u8::MAX) * u64::from(tag::UNWRITTEN));
    for offset in offsets.step_by(64) {
        let octets @ [a, b, c, d, e, f, g, h] = tables.octets(offset);
        if (a | b | c | d | e | f | g | h) & unwritten == 0 {
            bits.insert_word(offset, u64::MAX);
        } else if a & b & c & d & e & f & g & h & unwritten != unwritten {
            bits.insert_word(offset, !u64::from_le_bytes(octets.map(|octet| gather(octet >> tag::UNWRITTEN.ilog2()))));
        }
    }
}

/// Adds the part of `run` that is `within` open pages to the tables.
fn enter(run: &Run, within: Range<usize>, tables: &Tables, sharing: &mut Sharing) {
    let (site, write) = (run.site, run.touch.write);
    run.for_each_share(within, |range, workers| {
        let key = key_of(workers);
        // Whether a read is of something written has been looked into already.
        let to_read = AccessKey { to_read: key.to_write, ..key };
        let is_settled = |offset, width| match write {
            true => tables.try_write(offset, width, key, true, site),
            false => tables.try_read(offset, width, to_read, true, site),
        };
        for word in range.start / 4..range.end.div_ceil(4) {
            let bytes = range.start.max(4 * word)..range.end.min(4 * word + 4);
            if !(if bytes.len() == 4 {
                is_settled(bytes.start, 4)
            } else {
                bytes.clone().all(|offset| is_settled(offset, 1))
            }) {
                sharing.share(word, tables);
                enter_shared(run, bytes, workers, tables, &mut sharing.contests);
            }
        }
    });
}

/// Adds an access to some `offsets` of one word to its record.
fn enter_shared(run: &Run, offsets: Range<usize>, workers: u8, tables: &Tables, contests: &mut Contests) {
    let (word, site, write) = (offsets.start / 4, run.site, run.touch.write);
    let (own, is_alone) = (record::of_workers(workers), workers.is_power_of_two());
    let rivals = if is_alone { record::READERS ^ own } else { record::READERS };
    let (old, bytes) = (tables.records[word].get(), record::of_bytes(offsets.start, offsets.len()));
    let clashes =
        if write { rivals << record::WRITE_SHIFT | rivals & bytes } else { (rivals & bytes) << record::WRITE_SHIFT };
    if old & clashes != 0 || write && !is_alone {
        let bytes = ((1 << offsets.len()) - 1) << (offsets.start % 4);
        contests.add(tables, word, workers, Party { site, worker: 0, bytes, write, field: Some(run.touch.field) });
    }
    if write {
        let rewritten = if old & (own | own << record::WRITE_SHIFT) == 0 { 0 } else { record::REWRITTEN };
        tables.records[word].set(old | (own & bytes) << record::WRITE_SHIFT | rewritten);
        tables.write_sites[word].set(Some(site));
        tables.tags(offsets).iter().for_each(|cell| cell.set(cell.get() & !tag::UNWRITTEN | tag::READABLE));
    } else if own & bytes & !old != 0 {
        tables.records[word].set(old | own & bytes);
        members(workers.into()).for_each(|worker| tables.shared_read_sites[worker][word].set(Some(site)));
    }
}
