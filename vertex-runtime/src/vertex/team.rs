//! The six workers of a MultiVertex, and how work is divided among them.

use std::{marker::PhantomData, ops::Range};

use super::WorkerSums;
use crate::{
    execution::{ActiveWorkers, Host, Incident, Independent, Site, lane_loop, state},
    field::{Edge, Execution},
    finding::Kind,
    lanes::{LaneIndex, LaneLoop, Lanes, LoopRange},
    numbers::Number,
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
///
/// ```
/// # use vertex_runtime::prelude::*;
/// assert_eq!(share(50, 0), 0..12);
/// assert_eq!((0..WORKERS).map(|worker| share(50, worker).len()).sum::<usize>(), 50);
/// ```
#[inline(always)]
pub fn share(count: usize, worker: usize) -> Range<usize> {
    let block = block_len(count);
    (worker * block).min(count)..((worker + 1) * block).min(count)
}

/// The six workers together.
///
/// All six run the code of a `compute(&self, team: Team)`. Its methods say where they differ, which lets the
/// emulator make one dense pass over the data and still know which worker touched each element. Code that only one
/// worker runs cannot use them again, and a checked launch refuses that.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Negate {
///     #[edge(align = 4)]
///     x: InOut<[Half]>,
/// }
///
/// #[vertex]
/// impl Negate {
///     fn compute(&self, team: Team) {
///         team.split(self.x.len()).each(|i| self.x[i] = -self.x[i]);
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Negate::binding().x([1.0; 100]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.x), [-1.0; 100]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Team<M = Host> {
    mode: PhantomData<M>,
    /// Whether worker 0 takes all of every loop.
    pub(super) alone: bool,
    pub(super) one_by_one: bool,
}

impl<M: Execution> Team<M> {
    #[inline(always)]
    pub(super) fn new(_: M) -> Self {
        Self { mode: PhantomData, alone: false, one_by_one: false }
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
        let workers = if self.alone { ActiveWorkers::only(0) } else { ActiveWorkers::sharing(grain) };
        TeamLoop(LaneLoop::new(indices.into_range(), Some(workers)))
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
        term: impl Fn(LaneIndex<M>) -> Lanes<T, M> + Independent,
    ) -> WorkerSums<T, M> {
        WorkerSums::add_up(self, self.interleaved(indices, WorkerSums::<T, M>::GRAIN), term)
    }

    /// This team, with a [`sum`](Self::sum) that takes one index at a time. `#[vertex]` adds it where that is needed.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __one_by_one(self) -> Self {
        Self { one_by_one: true, ..self }
    }

    /// Runs `body` once for each worker, with its number.
    #[inline(always)]
    #[track_caller]
    pub fn each_worker(self, body: impl Fn(usize) + Independent) {
        require_team::<M>(Site::caller());
        let outer = if M::CHECKED { state::workers() } else { ActiveWorkers::TEAM };
        for at in 0..WORKERS {
            let worker = if M::CHECKED { state::worker_in_order(at) } else { at };
            if takes_part::<M>(worker) {
                if M::CHECKED {
                    state::switch_to::<M>(ActiveWorkers::only(worker));
                }
                body(worker);
            }
        }
        if M::CHECKED {
            state::switch_to::<M>(outer);
        }
    }

    /// Runs `body` on worker 0 alone.
    #[inline(always)]
    #[track_caller]
    pub fn leader(self, body: impl Fn() + Independent) {
        require_team::<M>(Site::caller());
        if takes_part::<M>(0) {
            let outer = if M::CHECKED { state::switch_to::<M>(ActiveWorkers::only(0)) } else { ActiveWorkers::TEAM };
            body();
            if M::CHECKED {
                state::switch_to::<M>(outer);
            }
        }
    }
}

/// Under the plain reading, each worker runs the whole body alone, and passes over the others' parts.
#[inline(always)]
fn takes_part<M: Execution>(worker: usize) -> bool {
    !M::GENERAL || state::plain().is_none_or(|own| usize::from(own) == worker)
}

#[inline(always)]
fn require_team<M: Execution>(site: Site) {
    // The plain reading does just what the workers would, so there is nothing to refuse.
    if M::CHECKED && !(M::GENERAL && state::plain().is_some()) {
        require(ActiveWorkers::TEAM, site, "the team is divided again in code that only some of its workers run");
    }
}

/// Stops a checked launch unless just these `workers` are executing, outside any chunk of lanes.
#[inline]
pub(super) fn require(workers: ActiveWorkers, site: Site, message: &'static str) {
    #[cold]
    fn refuse(site: Site, message: &'static str) -> ! {
        let hint = "divide the work once, in code that the whole team runs; a single worker loops with `lanes`";
        Incident::new(Kind::TeamMisuse, site, message, "does it here").with_hint(hint).stop()
    }

    if state::workers() != workers {
        refuse(site, message);
    }
    lane_loop::refuse_in_chunks(site, "workers are started inside a lane loop");
}

/// Stops a checked launch unless `worker` alone is executing. `what` is the thing of that worker's which it takes.
#[inline]
pub(super) fn require_own(worker: usize, what: &'static str, hint: &'static str, site: Site) {
    #[cold]
    fn refuse(worker: usize, what: &str, hint: &'static str, site: Site) -> ! {
        let workers = state::workers();
        let who = match workers.set {
            0 => "the supervisor takes".to_owned(),
            set if set.is_power_of_two() => format!("worker {} takes", set.trailing_zeros()),
            _ => "every worker takes".to_owned(),
        };
        Incident::new(Kind::TeamMisuse, site, format!("{who} the {what} of worker {worker}"), "does it here")
            .with_hint(hint)
            .stop()
    }

    if state::workers() != ActiveWorkers::only(worker) {
        refuse(worker, what, hint, site);
    }
}

/// A loop whose indices are shared among the workers.
#[derive(Clone, Debug)]
#[must_use = "a loop does nothing until `each`"]
pub struct TeamLoop<M = Host>(LaneLoop<M>);

impl<M: Execution> TeamLoop<M> {
    /// This loop, taking one index at a time, as [`LaneLoop::one_by_one`] does.
    #[inline(always)]
    pub fn one_by_one(self) -> Self {
        Self(self.0.one_by_one())
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __with_pattern(self) -> Self {
        Self(self.0.__with_pattern())
    }

    /// Runs `body` for every index, 32 at a time, as [`LaneLoop::each`] does.
    ///
    /// An access at the lane index belongs to the worker that has that index. Any other belongs to all that have work.
    #[inline(always)]
    #[track_caller]
    pub fn each(self, body: impl Fn(LaneIndex<M>) + Independent) {
        self.drive(
            (),
            Site::caller(),
            #[inline(always)]
            |(), index| body(index),
        );
    }

    #[inline(always)]
    pub(super) fn drive<S>(self, state: S, site: Site, step: impl Fn(S, LaneIndex<M>) -> S) -> S {
        require_team::<M>(site);
        self.0.drive(state, site, step)
    }
}
