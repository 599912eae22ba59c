//! The state that running a step reads and changes.

use std::sync::PoisonError;

use super::{Chip, Compute, Exchange, HostView, RunError, locate::locate};
use crate::{
    finding::{Fault, Finding, Severity},
    graph::{
        Record, StepKind,
        interval::IntervalList,
        program::HostCallback,
        variable::{Variable, describe},
        vertices::VertexSet,
    },
    tile::execute::Executor,
};

/// What a step does.
pub(in crate::graph) enum Action {
    Execute { set: usize, before: Exchange, compute: Compute, after: Exchange },
    Copy(Exchange),
    Host(StepKind, HostView, HostCallback),
}

impl Action {
    pub fn exchanges(&self) -> Vec<&Exchange> {
        match self {
            Self::Execute { before, after, .. } => vec![before, after],
            Self::Copy(exchange) => vec![exchange],
            Self::Host(..) => Vec::new(),
        }
    }
}

/// All of an engine but the control flow, which a run borrows meanwhile.
pub(super) struct EngineState {
    pub variables: Vec<Variable>,
    /// The compute sets, from which a finding learns what its vertex is connected to.
    pub sets: Vec<VertexSet>,
    pub chip: Chip,
    pub actions: Vec<Action>,
    pub executor: Executor,
    pub loop_limit: u64,
    /// The iteration of each loop that the current step is in, outermost first.
    pub iterations: Vec<u64>,
    /// The estimate for each step.
    pub cycles: Vec<Option<u64>>,
    pub record: Record,
}

impl EngineState {
    pub fn check_written(&self, view: &HostView) -> Result<(), RunError> {
        let Some(byte) = self.chip.first_unwritten(&view.ranges) else { return Ok(()) };
        let position = byte / self.variables[view.intervals[0].variable as usize].element.bytes();
        let listing = IntervalList::new(view.intervals.clone());
        let element = listing.cut(position..position + 1).map(|element| describe(&self.variables, element)).collect();
        Err(RunError::Unwritten { element })
    }

    pub fn is_true(&self, predicate: &HostView) -> Result<bool, RunError> {
        self.check_written(predicate).map(|()| self.chip.bytes(predicate.ranges[0]) != [0])
    }

    pub fn step(&mut self, step: usize, findings: &mut Vec<Finding>) -> Result<(), RunError> {
        if let Action::Host(StepKind::HostRead, view, _) = &self.actions[step] {
            self.check_written(view)?;
        }
        self.record.steps[step].runs += 1;
        match &mut self.actions[step] {
            Action::Execute { set, before, compute, after } => {
                let earlier = findings.len();
                compute.run(before, &mut self.chip, &self.executor, findings);
                for finding in &mut findings[earlier..] {
                    locate(finding, &self.sets[*set], &self.variables, &self.iterations);
                }
                if findings.iter().any(|finding| finding.severity == Severity::Error) {
                    let set = self.record.steps[step].name.clone();
                    Fault::sift(findings.clone()).map_err(|fault| RunError::Fault { set, fault })?;
                }
                after.run(&mut self.chip);
            }
            Action::Copy(exchange) => exchange.run(&mut self.chip),
            Action::Host(_, view, link) => {
                link.lock().unwrap_or_else(PoisonError::into_inner)(&mut self.chip, &view.ranges);
            }
        }
        Ok(())
    }
}
