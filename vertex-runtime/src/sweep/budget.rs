//! Bounds the work of one launch, and measures it. The unit is about the time of one checked access.

use super::{draft::DraftVariable, input::SweepInput, random::SMALL};
use crate::{
    binding::Launch,
    execution::{
        progress::{self, StepLimits, UNLIMITED},
        state,
    },
    finding::{Fault, Report},
    target::Target,
    tile::{Settings, Tile},
};

/// What starting and ending a lane loop costs when it is not optimised.
const LANE_LOOP_COST: u64 = 256;
/// A launch is never allowed fewer steps than this.
const LEAST_STEPS: u64 = 1 << 16;
/// The steps after which a loop that may never end is taken to spin.
const SPIN_STEPS: u64 = 1 << 21;
/// The steps of loops that are certain to end, after which the sweep gives up on an input.
const MOST_STEPS: u64 = 1 << 26;
/// The accesses after which a body is taken to spin, if it does so in a way that no watched loop shows.
const MOST_ACCESSES: u64 = 1 << 28;

/// The accesses that a body is watched for, to see whether its steps account for them.
const SAMPLE: u64 = 1 << 12;
/// The most accesses for each step at which they do, and the most steps for each access.
const PER_STEP: u64 = 12;

/// How long a launch may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Budget {
    /// So many accesses, and a few more for each element of the input.
    Accesses(u64),
    /// The same, for a body that is known to make about `per_step` accesses in each step of its loops. Counting steps
    /// is ten times as quick as counting accesses.
    Steps { accesses: u64, per_step: u64 },
    /// As long as it does not seem to spin.
    Patient,
}

/// How a launch ended.
pub(super) struct Measured {
    pub outcome: Result<Report, Fault>,
    pub work: u64,
    accesses: u64,
    steps: u64,
    /// Whether it started a lane loop.
    pub has_lanes: bool,
    /// Whether it was stopped for the length of loops that are certain to end.
    pub ran_out_of_steps: bool,
}

impl Budget {
    /// The quickest way to hold to `accesses` on inputs that are like `sample`, but larger. Steps will not do for a
    /// body whose work is in iterators, which take none, or whose loops leave early.
    pub fn for_inputs_like(sample: &SweepInput, target: Target, accesses: u64) -> Self {
        let Ok((mut tile, launch)) = sample.bind(sample.binding.clone(), target) else {
            return Self::Accesses(accesses);
        };
        let Measured { accesses: made, steps, .. } = Self::Accesses(SAMPLE).run(sample, &mut tile, &launch);
        let slack = 2 * sample.bulk();
        if made <= PER_STEP * steps + slack && steps <= PER_STEP * made + slack {
            Self::Steps { accesses, per_step: (made / steps.max(1)).clamp(1, PER_STEP) }
        } else {
            Self::Accesses(accesses)
        }
    }

    /// The accesses that `input` may make.
    pub fn accesses(self, input: &SweepInput) -> u64 {
        match self {
            Self::Accesses(accesses) | Self::Steps { accesses, .. } => accesses + 4 * input.bulk(),
            Self::Patient => MOST_ACCESSES,
        }
    }

    /// Runs a `launch` of `input` in checked mode.
    pub fn run(self, input: &SweepInput, tile: &mut Tile, launch: &Launch) -> Measured {
        let allowed = self.accesses(input);
        // A loop that touches no memory is long only if a large number counts its turns. Steps are not limited
        // otherwise, since a `for` loop is charged in full even if it leaves early.
        let is_large = |variable| matches!(variable, DraftVariable::State(_)) && input.draft[variable].abs() > SMALL;
        let may_be_long = !input.extremes.is_empty() || input.integers().any(is_large);
        let (access_budget, launch_steps, per_step) = match self {
            Self::Accesses(_) if may_be_long => (allowed, allowed.max(LEAST_STEPS), 1),
            Self::Accesses(_) | Self::Patient => (allowed, MOST_STEPS, 1),
            Self::Steps { per_step, .. } => (UNLIMITED, allowed / per_step, per_step),
        };
        let watched_loop = if self == Self::Patient { SPIN_STEPS } else { UNLIMITED };
        tile.configure(Settings { access_budget, ..Settings::default() });
        let loops_before = state::loops_started();
        let (outcome, steps) = progress::within(StepLimits { launch: launch_steps, watched_loop }, || tile.run(launch));
        let (accesses, loops) =
            (access_budget.saturating_sub(progress::budget_left()), state::loops_started() - loops_before);
        let work = accesses.max(steps.saturating_mul(per_step)).saturating_add(LANE_LOOP_COST * loops);
        Measured { outcome, work, accesses, steps, has_lanes: loops > 0, ran_out_of_steps: steps > launch_steps }
    }
}
