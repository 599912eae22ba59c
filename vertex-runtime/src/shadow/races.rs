//! Words that two workers have contended for, and the verdict on each.

use std::{cell::Cell, collections::BTreeMap};

use super::tables::{Tables, record};
use crate::{execution::Site, finding::Kind, target::WORKERS};

/// One worker's reads, or writes, of some bytes of a word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Party {
    pub site: Site,
    pub worker: u8,
    /// One bit for each byte of the word.
    pub bytes: u8,
    pub write: bool,
    /// The field through which it went. The tables do not keep that.
    pub field: Option<u8>,
}

/// A race between two parties, at the offset of each.
pub(super) struct Race {
    pub kind: Kind,
    pub earlier: (Party, usize),
    pub later: (Party, usize),
}

#[derive(Default)]
struct Contest {
    /// Each with the time of its first access.
    parties: Vec<(Party, u64)>,
    /// The last value that each worker has stored in each byte, where that is known.
    values: [[Option<u8>; 4]; WORKERS],
    /// The workers that stored each byte last. Their value is still in memory.
    holders: [u8; 4],
}

fn members(set: u8) -> impl Iterator<Item = usize> {
    super::plan::members(set.into())
}

impl Contest {
    /// Starts from what the tables have of a word.
    fn new(tables: &Tables, word: usize) -> Self {
        let (mut contest, record) = (Self::default(), tables.records[word].get());
        for (write, worker) in
            [false, true].into_iter().flat_map(|write| (0..WORKERS).map(move |worker| (write, worker)))
        {
            let bits = record >> (usize::from(write) * record::WRITE_SHIFT + worker);
            let bytes = (0..4).map(|byte| ((bits >> (WORKERS * byte) & 1) as u8) << byte).sum();
            let site = if write { &tables.write_sites[word] } else { &tables.shared_read_sites[worker][word] };
            if let (1.., Some(site)) = (bytes, site.get()) {
                contest.add(1 << worker, Party { site, worker: 0, bytes, write, field: None }, 0);
            }
        }
        contest
    }

    fn add(&mut self, workers: u8, party: Party, time: u64) {
        for worker in members(workers) {
            let party = Party { worker: worker as u8, ..party };
            if !self
                .parties
                .iter()
                .any(|(old, _)| (old.worker, old.write) == (party.worker, party.write) && party.bytes & !old.bytes == 0)
            {
                self.parties.push((party, time));
            }
            for byte in members(party.bytes).filter(|_| party.write) {
                (self.holders[byte], self.values[worker][byte]) = (workers, None);
            }
        }
    }

    fn take_values(&mut self, memory: &[Cell<u8>], word: usize) {
        for (byte, holders) in std::mem::take(&mut self.holders).into_iter().enumerate() {
            members(holders).for_each(|worker| self.values[worker][byte] = Some(memory[4 * word + byte].get()));
        }
    }

    fn written_by(&self, worker: u8) -> u8 {
        self.parties
            .iter()
            .map(|(party, _)| party)
            .filter(|it| it.write && it.worker == worker)
            .fold(0, |bytes, it| bytes | it.bytes)
    }

    fn agree(&self, a: u8, b: u8, bytes: u8) -> bool {
        let (a, b) = (&self.values[usize::from(a)], &self.values[usize::from(b)]);
        members(bytes).all(|byte| a[byte].is_some() && a[byte] == b[byte])
    }

    /// What is wrong with two accesses of different workers. `is_steady` if no worker has written after using the word.
    fn judge(&self, a: Party, b: Party, is_steady: bool) -> Option<Kind> {
        let (common, same_bytes) = (a.bytes & b.bytes, self.written_by(a.worker) == self.written_by(b.worker));
        match (a.write, b.write) {
            (false, false) => None,
            (true, true) if common != 0 && !self.agree(a.worker, b.worker, common) => Some(Kind::WriteRace),
            // A narrow store can undo its neighbour. That heals only if each worker goes on to store the neighbour too.
            (true, true) if !same_bytes => Some(Kind::WordRace),
            (true, true) => (common != 0).then_some(Kind::SameValue),
            // A worker that reads back what it has stored gets that value, whichever worker's store came last.
            _ if is_steady && same_bytes && self.agree(a.worker, b.worker, common) => None,
            _ => (common != 0).then_some(Kind::ReadRace),
        }
    }
}

/// The contested words of one phase.
#[derive(Default)]
pub(super) struct Contests {
    words: BTreeMap<usize, Contest>,
    clock: u64,
}

impl Contests {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    fn of(&mut self, tables: &Tables, word: usize) -> &mut Contest {
        self.words.entry(word).or_insert_with(|| Contest::new(tables, word))
    }

    /// Keeps the values in `word`, which a store is about to replace.
    pub fn before_store(&mut self, tables: &Tables, memory: &[Cell<u8>], word: usize) {
        self.of(tables, word).take_values(memory, word);
    }

    /// Adds `party` for each of `workers`, before the tables have it.
    pub fn add(&mut self, tables: &Tables, word: usize, workers: u8, party: Party) {
        self.clock += 1;
        let time = self.clock;
        self.of(tables, word).add(workers, party, time);
    }

    /// Gives each party's first race of each kind, in the order in which they happened, and forgets the words.
    #[cold]
    pub fn judge(&mut self, tables: &Tables, memory: &[Cell<u8>]) -> impl Iterator<Item = Race> + use<> {
        let mut races = Vec::new();
        for (word, mut contest) in std::mem::take(&mut self.words) {
            contest.take_values(memory, word);
            let is_steady = tables.records[word].get() & record::REWRITTEN == 0;
            for (at, &(later, time)) in contest.parties.iter().enumerate() {
                let mut seen = Vec::new();
                for &(earlier, _) in contest.parties[..at].iter().filter(|(earlier, _)| earlier.worker != later.worker)
                {
                    if let Some(kind) = contest.judge(earlier, later, is_steady).filter(|kind| !seen.contains(kind)) {
                        let common = earlier.bytes & later.bytes;
                        let placed = |party: Party| {
                            (
                                party,
                                4 * word + (if common == 0 { party.bytes } else { common }).trailing_zeros() as usize,
                            )
                        };
                        races.push((time, Race { kind, earlier: placed(earlier), later: placed(later) }));
                        seen.push(kind);
                    }
                }
            }
        }
        races.sort_by_key(|(time, _)| *time);
        races.into_iter().map(|(_, race)| race)
    }
}
