//! Loops that go 32 indices at a time.

use std::{marker::PhantomData, ops::Range, panic::Location};

use super::{Engine, Host, IntoLanes, LANES, LaneIndex, Lanes};
use crate::numbers::{
    Element, Number,
    registers::{self, Chunk},
};

/// What a lane loop runs over: a count, or a range.
pub trait LoopRange {
    /// The indices.
    fn into_range(self) -> Range<usize>;
}

impl LoopRange for usize {
    #[inline(always)]
    fn into_range(self) -> Range<usize> {
        0..self
    }
}

impl LoopRange for Range<usize> {
    #[inline(always)]
    fn into_range(self) -> Range<usize> {
        self
    }
}

/// A loop over `indices`, 32 at a time, on the worker that calls it.
///
/// Each statement finishes for all 32 before the next begins, so one index must not read what another writes.
#[inline(always)]
pub fn lanes<M: Engine>(indices: impl LoopRange) -> LaneLoop<M> {
    LaneLoop::shared(indices.into_range(), 0)
}

/// The loop that [`lanes`] makes.
#[derive(Clone, Copy, Debug)]
#[must_use = "a lane loop does nothing until `each`, `fold`, `sum`, `min` or `max`"]
pub struct LaneLoop<M = Host> {
    start: usize,
    count: usize,
    grain: usize,
    engine: PhantomData<M>,
}

impl<M: Engine> LaneLoop<M> {
    #[inline(always)]
    pub(crate) fn shared(indices: Range<usize>, grain: usize) -> Self {
        Self { start: indices.start, count: indices.end.saturating_sub(indices.start), grain, engine: PhantomData }
    }

    /// Runs `body` for every index.
    ///
    /// It cannot change what it captures, since the lanes past a tail would count. Use [`fold`](Self::fold).
    #[inline(always)]
    #[track_caller]
    pub fn each(self, body: impl Fn(LaneIndex<M>)) {
        self.drive(
            (),
            #[inline(always)]
            |(), index| body(index),
        );
    }

    /// Carries 32 accumulators through the loop. Lane `k` sees every 32nd index, from the `k`th on.
    #[inline(always)]
    #[track_caller]
    pub fn fold<T: Element>(
        self,
        initial: impl IntoLanes<T, M>,
        step: impl Fn(Lanes<T, M>, LaneIndex<M>) -> Lanes<T, M>,
    ) -> Lanes<T, M> {
        self.drive(
            initial.into_lanes(),
            #[inline(always)]
            |before, index| keep_inactive(index, before, step(before, index)),
        )
    }

    /// The sum of `term` over every index: by [`fold`](Self::fold), then by [`Lanes::sum`].
    #[inline(always)]
    #[track_caller]
    pub fn sum<T: Number>(self, term: impl Fn(LaneIndex<M>) -> Lanes<T, M>) -> T {
        self.fold(
            T::ZERO,
            #[inline(always)]
            |sums, index| sums + term(index),
        )
        .sum()
    }

    /// The least `term` that is not NaN. If there is none, it is infinity, or an integer's `MAX`.
    #[inline(always)]
    #[track_caller]
    pub fn min<T: Number>(self, term: impl Fn(LaneIndex<M>) -> Lanes<T, M>) -> T {
        self.fold(
            T::EXTREMES[1],
            #[inline(always)]
            |kept, index| kept.min(term(index)),
        )
        .reduce(
            #[inline(always)]
            |a, b| a.min(b),
        )
    }

    /// The greatest `term` that is not NaN. If there is none, it is minus infinity, or an integer's `MIN`.
    #[inline(always)]
    #[track_caller]
    pub fn max<T: Number>(self, term: impl Fn(LaneIndex<M>) -> Lanes<T, M>) -> T {
        self.fold(
            T::EXTREMES[0],
            #[inline(always)]
            |kept, index| kept.max(term(index)),
        )
        .reduce(
            #[inline(always)]
            |a, b| a.max(b),
        )
    }

    /// Threads `state` through `step`, which is inlined twice: for whole chunks, and for the tail.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn drive<S>(self, mut state: S, step: impl Fn(S, LaneIndex<M>) -> S) -> S {
        let outer = if M::CHECKED {
            registers::spend(self.count / LANES + 1, Location::caller());
            registers::chunk()
        } else {
            Chunk::WHOLE
        };
        if M::GENERAL {
            // The general copy is for rare settings, so it has one instance of the closure for every kind of chunk.
            let width = if registers::is_serial() { 1 } else { LANES };
            let mut done = 0;
            while done < self.count {
                let (first, count) = (done % LANES, width.min(self.count - done));
                state = step(state, self.enter(done - first, first, first + count));
                done += count;
            }
        } else {
            let (mut base, tail) = (0, self.count % LANES);
            while base < self.count - tail {
                state = step(state, self.enter(base, 0, LANES));
                base += LANES;
            }
            if tail != 0 {
                state = step(state, self.enter(base, 0, tail));
            }
        }
        if M::CHECKED {
            registers::set_chunk(outer);
        }
        state
    }

    #[inline(always)]
    fn enter(self, base: usize, first: usize, end: usize) -> LaneIndex<M> {
        let index = LaneIndex { start: self.start + base, base, first, end, grain: self.grain, engine: PhantomData };
        if M::CHECKED {
            registers::set_chunk(Chunk::new(base, index.bits()));
        }
        index
    }
}

/// `after` in the active lanes of `index`, and `before` in the others.
#[inline(always)]
pub(crate) fn keep_inactive<T: Element, M: Engine>(
    index: LaneIndex<M>,
    before: Lanes<T, M>,
    after: Lanes<T, M>,
) -> Lanes<T, M> {
    if index.is_whole() { after } else { index.active().select(after, before) }
}
