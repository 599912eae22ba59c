//! A compiled graph.

use std::{fmt, sync::PoisonError};

use super::{Chip, Compute, Exchange, Flow, HostView, Options, RunError};
use crate::{
    binding::Holds,
    finding::{Fault, Finding, Report, Severity},
    graph::{
        Graph, Record, Step, StepKind, Tensor,
        compile::{VariableStorage, check_destination},
        interval::IntervalList,
        program::HostCallback,
        variable::{Variable, describe},
    },
    numbers::Element,
    tile::execute::Executor,
};

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that it has executed.
    pub done: u64,
    /// The steps in the whole run, unless the data decides that.
    pub total: Option<u64>,
}

/// What a step does.
pub(in crate::graph) enum Action {
    Execute { before: Exchange, compute: Compute, after: Exchange },
    Copy(Exchange),
    Host(StepKind, HostView, HostCallback),
}

/// A compiled graph, with the memory of its tiles, which lasts from run to run.
///
/// Tiles run on the threads of the current [rayon] pool. Results and findings do not depend on how many there are.
pub struct Engine {
    graph: u64,
    storage: VariableStorage,
    flow: Vec<Flow<HostView>>,
    /// How many steps each node of `flow` executes, unless the data decides that.
    lengths: Vec<Option<u64>>,
    machine: Machine,
}

/// The state that running a step reads and changes. It is apart from the control flow, which a run borrows meanwhile.
struct Machine {
    variables: Vec<Variable>,
    chip: Chip,
    actions: Vec<Action>,
    executor: Executor,
    loop_limit: u64,
    /// The estimate for each step.
    cycles: Vec<Option<u64>>,
    record: Record,
}

impl Engine {
    pub(in crate::graph) fn new(
        graph: Graph,
        storage: VariableStorage,
        chip: Chip,
        flow: Vec<Flow<HostView>>,
        actions: Vec<Action>,
        record: Record,
        options: Options,
    ) -> Self {
        let (executor, loop_limit) = (Executor::new(options.settings), options.loop_limit);
        let cycles = record.steps.iter().map(Step::cycles).collect();
        let machine = Machine { variables: graph.variables, chip, actions, executor, loop_limit, cycles, record };
        Self { graph: graph.id, storage, lengths: Flow::lengths(&flow), flow, machine }
    }

    /// Runs the program once. The report's cycles are an estimate, and are unknown if a vertex that ran declares none.
    pub fn run(&mut self) -> Result<Report, RunError> {
        self.run_with_progress(|_| {})
    }

    /// Like [`run`](Self::run), and calls `observe` after each step.
    pub fn run_with_progress(&mut self, mut observe: impl FnMut(Progress)) -> Result<Report, RunError> {
        let root = self.flow.len() - 1;
        let mut run = Interpreter {
            flow: &self.flow,
            lengths: &self.lengths,
            machine: &mut self.machine,
            observe: &mut observe,
            progress: Progress { done: 0, total: self.lengths[root] },
            findings: Vec::new(),
            cycles: Some(0),
        };
        let (ending, Interpreter { findings, cycles, .. }) = (run.follow(root), run);
        findings.iter().cloned().for_each(|finding| finding.collapse_into(&mut self.machine.record.findings));
        ending.map(|()| Report { warnings: findings, cycles })
    }

    /// Sets the elements of `tensor`, in row-major order.
    pub fn write<T: Element>(&mut self, tensor: &Tensor<T>, values: &[impl Holds<T>]) -> Result<(), RunError> {
        let view = self.view(tensor)?;
        check_destination(&self.machine.variables, &view.intervals)
            .map_err(|(_, why)| RunError::Tensor(format!("the host {why}")))?;
        if values.len() != tensor.len() {
            let (given, shape) = (values.len(), tensor.shape());
            return Err(RunError::Tensor(format!("{given} values were given for a tensor of shape {shape:?}")));
        }
        self.machine.chip.write(&view.ranges, values);
        Ok(())
    }

