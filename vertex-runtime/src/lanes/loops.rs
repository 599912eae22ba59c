//! Loops that go 32 indices at a time.

use std::{marker::PhantomData, ops::Range};

use super::{Engine, ExactSum, Host, Independent, IntoLanes, LANES, LaneIndex, Lanes};
use crate::{
    execution::{
        ActiveWorkers, Chunk, Site,
        lane_loop::{self, LoopState, Pace},
        state,
    },
    numbers::{Element, Number},
    simd::kernels::operation::ADD,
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
/// It gives what the plain loop gives. A checked launch refuses it if an index needs what an earlier one wrote.
#[inline(always)]
pub fn lanes<M: Engine>(indices: impl LoopRange) -> LaneLoop<M> {
    LaneLoop::new(indices.into_range(), None)
}

/// The loop that [`lanes`] makes.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Centre {
///     x: InOut<[f32]>,
/// }
///
/// #[vertex]
/// impl Centre {
///     fn compute(&self) {
///         let len = self.x.len();
///         let mean = lanes(len).sum(|i| self.x[i]) / len as f32;
///         lanes(len).each(|i| self.x[i] -= mean);
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Centre::binding().x([1.0, 2.0, 6.0]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.x), [-2.0, -1.0, 3.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a lane loop does nothing until `each`, `fold`, `sum`, `min` or `max`"]
pub struct LaneLoop<M = Host> {
    start: usize,
    count: usize,
    /// The workers that take the indices, unless they are those that start the loop.
    workers: Option<ActiveWorkers>,
    one_by_one: bool,
    engine: PhantomData<M>,
}

impl<M: Engine> LaneLoop<M> {
    #[inline(always)]
    pub(crate) fn new(indices: Range<usize>, workers: Option<ActiveWorkers>) -> Self {
        let count = indices.end.saturating_sub(indices.start);
        Self { start: indices.start, count, workers, one_by_one: false, engine: PhantomData }
    }

    /// This loop, taking one index at a time. It is slower, and each index may then use what earlier ones wrote.
    ///
    /// `#[vertex]` adds this where it sees a loop or a random draw in the closure.
    #[inline(always)]
    pub fn one_by_one(self) -> Self {
        Self { one_by_one: true, ..self }
    }

    /// For a closure that calls [`Lanes::cycle`], whose lanes follow the indices only if they start with lane 0.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __with_pattern(self) -> Self {
        let is_off_pattern = !self.start.is_multiple_of(LANES) || lane_loop::single_index().is_some();
        Self { one_by_one: self.one_by_one || is_off_pattern, ..self }
    }

    /// Runs `body` for every index.
    ///
    /// It cannot change what it captures, since it runs once for 32 indices. Use [`fold`](Self::fold).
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

    /// Carries 32 accumulators through the loop. Lane `k` sees every 32nd index, from the `k`th on.
    #[inline(always)]
    #[track_caller]
    pub fn fold<T: Element>(
        self,
        initial: impl IntoLanes<T, M>,
        step: impl Fn(Lanes<T, M>, LaneIndex<M>) -> Lanes<T, M> + Independent,
    ) -> Lanes<T, M> {
        let accumulators = self.accumulate(initial.into_lanes(), Site::caller(), step);
        if M::CHECKED {
            lane_loop::open_fold();
        }
        accumulators
    }

    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "a call through a reference to `step` would not be inlined")]
    fn accumulate<T: Element>(
        self,
        initial: Lanes<T, M>,
        site: Site,
        step: impl Fn(Lanes<T, M>, LaneIndex<M>) -> Lanes<T, M>,
    ) -> Lanes<T, M> {
        self.drive(
            initial,
            site,
            #[inline(always)]
            |before, index| {
                index.update(
                    before,
                    #[inline(always)]
                    |given, index| step(given, index),
                )
            },
        )
    }

    /// The sum of `term` over every index: by [`fold`](Self::fold), then by [`Lanes::sum`].
    ///
    /// A sum of integers overflows only if the total does not fit.
    #[inline(always)]
    #[track_caller]
    pub fn sum<T: Number>(self, term: impl Fn(LaneIndex<M>) -> Lanes<T, M> + Independent) -> T {
        let (site, exact) = (Site::caller(), ExactSum::new());
        let sums = self.accumulate(
            Lanes::splat(T::ZERO),
            site,
            #[inline(always)]
            |sums, index| {
                let term = term(index);
                exact.add(term, index.single.map_or(0..index.count, |lane| lane..lane + 1));
                sums.wrapping::<ADD>(term, site)
            },
        );
        exact.check(site);
        sums.wrapping_sum(site)
    }

    /// The least `term` that is not NaN. If there is none, it is infinity, or an integer's `MAX`.
    #[inline(always)]
    #[track_caller]
    pub fn min<T: Number>(self, term: impl Fn(LaneIndex<M>) -> Lanes<T, M> + Independent) -> T {
        self.extreme(
            T::EXTREMES[1],
            term,
            #[inline(always)]
            |a, b| a.min(b),
        )
    }

    /// The greatest `term` that is not NaN. If there is none, it is minus infinity, or an integer's `MIN`.
    #[inline(always)]
    #[track_caller]
    pub fn max<T: Number>(self, term: impl Fn(LaneIndex<M>) -> Lanes<T, M> + Independent) -> T {
        self.extreme(
            T::EXTREMES[0],
            term,
            #[inline(always)]
            |a, b| a.max(b),
        )
    }

    #[inline(always)]
    #[track_caller]
    fn extreme<T: Number>(
        self,
        identity: T,
        term: impl Fn(LaneIndex<M>) -> Lanes<T, M>,
        choose: impl Fn(Lanes<T, M>, Lanes<T, M>) -> Lanes<T, M> + Copy,
    ) -> T {
        let kept = self.accumulate(
            Lanes::splat(identity),
            Site::caller(),
            #[inline(always)]
            |kept, index| choose(kept, term(index)),
        );
        kept.combine_all(choose)
    }

    /// Threads `state` through `step`, which is inlined twice: for whole chunks, and for whatever is left.
    #[inline(always)]
    pub(crate) fn drive<S>(self, mut state: S, site: Site, step: impl Fn(S, LaneIndex<M>) -> S) -> S {
        let is_off_pattern = self.start != 0 && self.start & (lane_loop::pattern_period() - 1) != 0;
        let plain = if M::GENERAL { state::plain() } else { None };
        let is_single = self.one_by_one || is_off_pattern || plain.is_some();
        let outer = Outer::enter(self, is_single, site);
        let mut position = 0;
        // The general copy is for rare launches, so it has one instance of the closure. A screening copy takes its first
        // chunk with what is left, so that the code for the others notes nothing.
        let whole_chunks = if M::GENERAL || is_single { 0 } else { self.count - self.count % LANES };
        loop {
            if !M::GENERAL && (!M::SCREENS || position > 0) {
                while position < whole_chunks {
                    state = step(state, LaneIndex { is_first: false, ..self.chunk_at(position, LANES) });
                    position += LANES;
                }
            }
            if position >= self.count {
                break;
            }
            let index = if is_single {
                let lane = (if is_off_pattern { self.start + position } else { position }) % LANES;
                LaneIndex { single: Some(lane), ..self.index_at(position, 1) }
            } else {
                self.chunk_at(position, LANES.min(self.count - position))
            };
            position += index.count;
            if !is_single || begin_index::<M>(index.start, index.position, index.single, self.workers, plain) {
                state = step(state, index);
            }
            if !M::CHECKED && !is_single {
                break;
            }
        }
        if let Some(outer) = outer {
            outer.resume::<M>();
        }
        state
    }

    #[inline(always)]
    fn index_at(self, position: usize, count: usize) -> LaneIndex<M> {
        let (start, is_first) = (self.start + position, position == 0);
        LaneIndex { start, position, is_first, count, single: None, engine: PhantomData }
    }

    #[inline(always)]
    fn chunk_at(self, position: usize, count: usize) -> LaneIndex<M> {
        let index = self.index_at(position, count);
        if M::GENERAL {
            state::set_chunk(Chunk::new(position, index.bits()));
        }
        index
    }
}

