//! A naive shadow memory: every access to every byte is kept, and judged at the end of its phase.

use std::collections::{BTreeMap, BTreeSet};

use vertex_runtime::finding::{Finding, Kind};

/// One worker's access to one byte.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub worker: u8,
    pub byte: usize,
    pub stored: Option<u8>,
    pub through_output: bool,
    /// Whether a loop that the team shares makes it.
    pub shared: bool,
}

/// A finding's kind, its word, and the workers that it names, in order.
type Verdict = (Kind, usize, [u8; 2]);

#[derive(Default)]
pub struct Model {
    /// The bytes that had contents before the launch.
    pub initial: BTreeSet<usize>,
    /// The bytes that the launch has written.
    pub fresh: BTreeSet<usize>,
    /// The accesses of this phase, by word.
    words: BTreeMap<usize, Vec<Touch>>,
    /// Every finding that would be true.
    permitted: BTreeSet<Verdict>,
    /// For each mistake, its kind and then the graver ones that may be reported in its place.
    pub required: BTreeSet<&'static [Kind]>,
}

impl Model {
    fn mistake(&mut self, kinds: &'static [Kind], word: usize, workers: [u8; 2]) {
        self.required.insert(kinds);
        self.permitted.insert((kinds[0], word, workers));
    }

    pub fn touch(&mut self, touch: Touch) {
        let Touch { worker, byte, .. } = touch;
        self.words.entry(byte / 4).or_default().push(touch);
        if touch.stored.is_some() {
            self.fresh.insert(byte);
        } else if !self.fresh.contains(&byte) && !self.initial.contains(&byte) {
            self.mistake(&[Kind::UnwrittenRead], byte / 4, [worker; 2]);
        } else if !self.fresh.contains(&byte) && touch.through_output {
            self.mistake(&[Kind::StaleOutput, Kind::UnwrittenRead], byte / 4, [worker; 2]);
        }
    }

    pub fn end_phase(&mut self) {
        for (word, touches) in std::mem::take(&mut self.words) {
            let last_store = |worker, byte| {
                touches.iter().rev().filter(|it| (it.worker, it.byte) == (worker, byte)).find_map(|it| it.stored)
            };
            for write in touches.iter().filter(|touch| touch.stored.is_some()) {
                for (at, other) in touches.iter().enumerate().filter(|(_, other)| other.worker != write.worker) {
                    let workers = [write.worker.min(other.worker), write.worker.max(other.worker)];
                    let (mine, theirs) = (last_store(write.worker, write.byte), last_store(other.worker, write.byte));
                    let stores =
                        || touches.iter().enumerate().filter(|(_, it)| it.byte == write.byte && it.stored.is_some());
                    let reads_back = stores().all(|(_, it)| it.stored == mine)
                        && stores().any(|(before, it)| before < at && it.worker == other.worker);
                    match (other.byte == write.byte, other.stored) {
                        (true, None) if reads_back => {
                            self.mistake(&[Kind::ReadRace, Kind::SameValue, Kind::WordRace], word, workers);
                        }
                        (true, None) => self.mistake(&[Kind::ReadRace], word, workers),
                        (false, None) => {}
                        (true, Some(_)) if mine != theirs => self.mistake(&[Kind::WriteRace], word, workers),
                        (true, Some(_)) => {
                            self.mistake(&[Kind::SameValue, Kind::WriteRace, Kind::WordRace], word, workers)
                        }
                        (false, Some(_)) if theirs.is_none() => {
                            self.mistake(&[Kind::WordRace, Kind::WriteRace], word, workers);
                        }
                        (false, Some(_)) => _ = self.permitted.insert((Kind::WordRace, word, workers)),
                    }
                }
            }
            self.permit_passing_values(word, &touches);
        }
    }

    /// Where workers store several values in one byte, two of them may or may not be caught agreeing.
    /// So it is for a shared loop, whose stores are made before the values that they replace have been compared.
    fn permit_passing_values(&mut self, word: usize, touches: &[Touch]) {
        let stores = || touches.iter().filter(|touch| touch.stored.is_some());
        for a in stores() {
            let rivals = || stores().filter(|b| b.byte == a.byte);
            if rivals().any(|b| b.stored != a.stored || b.shared) {
                for b in rivals().filter(|b| a.worker < b.worker) {
                    self.permitted
                        .extend([Kind::WriteRace, Kind::SameValue].map(|it| (it, word, [a.worker, b.worker])));
                }
            }
        }
    }

    /// Whether the finding is true, for memory that starts at the address `base`.
    pub fn permits(&self, finding: &Finding, base: u32) -> bool {
        let worker = finding.access.worker.unwrap();
        let other = finding.other.as_ref().map_or(worker, |other| other.worker.unwrap());
        let word = (finding.address.unwrap() - base) as usize / 4;
        self.permitted.contains(&(finding.kind, word, [worker.min(other), worker.max(other)]))
    }
}