    /// The elements of `tensor`, in row-major order. In checked mode, all of them must have been written.
    pub fn read<T: Element>(&self, tensor: &Tensor<T>) -> Result<Vec<T>, RunError> {
        let view = self.view(tensor)?;
        self.machine.check_written(&view)?;
        let mut values = Vec::with_capacity(tensor.len());
        self.machine.chip.read(&view.ranges, &mut values);
        Ok(values)
    }

    /// Where memory goes, what each step costs, how often it has run, and what all the runs have found.
    pub fn record(&self) -> &Record {
        &self.machine.record
    }

    fn view<T>(&self, tensor: &Tensor<T>) -> Result<HostView, RunError> {
        tensor
            .0
            .intervals(self.graph)
            .map(|intervals| self.storage.view(intervals))
            .map_err(|why| RunError::Tensor(why.to_string()))
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("steps", &self.machine.actions.len()).finish_non_exhaustive()
    }
}

impl Machine {
    fn check_written(&self, view: &HostView) -> Result<(), RunError> {
        let Some(byte) = self.chip.first_unwritten(&view.ranges) else { return Ok(()) };
        let position = byte / self.variables[view.intervals[0].variable as usize].element.bytes();
        let listing = IntervalList::new(view.intervals.clone());
        let element = listing.cut(position..position + 1).map(|element| describe(&self.variables, element)).collect();
        Err(RunError::Unwritten { element })
    }

    fn is_true(&self, predicate: &HostView) -> Result<bool, RunError> {
        self.check_written(predicate).map(|()| self.chip.bytes(predicate.ranges[0]) != [0])
    }

    fn step(&mut self, step: usize, findings: &mut Vec<Finding>) -> Result<(), RunError> {
        if let Action::Host(StepKind::HostRead, view, _) = &self.actions[step] {
            self.check_written(view)?;
        }
        self.record.steps[step].runs += 1;
        match &mut self.actions[step] {
            Action::Execute { before, compute, after } => {
                before.run(&mut self.chip);
                compute.run(&mut self.chip, &self.executor, findings);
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

/// Follows the control flow through one run of the program.
struct Interpreter<'a> {
    flow: &'a [Flow<HostView>],
    lengths: &'a [Option<u64>],
    machine: &'a mut Machine,
    observe: &'a mut dyn FnMut(Progress),
    progress: Progress,
    findings: Vec<Finding>,
    cycles: Option<u64>,
}

impl Interpreter<'_> {
    fn follow(&mut self, node: usize) -> Result<(), RunError> {
        match self.flow[node] {
            _ if self.lengths[node] == Some(0) => Ok(()),
            Flow::Step(step) => {
                self.machine.step(step, &mut self.findings)?;
                self.cycles = self.cycles.zip(self.machine.cycles[step]).map(|(sum, more)| sum.saturating_add(more));
                self.progress.done += 1;
                (self.observe)(self.progress);
                Ok(())
            }
            Flow::Sequence(ref nodes) => nodes.iter().try_for_each(|&node| self.follow(node)),
            Flow::Repeat(times, body) => (0..times).try_for_each(|_| self.follow(body)),
            Flow::If(ref predicate, [then, otherwise]) => {
                self.follow(if self.machine.is_true(predicate)? { then } else { otherwise })
            }
            Flow::While(ref predicate, [condition, body]) => {
                let (limit, mut iterations) = (self.machine.loop_limit, 0);
                self.follow(condition)?;
                while self.machine.is_true(predicate)? {
                    if iterations == limit {
                        let predicate = describe(&self.machine.variables, predicate.intervals[0]);
                        return Err(RunError::LoopLimit { predicate, limit });
                    }
                    iterations += 1;
                    self.follow(body)?;
                    self.follow(condition)?;
                }
                Ok(())
            }
        }
    }
}
