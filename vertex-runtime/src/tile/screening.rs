//! The first try of a checked launch, under the [screen](crate::shadow::Screen).

use std::time::Instant;

use super::{Launch, execute::LaunchTile};
use crate::{
    execution::{progress, state, unwind},
    shadow::{FieldSet, Screen, ScreenScope},
    simd::status,
    vertex::ScreeningCopy,
};

/// A launch that must save more bytes than this is timed, since its body may use only a few of them.
const TIMED_BYTES: usize = 8 << 10;
/// If the whole launch then takes so many times as long as its body, the checker is the quicker.
const MOST_OVERHEAD: u32 = 8;

/// Runs `copy`, for which the thread is ready. Unless that is clean it gives false, and the launch can start again.
///
/// It does not restore an Output that must be wholly written, and written before it is read. What that held can make
/// no difference to a launch that keeps to its declaration.
#[inline(always)]
pub(super) fn run(copy: ScreeningCopy, launch: &Launch, machine: &mut LaunchTile<'_>, unwritten: FieldSet) -> bool {
    #[inline(never)]
    fn timed(copy: ScreeningCopy, launch: &Launch, machine: &mut LaunchTile<'_>, unwritten: FieldSet) -> bool {
        run_timing::<true>(copy, launch, machine, unwritten)
    }

    match launch.plan.saved_bytes > TIMED_BYTES {
        true => timed(copy, launch, machine, unwritten),
        false => run_timing::<false>(copy, launch, machine, unwritten),
    }
}

#[inline(always)]
fn run_timing<const IS_TIMED: bool>(
    copy: ScreeningCopy,
    launch: &Launch,
    machine: &mut LaunchTile<'_>,
    unwritten: FieldSet,
) -> bool {
    let (plan, generators, steps) = (&launch.plan, machine.generators, progress::steps());
    let (bytes, written) = machine.memory.lend();
    let scope = ScreenScope { plan, written, unwritten };
    let now = || IS_TIMED.then(Instant::now);
    let (start, mut screen, body_start) = (now(), Screen::take(&scope, bytes), now());
    let ending = unwind::quietly(|| copy(bytes, &mut screen, &scope, generators));
    let body_end = now();
    let is_clean = matches!(ending, Ok(0)) && screen.conclude(plan) && !status::is_raised();
    state::with(|state| state.end_body());
    if is_clean {
        if unwritten & plan.writable != 0 {
            screen.add_stores(plan, unwritten & plan.writable, machine.memory.written_mut());
        }
    } else {
        screen.undo(plan, bytes, generators);
        progress::rewind(steps);
    }
    screen.give_back(plan);
    let is_worthwhile = match (start, body_start, body_end) {
        (Some(start), Some(body_start), Some(body_end)) => start.elapsed() < MOST_OVERHEAD * (body_end - body_start),
        _ => true,
    };
    plan.screening.note(is_clean && is_worthwhile);
    is_clean
}
