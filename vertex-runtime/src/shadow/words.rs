//! The exact shadow: who has read and written each byte in this phase, on which line, and with what value.

use std::cell::Cell;

use super::run::{Owners, Run};
use crate::{finding::Kind, numbers::registers::Site, target::WORD};

const PAGE_WORDS: usize = 256;
/// A 1 in each of a word's four bytes.
const EACH_BYTE: u32 = 0x0101_0101;

/// Some workers at one place in the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Party {
    pub site: Site,
    pub workers: u8,
    pub field: u8,
    pub write: bool,
}

/// Two accesses that race. Each party is one worker.
pub(super) struct Conflict {
    pub kind: Kind,
    /// The byte of each, which differ only if all that they share is the word.
    pub offset: u32,
    pub earlier_offset: u32,
    pub later: Party,
    pub earlier: Party,
}

/// The reads of a word, or its writes.
#[derive(Clone, Copy, Default)]
struct Visits {
    /// The set of workers for each byte.
    workers: u32,
    /// For each byte, the first party and the latest that brought a new worker. Whoever comes next differs from one.
    parties: [[u16; 2]; WORD as usize],
}

impl Visits {
    #[inline(always)]
    fn add(&mut self, bytes: u32, workers: u32, party: u16) {
        let (before, new) = (self.workers, workers & bytes & !self.workers);
        self.workers |= new;
        if before == 0 {
            self.parties = [[party; 2]; WORD as usize];
            return;
        }
        for (byte, parties) in self.parties.iter_mut().enumerate().filter(|(byte, _)| new >> (8 * byte) & 0xFF != 0) {
            *parties = if before >> (8 * byte) & 0xFF == 0 { [party; 2] } else { [parties[0], party] };
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Word {
    reads: Visits,
    writes: Visits,
    /// The written bytes, as they were after the latest write to each.
    value: u32,
    /// The writers of each byte in the latest batch.
    batch_writers: u32,
    /// Whether workers have stored the same value in it, and whether they have been found to lose one.
    repeated: bool,
    lost: bool,
    /// The latest batch to visit. If that is before the phase's first, the word is empty.
    batch: u64,
}

#[derive(Default)]
pub(super) struct WordShadow {
    pages: Vec<Option<Box<[Word; PAGE_WORDS]>>>,
    parties: Vec<Party>,
    /// The words that are `repeated`.
    repeated: Vec<u32>,
    /// Counts the calls of `replay`, so that nothing needs clearing between phases.
    batch: u64,
    phase_start: u64,
}

impl WordShadow {
    /// Forgets every access.
    pub fn start_phase(&mut self) {
        self.phase_start = self.batch + 1;
        self.parties.clear();
    }

    /// Reports the words where a repeated store could lose a neighbour, which is known only once all have been made.
    pub fn end_phase(&mut self, mut report: impl FnMut(Conflict)) {
        for index in self.repeated.drain(..) {
            let page = self.pages[index as usize / PAGE_WORDS].as_ref().expect("it has been visited");
            let Word { writes, lost: false, .. } = &page[index as usize % PAGE_WORDS] else { continue };
            let writers = writes.workers.to_le_bytes().into_iter().enumerate().filter(|&(_, workers)| workers != 0);
            let omissions = writers.clone().flat_map(|byte| writers.clone().map(move |other| (byte, other)));
            let mut omissions = omissions.filter(|&((_, workers), (_, others))| others & !workers != 0);
            if let Some(((byte, _), (other, _))) = omissions.next() {
                let party = self.parties[usize::from(writes.parties[byte][0])];
                let party = Party { workers: lowest(party.workers), ..party };
                let found = conflict(Kind::WordRace, index, party, writes, 0xFF << (8 * other), &self.parties);
                report(Conflict { offset: index * WORD + byte as u32, ..found });
            }
        }
    }

    /// Adds `runs`, whose stores have all reached `memory`, and reports each word at which they meet another worker.
    pub fn replay(&mut self, runs: &[Run], memory: &[Cell<u8>], mut report: impl FnMut(Conflict)) {
        self.batch += 1;
        for run in runs.iter().filter(|run| run.owners != Owners::Each(0)) {
            let mut party = (0, 0);
            for offset in run.offsets() {
                let workers = run.owners.at(offset);
                if workers != party.0 {
                    party =
                        (workers, self.intern(Party { site: run.site, workers, field: run.field, write: run.write }));
                }
                let (mut at, end) = (offset, offset + run.width);
                while at < end {
                    let stop = end.min((at / WORD + 1) * WORD);
                    let bytes = (u32::MAX >> (8 * (WORD - (stop - at)))) << (8 * (at % WORD));
                    self.visit(at / WORD, bytes, party.1, memory, &mut report);
                    at = stop;
                }
            }
        }
    }

    fn intern(&mut self, party: Party) -> u16 {
        let same = |known: &Party| {
            (known.workers, known.field, known.write) == (party.workers, party.field, party.write)
                && std::ptr::eq(known.site, party.site)
        };
        let position = self.parties.iter().rposition(same).unwrap_or_else(|| {
            self.parties.push(party);
            self.parties.len() - 1
        });
        position as u16
    }

    #[inline(always)]
    fn visit(&mut self, index: u32, bytes: u32, id: u16, memory: &[Cell<u8>], report: &mut impl FnMut(Conflict)) {
        let party = self.parties[usize::from(id)];
        let page = index as usize / PAGE_WORDS;
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, || None);
        }
        let page = self.pages[page].get_or_insert_with(|| Box::new([Word::default(); PAGE_WORDS]));
        let word = &mut page[index as usize % PAGE_WORDS];
        if word.batch < self.phase_start {
            (word.reads.workers, word.writes.workers, word.repeated, word.lost) = (0, 0, false, false);
        }
        if word.batch != self.batch {
            (word.batch, word.batch_writers) = (self.batch, 0);
        }

        let mine = u32::from(party.workers) * EACH_BYTE;
        let alone = party.workers.is_power_of_two();
        let others = if alone { !mine } else { u32::MAX };
        let is_first = word.reads.workers | word.writes.workers == 0;
        if is_first && alone && party.write {
            word.writes.add(bytes, mine, id);
            (word.value, word.batch_writers) = (stored_word(memory, index), mine & bytes);
            return;
        }
        let mut meet = |kind, visits: &Visits, among: u32| {
            word.lost |= matches!(kind, Kind::WriteRace | Kind::WordRace);
            if kind == Kind::SameValue && !std::mem::replace(&mut word.repeated, true) {
                self.repeated.push(index);
            }
            let found = conflict(kind, index, party, visits, visits.workers & others & among, &self.parties);
            let offset = if kind == Kind::WordRace { index * WORD + bytes.trailing_zeros() / 8 } else { found.offset };
            report(Conflict { offset, ..found });
        };
        if !party.write {
            if word.writes.workers & others & bytes != 0 {
                meet(Kind::ReadRace, &word.writes, bytes);
            }
            return word.reads.add(bytes, mine, id);
        }

        let value = stored_word(memory, index);
        if word.reads.workers & others & bytes != 0 {
            meet(Kind::ReadRace, &word.reads, bytes);
        }
        let contested = byte_mask(word.writes.workers & others & bytes);
        if contested != 0 {
            // Within one batch the earlier value has been overwritten unseen, so it cannot count as the same.
            let same = word.batch_writers & others & bytes == 0 && (word.value ^ value) & contested == 0;
            meet(if same { Kind::SameValue } else { Kind::WriteRace }, &word.writes, bytes);
        } else if word.writes.workers & others != 0 && alone {
            meet(Kind::WordRace, &word.writes, u32::MAX);
        }
        word.writes.add(bytes, mine, id);
        if contested == 0 && !alone {
            let neighbours = word.writes.workers ^ mine & byte_mask(word.writes.workers);
            let (kind, among) = if neighbours == 0 { (Kind::SameValue, bytes) } else { (Kind::WordRace, !bytes) };
            meet(kind, &word.writes, among);
        }
        word.value = word.value & !bytes | value & bytes;
        word.batch_writers |= mine & bytes;
    }
}

#[inline(always)]
fn stored_word(memory: &[Cell<u8>], index: u32) -> u32 {
    let stored = &memory[(index * WORD) as usize..][..WORD as usize];
    u32::from_le_bytes([stored[0].get(), stored[1].get(), stored[2].get(), stored[3].get()])
}

/// 0xFF in each byte of `word` that is not zero.
#[inline(always)]
fn byte_mask(word: u32) -> u32 {
    u32::from_le_bytes(word.to_le_bytes().map(|byte| if byte == 0 { 0 } else { 0xFF }))
}

fn lowest(workers: u8) -> u8 {
    workers & workers.wrapping_neg()
}

/// Picks two different workers for the report: one of `later`, and one who made `visits` to the first byte in `met`.
#[cold]
fn conflict(kind: Kind, word: u32, later: Party, visits: &Visits, met: u32, parties: &[Party]) -> Conflict {
    let byte = met.trailing_zeros() / 8;
    let [first, latest] = visits.parties[byte as usize].map(|id| parties[usize::from(id)]);
    let earlier = if first.workers == later.workers && first.workers.is_power_of_two() { latest } else { first };
    let earlier_worker =
        lowest(if later.workers.is_power_of_two() { earlier.workers & !later.workers } else { earlier.workers });
    Conflict {
        kind,
        offset: word * WORD + byte,
        earlier_offset: word * WORD + byte,
        later: Party { workers: lowest(later.workers & !earlier_worker), ..later },
        earlier: Party { workers: earlier_worker, ..earlier },
    }
}
