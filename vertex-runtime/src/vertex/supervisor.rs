//! The thread that starts the workers and waits for them.

use super::{Team, declaring::on_team, team};
use crate::{
    execution::{ActiveWorkers, Host, Independent, Site, doubt, state},
    field::Execution,
};

/// What a `compute(&self, supervisor: Supervisor)` starts the workers with.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Energy {
///     x: Input<[f32]>,
///     #[edge(len = WORKERS)]
///     partials: Output<[f32]>,
///     energy: Output<f32>,
/// }
///
/// #[vertex]
/// impl Energy {
///     fn compute(&self, supervisor: Supervisor) {
///         supervisor.run_all(|team| team.sum(self.x.len(), |i| self.x[i] * self.x[i]).store::<1>(self.partials));
///         supervisor.run_all(|team| team.leader(|| self.energy.set(self.partials.iter().sum())));
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Energy::binding().x([2.0; 100]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.energy), [400.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Supervisor<M = Host>(M);

impl<M: Execution> Supervisor<M> {
    #[inline(always)]
    pub(super) fn new(mode: M) -> Self {
        Self(mode)
    }

    /// Runs one phase on all six workers, and waits for it. What they write is safe to read afterwards.
    #[inline(always)]
    #[track_caller]
    pub fn run_all(self, phase: impl Fn(Team<M>) + Independent) {
        if M::CHECKED {
            team::require(
                ActiveWorkers::SUPERVISOR,
                Site::caller(),
                "a worker calls `run_all`, which only the supervisor can",
            );
            self.barrier(ActiveWorkers::TEAM);
        }
        on_team(self.0, phase);
        if M::CHECKED {
            self.barrier(ActiveWorkers::SUPERVISOR);
        }
    }

    #[inline(always)]
    fn barrier(self, next: ActiveWorkers) {
        if !M::SCREENS {
            self.0.monitor().checker.end_phase();
        } else if !self.0.screener().screen.end_phase(self.0.screener().scope.plan) {
            doubt();
        }
        state::switch_to::<M>(next);
    }
}
