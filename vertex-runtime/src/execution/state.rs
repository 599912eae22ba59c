//! The state of the launch that is running on this thread.
//!
//! Code that is inlined into a body calls the plain functions here and not [`with`], whose closure would be compiled
//! again for each copy of each body.

use std::cell::Cell;

use super::{ActiveWorkers, Chunk, Engine, Host, first_of, lane_loop::LoopState};
use crate::{simd::isa::f16c, target::WORKERS};

/// What the checker's inlined test needs to know of the active workers. The `shadow` module gives the words meaning.
///
/// With all bits set it fails for every access. Whatever changes the workers or starts a lane loop sets it so, and the
/// checker works out the real one at the next access. That is how this layer needs no call into the checker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AccessKey {
    pub to_read: u32,
    pub to_write: u32,
    pub after_read: u32,
    pub shared: u64,
}

impl AccessKey {
    pub const CLOSED: Self = Self { to_read: u32::MAX, to_write: u32::MAX, after_read: u32::MAX, shared: u64::MAX };
}

/// What the copy of a body that is running does about a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checking {
    /// Nothing: it is a fast copy, or no body is running.
    Off,
    /// It [doubts](super::doubt).
    Screening,
    /// It reports it.
    General,
}

/// Every field is set when a launch starts, unless a fast copy runs, which uses only `pattern` and `lane_loop`.
pub(crate) struct State {
    /// Whether a body is running.
    pub launching: Cell<bool>,
    pub checking: Cell<Checking>,
    /// Under the plain reading, the worker that is running the whole body alone. Lane loops then take one index at a time.
    pub plain: Cell<Option<u8>>,
    pub workers: Cell<ActiveWorkers>,
    /// The order in which workers take their turns.
    pub order: Cell<[u8; WORKERS]>,
    pub key: Cell<AccessKey>,
    pub lane_loop: Cell<LoopState>,
    /// How many lane loops have started, which tells the checker one from the next.
    pub loops_started: Cell<u64>,
    /// A screening copy leaves it whole.
    pub chunk: Cell<Chunk>,
    /// The longest period of any `Lanes` that the launch has made lane by lane, or 1.
    pub pattern: Cell<u8>,
    /// Whether [`report`](super::report) has been called.
    pub has_reports: Cell<bool>,
}

thread_local! {
    static STATE: State = const {
        State {
            launching: Cell::new(false),
            checking: Cell::new(Checking::Off),
            plain: Cell::new(None),
            workers: Cell::new(ActiveWorkers::SUPERVISOR),
            order: Cell::new([0; WORKERS]),
            key: Cell::new(AccessKey::CLOSED),
            lane_loop: Cell::new(LoopState::NONE),
            loops_started: Cell::new(0),
            chunk: Cell::new(Chunk::WHOLE),
            pattern: Cell::new(1),
            has_reports: Cell::new(false),
        }
    };
}

#[inline(always)]
pub(crate) fn with<R>(access: impl FnOnce(&State) -> R) -> R {
    if cfg!(debug_assertions) {
        return STATE.with(access);
    }
    // In a cell, the result has no spare values in which `LocalKey` could put an error for the compiler to test for.
    STATE
        .with(
            #[inline(always)]
            |state| Cell::new(access(state)),
        )
        .into_inner()
}

#[inline]
pub(crate) fn checking() -> Checking {
    with(|state| state.checking.get())
}

#[inline]
pub(crate) fn is_checked() -> bool {
    !matches!(checking(), Checking::Off)
}

#[inline]
pub(crate) fn is_screening() -> bool {
    matches!(checking(), Checking::Screening)
}

/// The two flags that scalar arithmetic tests: how the copy checks, and how it converts halves.
#[inline(always)]
pub(crate) fn flags() -> (Checking, f16c::Conversions) {
    (checking(), f16c::conversions())
}

/// Stores the flags again after a call that has not changed them, so that the compiler goes on knowing their values.
#[inline(always)]
pub(crate) fn restate((checking, conversions): (Checking, f16c::Conversions)) {
    with(|state| state.checking.set(checking));
    f16c::set_conversions(conversions);
}

#[inline]
pub(crate) fn plain() -> Option<u8> {
    with(|state| state.plain.get())
}

#[inline]
pub(crate) fn key() -> AccessKey {
    with(|state| state.key.get())
}

#[inline]
pub(crate) fn set_key(key: AccessKey) {
    with(|state| state.key.set(key));
}

#[inline]
pub(crate) fn workers() -> ActiveWorkers {
    with(|state| state.workers.get())
}

/// The worker whose turn is number `at`.
#[inline]
pub(crate) fn worker_in_order(at: usize) -> usize {
    with(|state| state.order.get()[at]).into()
}

/// Under the plain reading, makes `worker` the one that runs the body.
#[inline]
pub(crate) fn run_alone(worker: usize) {
    with(|state| state.plain.set(Some(worker as u8)));
    switch_to::<Host>(ActiveWorkers::only(worker));
}

/// Makes `workers` the active ones, and gives those that were.
#[inline]
pub(crate) fn switch_to<M: Engine>(workers: ActiveWorkers) -> ActiveWorkers {
    with(|state| {
        if !M::SCREENS {
            state.key.set(AccessKey::CLOSED);
        }
        state.workers.replace(workers)
    })
}

#[inline]
pub(crate) fn chunk() -> Chunk {
    with(|state| state.chunk.get())
}

#[inline]
pub(crate) fn set_chunk(chunk: Chunk) {
    with(|state| state.chunk.set(chunk));
}

#[inline]
pub(crate) fn replace_chunk(chunk: Chunk) -> Chunk {
    with(|state| state.chunk.replace(chunk))
}

#[inline]
pub(crate) fn loops_started() -> u64 {
    with(|state| state.loops_started.get())
}

/// The worker that computes `lane` of the current chunk. If several do, it is the lowest.
pub(crate) fn worker_of(lane: usize) -> Option<u8> {
    first_of(workers().at(chunk().position().wrapping_add(lane as u32)))
}

impl State {
    /// Readies the thread for any copy of a body. It is false if a body is running on it already.
    #[inline(always)]
    pub fn begin_launch(&self) -> bool {
        if self.launching.replace(true) {
            return false;
        }
        self.pattern.set(1);
        true
    }

    /// Readies the thread for a checked copy, which `workers` start.
    #[inline(always)]
    pub fn begin_checking(&self, checking: Checking, workers: ActiveWorkers, order: [u8; WORKERS], plain: bool) {
        self.order.set(order);
        self.checking.set(checking);
        self.workers.set(workers);
        if checking == Checking::General {
            self.plain.set(plain.then_some(0));
            self.key.set(AccessKey::CLOSED);
        }
        self.chunk.set(Chunk::WHOLE);
    }

    #[inline(always)]
    pub fn end_launch(&self) {
        self.launching.set(false);
    }

    /// Follows a checked copy, or any that is stopped and so leaves its loops unfinished.
    #[inline(always)]
    pub fn end_body(&self) {
        self.pattern.set(1);
        self.checking.set(Checking::Off);
        self.lane_loop.set(LoopState::NONE);
    }
}
