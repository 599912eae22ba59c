//! The lane loop that is executing, and the refusal of whatever would show that it takes 32 indices at once.
//!
//! Such a loop runs its closure once for a whole chunk. That gives the plain loop's result only if the closure's scalar
//! code is the same for every index, so nothing in it may turn lanes into a scalar, draw a random number, or start
//! another loop. A loop that goes one index at a time may do all of those. Only checked copies refuse.

use super::{
    Chunk, Engine, Incident, Site, doubt, progress,
    state::{self, AccessKey},
};
use crate::finding::Kind;

/// How a lane loop takes its indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// 32 at once.
    Chunks,
    /// One at a time. Every lane then holds the same value.
    OneByOne,
}

/// The innermost lane loop. A fast copy keeps this up to date only for loops that go one index at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopState {
    /// Where it is, unless no loop is executing.
    pub site: Option<Site>,
    /// Its first index or, when it goes one at a time, the current one.
    pub index: u32,
    pub count: u32,
    pub pace: Option<Pace>,
    /// When it goes one at a time, the lane whose value counts.
    pub lane: u8,
    /// The `fold`s of loops inside it whose accumulators have not been reduced.
    pub open_folds: u16,
}

impl LoopState {
    pub const NONE: Self = Self { site: None, index: 0, count: 0, pace: None, lane: 0, open_folds: 0 };
}

#[inline]
pub(crate) fn current() -> LoopState {
    state::with(|state| state.lane_loop.get())
}

#[inline]
pub(crate) fn set_current(lane_loop: LoopState) {
    state::with(|state| state.lane_loop.set(lane_loop));
}

/// Whether a loop that takes 32 indices at once is executing.
#[inline]
pub(crate) fn is_in_chunks() -> bool {
    state::with(|state| matches!(state.lane_loop.get().pace, Some(Pace::Chunks)))
}

/// Starts a loop in a checked copy.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn enter<M: Engine>(start: usize, count: usize, pace: Pace, site: Site) {
    if current().pace.is_some() {
        if M::SCREENS && (is_in_chunks() || pattern_period() > 1) {
            doubt();
        } else if M::GENERAL {
            check_nesting(site);
        }
    }
    progress::charge_loop::<M>(count, site);
    let (index, count) = (start as u32, count.min(u32::MAX as usize) as u32);
    state::with(|state| {
        state.lane_loop.set(LoopState { site: Some(site), index, count, pace: Some(pace), ..LoopState::NONE });
        state.loops_started.set(state.loops_started.get() + 1);
        if M::GENERAL {
            state.key.set(AccessKey::CLOSED);
            state.chunk.set(Chunk::WHOLE);
        }
    });
}

#[cold]
fn check_nesting(site: Site) {
    refuse_in_chunks(site, "a lane loop runs inside another, and their lanes would be mixed");
    if pattern_period() > 1 {
        let message = "lane loops are nested in a body that uses `cycle` or `from_fn`, whose lanes could follow either";
        refuse(site, message, "write the outer loop as a `for` loop");
    }
}

/// The index that is executing, if the innermost loop goes one at a time.
#[inline]
pub(crate) fn single_index() -> Option<usize> {
    let current = current();
    (current.pace == Some(Pace::OneByOne)).then_some(current.index as usize)
}

/// Notes the end of a `fold`. Inside another loop, its 32 accumulators are one index's, and must be reduced.
#[inline]
pub(crate) fn open_fold() {
    let current = current();
    if current.pace.is_some() {
        set_current(LoopState { open_folds: current.open_folds.saturating_add(1), ..current });
    }
}

/// Notes that the lanes of a vector are combined. Inside a loop, only an inner `fold` has lanes that are not indices.
#[inline]
pub(crate) fn close_fold(site: Site) {
    let current = current();
    if current.pace.is_some() {
        let Some(open_folds) = current.open_folds.checked_sub(1) else {
            let hint = "accumulate with the loop's own `sum` or `fold`, and combine the lanes after the loop";
            refuse(site, "the lanes of different indices are combined inside their loop", hint)
        };
        set_current(LoopState { open_folds, ..current });
    }
}

/// Stops the launch if an index has used the accumulators of an inner `fold` as if they were one value.
#[inline]
pub(crate) fn check_folds_reduced() {
    if let LoopState { open_folds: 1.., site: Some(site), .. } = current() {
        let hint = "finish the inner `fold` with `sum` or `reduce`";
        refuse(site, "the 32 accumulators of an inner `fold` are used as the value of one index", hint);
    }
}

/// Stops the launch if a pattern that is made inside a loop would not follow the loop's indices.
#[inline]
pub(crate) fn check_pattern(period: usize, site: Site) {
    if !(current().index as usize).is_multiple_of(period) {
        refuse_in_chunks(site, "the loop does not start on a multiple of the pattern's length");
    }
}

/// Stops the launch if a loop that takes 32 indices at once is executing.
#[inline]
pub(crate) fn refuse_in_chunks(site: Site, message: &'static str) {
    if is_in_chunks() {
        refuse(site, message, Kind::LaneDependence.hint());
    }
}

/// Stops the launch, naming both `site` and the current loop.
#[cold]
#[inline(never)]
pub(crate) fn refuse(site: Site, message: &'static str, hint: &'static str) -> ! {
    let incident = Incident::new(Kind::LaneDependence, site, message, "does it here").with_hint(hint);
    match current().site {
        Some(of_loop) => incident.with_other(of_loop, "in this loop").stop(),
        None => incident.stop(),
    }
}

/// The longest period of the patterns that this launch has made, or 1. It is a power of two.
#[inline]
pub(crate) fn pattern_period() -> usize {
    state::with(|state| state.pattern.get()).into()
}

/// Notes `Lanes` whose values depend on the number of the lane, and repeat after `period`.
#[inline]
pub(crate) fn note_pattern(period: usize) {
    state::with(|state| state.pattern.set(state.pattern.get().max(period as u8)));
}
