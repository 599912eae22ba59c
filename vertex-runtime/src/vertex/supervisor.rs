//! The thread that starts the workers and waits for them.

use super::{Team, team::during};
use crate::{field::Execution, lanes::Host, numbers::registers::Turn};

/// What a `compute(&self, supervisor: Supervisor)` starts the workers with.
#[derive(Clone, Copy, Debug)]
pub struct Supervisor<M = Host>(M);

impl<M: Execution> Supervisor<M> {
    #[inline(always)]
    pub(super) fn new(mode: M) -> Self {
        Self(mode)
    }

    /// Runs one phase on all six workers, and waits for it. What they write is safe to read afterwards.
    #[inline(always)]
    pub fn run_all(self, phase: impl Fn(Team<M>)) {
        during(
            self.0,
            Turn::TEAM,
            #[inline(always)]
            || phase(Team::new(self.0)),
        );
        if M::CHECKED {
            self.0.monitor().end_phase();
        }
    }
}
