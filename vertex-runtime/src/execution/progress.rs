//! Tells a loop that spins from one that is only long, and keeps the access budget.
//!
//! Only a `while`, a `loop` or an endless iterator can spin, so `#[vertex]` gives each a [`LoopWatch`]. A loop is
//! making progress while the locals in its conditions change. `for` loops and lane loops always end, and only add
//! their length to the launch's count of steps, so that a spin round a heavy body is stopped too.

use std::{cell::Cell, marker::PhantomData};

use super::{Engine, Incident, Site, doubt};
use crate::{finding::Kind, simd::LANES};

/// A loop is judged once in so many iterations.
const INTERVAL: u64 = 1 << 10;
/// The iterations without progress after which a loop is taken to spin.
const STALLED_ITERATIONS: u64 = 1 << 26;
/// The same in steps, which count the iterations of the loops inside it too.
const STALLED_STEPS: u64 = 1 << 31;
/// The steps after which it is taken to spin in any case. A tile would need about a minute for them.
const MOST_STEPS: u64 = 1 << 33;

/// The steps of one such loop after which a screening copy gives up.
const SCREENED_STEPS: u64 = 1 << 26;

/// The access budget that stands for none.
pub(crate) const UNLIMITED: u64 = u64::MAX;

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
    /// The accesses that the launch may still make.
    static BUDGET: Cell<u64> = const { Cell::new(UNLIMITED) };
    /// The count of steps past which the launch is stopped.
    static LAST_STEP: Cell<u64> = const { Cell::new(UNLIMITED) };
    /// The steps that one watched loop may take, whether or not there is a budget.
    static LOOP_STEPS: Cell<u64> = const { Cell::new(UNLIMITED) };
}

/// Bounds on a checked launch that are tighter than usual, for a caller that would rather stop than wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepLimits {
    /// The steps of the whole launch. A loop that is certain to end is charged in full when it starts.
    pub launch: u64,
    /// The steps of any one loop that may never end.
    pub watched_loop: u64,
}

/// Runs `launch` within `limits`, and also gives the steps that it took.
pub(crate) fn within<R>(limits: StepLimits, launch: impl FnOnce() -> R) -> (R, u64) {
    STEPS.set(0);
    LAST_STEP.set(limits.launch);
    LOOP_STEPS.set(limits.watched_loop);
    let result = launch();
    LAST_STEP.set(UNLIMITED);
    LOOP_STEPS.set(UNLIMITED);
    (result, STEPS.get())
}

/// The steps that this thread has counted.
#[inline]
pub(crate) fn steps() -> u64 {
    STEPS.get()
}

/// Forgets the steps that have been counted since there were so many.
pub(crate) fn rewind(steps: u64) {
    STEPS.set(steps);
}

/// What the last checked launch on this thread left of its access budget.
pub(crate) fn budget_left() -> u64 {
    BUDGET.get()
}

#[inline]
pub(crate) fn set_budget(accesses: u64) {
    BUDGET.set(accesses);
}

/// The steps that the launch's budget and limits leave to loops that nothing watches, if it has any.
#[cfg(feature = "cpp")]
pub(crate) fn steps_left() -> Option<u64> {
    let of_launch = if LAST_STEP.get() == UNLIMITED { UNLIMITED } else { LAST_STEP.get().saturating_sub(STEPS.get()) };
    Some(of_launch.min(BUDGET.get()).min(LOOP_STEPS.get())).filter(|&steps| steps != UNLIMITED)
}

#[inline]
fn has_budget() -> bool {
    BUDGET.get() != UNLIMITED
}

/// Takes `accesses` from the budget, if there is one.
#[inline]
pub(crate) fn spend(accesses: u64, site: Site) {
    if has_budget() {
        let left = BUDGET.get().checked_sub(accesses);
        BUDGET.set(left.unwrap_or_else(|| stop("the launch has used up its access budget", site)));
    }
}

#[inline]
fn add_steps(steps: u64) {
    STEPS.set(STEPS.get().wrapping_add(steps));
}

