//! A quick proof, from their hulls, that the runs of a phase hold no race. It may fail where there is none, and never passes one.

use std::ops::Range;

use super::{FieldSet, Plan, Run, run::overlap};
use crate::target::WORD;

/// Which workers touch each offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owners {
    /// Each of these workers makes all the accesses.
    Each(u8),
    /// From `origin`, each worker in turn has `grain` steps of `stride` bytes.
    Split { origin: u32, stride: i32, grain: u32 },
}

impl Owners {
    #[inline]
    fn of(run: &Run) -> Self {
        let Run { start, stride, count, workers, .. } = *run;
        match stride == 0 || workers.grain == 0 || workers.grain >= count {
            true => Self::Each(workers.with_work(count)),
            false => Self::Split {
                origin: start + if stride < 0 { run.touch.width } else { 0 },
                stride,
                grain: workers.grain,
            },
        }
    }

    /// Whether these are the owners of `run` too, as those of `x[2 * i]` are of `x[2 * i + 1]`.
    #[inline]
    fn include(self, run: &Run) -> bool {
        match (self, Self::of(run)) {
            (Self::Split { origin, stride: stride @ 1.., grain }, Self::Split { origin: start, .. }) => {
                (stride, grain) == (run.stride, run.workers.grain)
                    && start >= origin
                    && start - origin + run.touch.width <= stride as u32
            }
            (own, other) => own == other,
        }
    }

    /// Whether every word has at most one owner.
    #[inline]
    fn keep_words_whole(self) -> bool {
        match self {
            Self::Each(workers) => workers.is_power_of_two(),
            Self::Split { origin, stride, grain } => (origin | grain.wrapping_mul(stride as u32)) % WORD == 0,
        }
    }
}

/// The least ranges of whole words that cover some reads and some writes.
#[derive(Clone, Debug)]
struct Footprint([Range<usize>; 2]);

impl Footprint {
    #[expect(clippy::reversed_empty_ranges, reason = "the hull of nothing, which any range replaces")]
    const EMPTY: Self = Self([usize::MAX..0, usize::MAX..0]);

    #[inline]
    fn add(&mut self, write: bool, words: &Range<usize>) {
        let hull = &mut self.0[usize::from(write)];
        *hull = hull.start.min(words.start)..hull.end.max(words.end);
    }
}

/// Consecutive runs with the same owners cannot race, if no word has two. Other runs must keep out of their way.
#[derive(Clone, Debug)]
struct FieldHistory {
    earlier: Footprint,
    current: Footprint,
    owners: Owners,
}

const NO_HISTORY: FieldHistory =
    FieldHistory { earlier: Footprint::EMPTY, current: Footprint::EMPTY, owners: Owners::Each(0) };

/// Whether `run` certainly has no race within itself.
#[inline(always)]
pub(super) fn is_clear_alone(run: &Run) -> bool {
    !run.touch.write || Owners::of(run).keep_words_whole()
}

pub(super) struct Hulls {
    /// One for each field. Aliased fields all use that of the first of them.
    histories: [FieldHistory; FieldSet::BITS as usize],
    /// The histories that this phase has started.
    started: FieldSet,
    /// The fields that it has failed to clear in this phase.
    pub failed: FieldSet,
}

impl Hulls {
    pub fn new() -> Self {
        Self { histories: [NO_HISTORY; _], started: 0, failed: 0 }
    }

    #[inline]
    pub fn end_phase(&mut self) {
        (self.started, self.failed) = (0, 0);
    }

    /// Whether `run` certainly has no race within itself, or with any that this has cleared.
    #[inline(always)]
    pub fn clears(&mut self, run: &Run, plan: &Plan) -> bool {
        let own: FieldSet = 1 << run.touch.field;
        let group = plan.group_of(run.touch.field);
        let history = &mut self.histories[group.trailing_zeros() as usize % FieldSet::BITS as usize];
        if self.started & group == 0 {
            (*history, self.started) = (FieldHistory { owners: Owners::of(run), ..NO_HISTORY }, self.started | group);
        } else if !history.owners.include(run) {
            let Footprint([read, written]) = std::mem::replace(&mut history.current, Footprint::EMPTY);
            history.earlier.add(false, &read);
            history.earlier.add(true, &written);
            history.owners = Owners::of(run);
        }
        let (hull, Footprint([read, written])) = (run.hull(), &history.earlier);
        let words = hull.start / WORD as usize..hull.end.div_ceil(WORD as usize);
        if overlap(written, &words) || run.touch.write && (overlap(read, &words) || !history.owners.keep_words_whole())
        {
            self.failed |= group;
        }
        history.current.add(run.touch.write, &words);
        self.failed & own == 0
    }
}
