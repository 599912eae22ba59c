//! The six workers of a MultiVertex, and how work is divided among them.

use std::ops::Range;

use super::WorkerSums;
use crate::{
    field::{Edge, Execution},
    lanes::{Host, LaneIndex, LaneLoop, Lanes, LoopRange},
    numbers::{Number, registers::Turn},
    target::{WORD, WORKERS},
};

/// Elements in which work is shared out. Whatever their type, so many are a whole number of words.
const GRAIN: usize = WORD as usize;

/// The indices in each worker's block of `count`.
#[inline(always)]
fn block_len(count: usize) -> usize {
    count.div_ceil(GRAIN * WORKERS).max(1) * GRAIN
}

/// The indices below `count` that are `worker`'s: one block each, in multiples of four, with idle workers last.
///
/// If an edge starts on a word, no two workers' shares of it have a word in common.
#[inline(always)]
pub fn share(count: usize, worker: usize) -> Range<usize> {
    let block = block_len(count);
    (worker * block).min(count)..((worker + 1) * block).min(count)
}

/// The six workers together.
///
/// All six run the code of a `compute(&self, team: Team)`. Its methods say where they differ, which lets the
/// emulator make one dense pass over the data and still know which worker touched each element.
#[derive(Clone, Copy, Debug)]
pub struct Team<M = Host> {
    mode: M,
    /// Whether worker 0 takes all of every loop.
    alone: bool,
}

impl<M: Execution> Team<M> {
    #[inline(always)]
    pub(super) fn new(mode: M) -> Self {
        Self { mode, alone: false }
    }

    /// A loop over `indices` in which each worker takes one block, as [`share`] gives them.
    #[inline(always)]
    pub fn split(self, indices: impl LoopRange) -> TeamLoop<M> {
        let indices = indices.into_range();
        self.interleaved(indices.clone(), block_len(indices.len()))
    }

    /// A loop over `indices` in which the workers take `grain` at a time, in turn.
    ///
    /// # Panics
    /// If `grain` is 0.
    #[inline(always)]
    #[track_caller]
    pub fn interleaved(self, indices: impl LoopRange, grain: usize) -> TeamLoop<M> {
        assert!(grain > 0, "workers must take at least one index at a time");
        TeamLoop { mode: self.mode, indices: indices.into_range(), grain: if self.alone { 0 } else { grain } }
    }

    /// This team if `edge` starts on a word, and otherwise one whose loops all fall to worker 0.
    ///
    /// It makes a split safe for a narrow edge whose declaration does not promise `align = 4`.
    #[inline(always)]
    #[must_use]
    pub fn word_safe_for<T: ?Sized, D, L>(self, edge: Edge<T, D, L, M>) -> Self {
        Self { alone: self.alone || !edge.is_aligned(WORD as usize), ..self }
    }

    /// Each worker's sum of `term`, where they take 16 of `indices` at a time, in turn.
    #[inline(always)]
    #[track_caller]
    pub fn sum<T: Number>(
        self,
        indices: impl LoopRange,
        term: impl Fn(LaneIndex<M>) -> Lanes<T, M>,
    ) -> WorkerSums<T, M> {
        WorkerSums::add_up(self, indices.into_range(), term)
    }

    /// Runs `body` once for each worker, with its number.
    #[inline(always)]
    pub fn each_worker(self, body: impl Fn(usize)) {
        for at in 0..WORKERS {
            let worker = if M::CHECKED { usize::from(self.mode.monitor().scene.worker_order[at]) } else { at };
            during(
                self.mode,
                Turn::of(worker),
                #[inline(always)]
                || body(worker),
            );
        }
    }

    /// Runs `body` on worker 0 alone.
    #[inline(always)]
    pub fn leader(self, body: impl Fn()) {
        during(self.mode, Turn::of(0), body);
    }
}

/// Runs `body` as `turn`.
#[inline(always)]
pub(super) fn during<M: Execution, R>(mode: M, turn: Turn, body: impl FnOnce() -> R) -> R {
    let before = hand_over(mode, turn);
    let result = body();
    hand_over(mode, before);
    result
}

/// Starts `turn`, and gives the one before.
#[inline(always)]
fn hand_over<M: Execution>(mode: M, turn: Turn) -> Turn {
    if M::CHECKED { mode.monitor().hand_over(turn) } else { turn }
}

/// A loop whose indices are shared among the workers.
#[derive(Clone, Debug)]
#[must_use = "a loop does nothing until `each`"]
pub struct TeamLoop<M = Host> {
    mode: M,
    indices: Range<usize>,
    /// 0 if worker 0 takes them all.
    grain: usize,
}

impl<M: Execution> TeamLoop<M> {
    /// Runs `body` for every index, 32 at a time, as [`LaneLoop::each`] does.
    ///
    /// An access at the lane index belongs to the worker that has that index. Any other belongs to all that have work.
    #[inline(always)]
    #[track_caller]
    pub fn each(self, body: impl Fn(LaneIndex<M>)) {
        self.drive(
            (),
            #[inline(always)]
            |(), index| body(index),
        );
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn drive<S>(self, state: S, step: impl Fn(S, LaneIndex<M>) -> S) -> S {
        let before = hand_over(self.mode, Turn::shared(self.indices.len(), self.grain));
        let state = LaneLoop::shared(self.indices, self.grain).drive(state, step);
        hand_over(self.mode, before);
        state
    }
}