/// Counts the iterations of a loop that is certain to end.
#[inline]
pub(crate) fn charge_steps(steps: u64, site: Site) {
    add_steps(steps);
    if STEPS.get() > LAST_STEP.get() {
        stop("the launch has used up its budget of steps", site);
    }
}

/// Counts a lane loop over `count` indices: one step, and one access, for each chunk.
#[inline]
pub(crate) fn charge_loop<M: Engine>(count: usize, site: Site) {
    let chunks = (count / LANES + 1) as u64;
    add_steps(chunks);
    if M::GENERAL {
        spend(chunks, site);
    }
}

#[cold]
fn stop(message: &'static str, site: Site) -> ! {
    Incident::new(Kind::AccessBudget, site, message, "was stopped here").stop()
}

/// Watches one execution of a loop that may never end.
#[derive(Clone, Debug)]
pub struct LoopWatch<M: Engine> {
    iterations: u64,
    history: Option<LoopHistory>,
    /// In a screening copy, which keeps no history, the count of steps when it was first due.
    first_step: u64,
    engine: PhantomData<M>,
}

/// What a loop had done when it was first judged, and when it last made progress.
#[derive(Clone, Copy, Debug)]
struct LoopHistory {
    first_step: u64,
    locals: u64,
    progress_step: u64,
    progress_iteration: u64,
}

impl<M: Engine> LoopWatch<M> {
    /// A watch on a loop that has not started.
    pub const NEW: Self = Self { iterations: 0, history: None, first_step: 0, engine: PhantomData };

    /// Counts an iteration, and says whether to call [`judge`](Self::judge).
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.iterations = self.iterations.wrapping_add(1);
        let is_due = self.iterations.is_multiple_of(INTERVAL) && M::is_checked();
        if is_due {
            std::hint::cold_path();
            if M::SCREENS {
                self.screen();
            }
        }
        is_due && !M::SCREENS
    }

    /// Leaves a loop that has run for long to the general copy, which can tell whether it is getting anywhere.
    #[inline(always)]
    fn screen(&mut self) {
        add_steps(INTERVAL);
        if self.iterations == INTERVAL {
            self.first_step = STEPS.get();
        }
        if STEPS.get().wrapping_sub(self.first_step) >= LOOP_STEPS.get().min(SCREENED_STEPS)
            || STEPS.get() > LAST_STEP.get()
        {
            doubt();
        }
    }

    /// Stops the launch if the loop seems to spin. `locals` has a hash of each local in its conditions.
    #[inline(always)]
    #[track_caller]
    pub fn judge<const N: usize>(&mut self, locals: [u64; N]) {
        let locals = locals.into_iter().fold(0_u64, |all, local| all.rotate_left(7) ^ local);
        // The call takes no reference to `self`, so that the count can stay in a register.
        self.history = Some(judge(self.history, self.iterations, locals, Site::caller()));
    }
}

impl<M: Engine> Drop for LoopWatch<M> {
    #[inline(always)]
    fn drop(&mut self) {
        if M::is_checked() {
            add_steps(self.iterations % INTERVAL);
        }
    }
}

#[cold]
#[inline(never)]
fn judge(history: Option<LoopHistory>, iteration: u64, locals: u64, site: Site) -> LoopHistory {
    charge_steps(INTERVAL, site);
    let step = STEPS.get();
    let now = LoopHistory { first_step: step, locals, progress_step: step, progress_iteration: iteration };
    let history = match history {
        Some(old) if old.locals == locals => old,
        old => LoopHistory { first_step: old.map_or(step, |old| old.first_step), ..now },
    };
    // A budget replaces the usual limits. A loop that touches no memory must use it up too.
    spend(INTERVAL, site);
    let is_past_usual_limits = iteration - history.progress_iteration >= STALLED_ITERATIONS
        || step.wrapping_sub(history.progress_step) >= STALLED_STEPS
        || step.wrapping_sub(history.first_step) >= MOST_STEPS;
    if is_past_usual_limits && !has_budget() || step.wrapping_sub(history.first_step) >= LOOP_STEPS.get() {
        stop("this loop seems to spin for ever", site);
    }
    history
}
