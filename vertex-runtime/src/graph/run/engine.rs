//! A compiled graph.

use std::fmt;

use super::{
    Action, Chip, HostView, Options, Programs, Progress, RunError, interpreter::Interpreter, state::EngineState,
};
use crate::{
    binding::AcceptedAs,
    finding::Report,
    graph::{
        Graph, Record, Snapshot, Step, Tensor,
        compile::{VariableStorage, check_destination},
        program::MAX_DEPTH,
    },
    numbers::Element,
    tile::execute::Executor,
};

/// A compiled graph, with the memory of its tiles, which lasts from run to run.
///
/// Tiles run on the threads of the current [rayon] pool. Results and findings do not depend on how many there are.
///
/// ```
/// use vertex_runtime::{graph::{Graph, Program, Tensor}, prelude::*};
///
/// let mut graph = Graph::default();
/// let x = graph.variable::<f32>("x", [2]);
/// graph.map(&x, 0);
/// let swap = Program::copy(&Tensor::concat([&x.slice(1..2), &x.slice(0..1)], 0), &x);
///
/// let mut engine = graph.compile(swap, Mode::Checked)?;
/// engine.write(&x, &[1.0, 2.0])?;
/// engine.run()?;
/// assert_eq!(engine.read(&x)?, [2.0, 1.0]);
/// engine.run()?;
/// assert_eq!(engine.read(&x)?, [1.0, 2.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    graph: u64,
    storage: VariableStorage,
    programs: Programs,
    state: EngineState,
}

impl Engine {
    pub(in crate::graph) fn new(
        graph: Graph,
        storage: VariableStorage,
        chip: Chip,
        programs: Programs,
        actions: Vec<Action>,
        record: Record,
        options: Options,
    ) -> Self {
        let state = EngineState {
            variables: graph.variables,
            sets: graph.sets,
            chip,
            actions,
            executor: Executor::new(options.settings),
            loop_limit: options.loop_limit,
            iterations: Vec::with_capacity(MAX_DEPTH),
            cycles: record.steps.iter().map(Step::cycles).collect(),
            record,
        };
        Self { graph: graph.id, storage, programs, state }
    }

    /// Runs the program once, or the first if there are several.
    ///
    /// The report's cycles are an estimate, and are unknown if a vertex that ran declares none.
    ///
    /// # Errors
    /// If a vertex faults or a loop reaches its limit, or in checked mode if a predicate or the host reads what nothing
    /// has written. The engine is still usable.
    pub fn run(&mut self) -> Result<Report, RunError> {
        self.run_program(0)
    }

    /// Like [`run`](Self::run), and calls `observe` after each step.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with_progress(&mut self, observe: impl FnMut(Progress)) -> Result<Report, RunError> {
        self.run_program_with_progress(0, observe)
    }

    /// Runs one of the programs that [`Graph::compile_all`] was given, by its position among them.
    ///
    /// # Errors
    /// As for [`run`](Self::run), or if there is no such program.
    pub fn run_program(&mut self, program: usize) -> Result<Report, RunError> {
        self.run_program_with_progress(program, |_| {})
    }

    /// Like [`run_program`](Self::run_program), and calls `observe` after each step.
    ///
    /// # Errors
    /// As for [`run_program`](Self::run_program).
    pub fn run_program_with_progress(
        &mut self,
        program: usize,
        mut observe: impl FnMut(Progress),
    ) -> Result<Report, RunError> {
        let roots = &self.programs.roots;
        let root = *roots.get(program).ok_or(RunError::NoProgram { program, programs: roots.len() })?;
        self.state.record.runs += 1;
        // A host closure that panicked may have left the last run inside its loops.
        self.state.iterations.clear();
        let mut run = Interpreter {
            programs: &self.programs,
            state: &mut self.state,
            observe: &mut observe,
            progress: Progress { done: 0, total: self.programs.lengths[root] },
            findings: Vec::new(),
            cycles: Some(0),
        };
        let (ending, Interpreter { findings, cycles, .. }) = (run.follow(root), run);
        findings.iter().cloned().for_each(|finding| finding.collapse_into(&mut self.state.record.findings));
        ending.map(|()| Report { warnings: findings, cycles })
    }

    /// Sets the elements of `tensor`, in row-major order. As in a binding, float literals round to halves.
    ///
    /// # Errors
    /// If the number of values differs or a literal is too big, or if the tensor is unusable or transient, or has a
    /// constant or one element twice.
    pub fn write<T: Element>(&mut self, tensor: &Tensor<T>, values: &[impl AcceptedAs<T>]) -> Result<(), RunError> {
        let view = self.view(tensor)?;
        check_destination(&self.state.variables, &view.intervals)
            .map_err(|(_, why)| RunError::Tensor(format!("the host {why}")))?;
        if values.len() != tensor.len() {
            let (given, shape) = (values.len(), tensor.shape());
            return Err(RunError::Tensor(format!("{given} values were given for a tensor of shape {shape:?}")));
        }
        let values = AcceptedAs::held(values)
            .map_err(|(at, value)| RunError::Tensor(format!("value {at} is {value}, which {} cannot hold", T::TYPE)))?;
        self.state.chip.write(&view.ranges, &values);
        Ok(())
    }

    /// The elements of `tensor`, in row-major order.
    ///
    /// # Errors
    /// If the tensor is unusable or transient, or in checked mode if an element is unwritten.
    pub fn read<T: Element>(&self, tensor: &Tensor<T>) -> Result<Vec<T>, RunError> {
        let view = self.view(tensor)?;
        self.state.check_written(&view)?;
        let mut values = Vec::with_capacity(tensor.len());
        self.state.chip.read(&view.ranges, &mut values);
        Ok(values)
    }

    /// The elements of `tensor`, with those that nothing has written marked.
    ///
    /// # Errors
    /// If the tensor has a flaw, is another graph's, or is transient.
    pub fn inspect<T: Element>(&self, tensor: &Tensor<T>) -> Result<Snapshot<T>, RunError> {
        Ok(self.state.chip.snapshot(&self.view(tensor)?.ranges, tensor.shape()))
    }

    /// Where memory goes, what each step costs, how often it has run, and what all the runs have found.
    pub fn record(&self) -> &Record {
        &self.state.record
    }

    fn view<T>(&self, tensor: &Tensor<T>) -> Result<HostView, RunError> {
        let intervals = tensor.0.intervals(self.graph).map_err(|why| RunError::Tensor(why.to_string()))?;
        match intervals.iter().find(|interval| self.storage.is_transient(interval.variable)) {
            Some(interval) => {
                Err(RunError::Transient { variable: self.state.variables[interval.variable as usize].name.clone() })
            }
            None => Ok(self.storage.view(intervals)),
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("steps", &self.state.actions.len()).finish_non_exhaustive()
    }
}
