//! A quick proof that the runs of a phase hold no race. It may fail where there is none, and never passes one.

use super::{
    plan::{Fields, members},
    run::{Owners, Run},
};
use crate::target::WORD;

/// The least range of whole words that covers some runs.
#[derive(Clone, Copy)]
struct Hull {
    start: u32,
    end: u32,
}

impl Hull {
    const EMPTY: Self = Self { start: u32::MAX, end: 0 };

    fn of(run: &Run) -> Self {
        Self { start: run.start / WORD, end: run.end.div_ceil(WORD) }
    }

    fn with(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn meets(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

#[derive(Clone, Copy)]
struct Footprint {
    read: Hull,
    written: Hull,
}

impl Footprint {
    const EMPTY: Self = Self { read: Hull::EMPTY, written: Hull::EMPTY };
}

/// Whether `runs` are certainly free of races. Fields can meet only if they are `entangled`.
#[inline]
pub(super) fn is_race_free(runs: &[Run], entangled: Fields) -> bool {
    // The usual case: one split, or one worker, throughout.
    if runs
        .first()
        .is_none_or(|first| first.owners.keep_words_whole() && runs[1..].iter().all(|run| run.owners == first.owners))
    {
        return true;
    }
    let written = runs.iter().fold(0, |fields: Fields, run| fields | Fields::from(run.write) << run.field);
    let is_safe = |fields: Fields| group_is_race_free(runs.iter().filter(|run| fields >> run.field & 1 == 1));
    members(written & !entangled).all(|field| is_safe(1 << field)) && (written & entangled == 0 || is_safe(entangled))
}

/// Consecutive runs with the same owners cannot race, if no word has two. Other runs must keep out of their way.
#[inline]
fn group_is_race_free<'a>(runs: impl Iterator<Item = &'a Run>) -> bool {
    let (mut earlier, mut current, mut owners) = (Footprint::EMPTY, Footprint::EMPTY, Owners::Each(0));
    for run in runs {
        if run.owners != owners {
            earlier =
                Footprint { read: earlier.read.with(current.read), written: earlier.written.with(current.written) };
            (current, owners) = (Footprint::EMPTY, run.owners);
        }
        let hull = Hull::of(run);
        if earlier.written.meets(hull) || run.write && (earlier.read.meets(hull) || !owners.keep_words_whole()) {
            return false;
        }
        let side = if run.write { &mut current.written } else { &mut current.read };
        *side = side.with(hull);
    }
    true
}