/// What was executing when a loop started.
#[derive(Clone, Copy)]
struct Outer {
    /// The loop around it, which is rare, with its chunk.
    lane_loop: Option<(LoopState, Chunk)>,
    workers: ActiveWorkers,
}

impl Outer {
    /// Tells the thread of a loop. A fast copy need not, unless the loop goes one index at a time.
    #[inline(always)]
    fn enter<M: Engine>(inner: LaneLoop<M>, is_single: bool, site: Site) -> Option<Self> {
        let pace = if is_single { Pace::OneByOne } else { Pace::Chunks };
        (M::CHECKED || is_single).then(
            #[inline(always)]
            || Self::suspend::<M>(inner.start, inner.count, pace, inner.workers, site),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn suspend<M: Engine>(start: usize, count: usize, pace: Pace, workers: Option<ActiveWorkers>, site: Site) -> Self {
        let mut outer = Self { lane_loop: None, workers: state::workers() };
        if lane_loop::current().pace.is_some() {
            std::hint::cold_path();
            outer.lane_loop = Some((lane_loop::current(), state::chunk()));
        }
        if M::CHECKED {
            lane_loop::enter::<M>(start, count, pace, site);
            if let Some(workers) = workers.filter(|_| pace == Pace::Chunks) {
                state::switch_to::<M>(workers);
            }
        } else {
            lane_loop::set_current(LoopState { pace: Some(pace), ..LoopState::NONE });
        }
        outer
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn resume<M: Engine>(self) {
        let (lane_loop, chunk) = self.lane_loop.unwrap_or((LoopState::NONE, Chunk::WHOLE));
        if M::CHECKED {
            lane_loop::check_folds_reduced();
            if M::GENERAL {
                state::set_chunk(chunk);
            }
            state::switch_to::<M>(self.workers);
        }
        lane_loop::set_current(lane_loop);
    }
}

/// Starts one index of a loop that goes one at a time. It is false if the index is not that of the `plain` worker.
#[inline]
fn begin_index<M: Engine>(
    index: usize,
    position: usize,
    lane: Option<usize>,
    workers: Option<ActiveWorkers>,
    plain: Option<u8>,
) -> bool {
    let lane = lane.unwrap_or(0);
    if M::CHECKED {
        lane_loop::check_folds_reduced();
        if let Some(set) = workers.map(|workers| workers.at(position as u32)) {
            if plain.is_some_and(|worker| set >> worker & 1 == 0) {
                return false;
            }
            if state::workers() != (ActiveWorkers { set, grain: 0 }) {
                state::switch_to::<M>(ActiveWorkers { set, grain: 0 });
            }
        }
    }
    if M::GENERAL {
        state::set_chunk(Chunk::new(0, 1 << lane));
    }
    lane_loop::set_current(LoopState { index: index as u32, lane: lane as u8, ..lane_loop::current() });
    true
}

impl<M: Engine> LaneIndex<M> {
    /// `accumulators` after `step` has changed those of the lanes that have an index.
    #[inline(always)]
    pub(crate) fn update<T: Element>(
        self,
        accumulators: Lanes<T, M>,
        step: impl FnOnce(Lanes<T, M>, Self) -> Lanes<T, M>,
    ) -> Lanes<T, M> {
        let own = self.position % LANES;
        let given = if self.single.is_some() { Lanes::splat(accumulators.lane(own)) } else { accumulators };
        let results = step(given, self);
        let Some(lane) = self.single else { return self.or_past_tail(results, accumulators) };
        super::Mask::from_bits(1 << own).select(results.lane(lane), accumulators)
    }
}
