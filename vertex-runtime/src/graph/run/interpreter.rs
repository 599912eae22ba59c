//! Follows the control flow through one run of a program.

use super::{Flow, Programs, RunError, state::EngineState};
use crate::{finding::Finding, graph::variable::describe};

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that it has executed.
    pub done: u64,
    /// The steps in the whole run, unless the data decides that.
    pub total: Option<u64>,
}

pub(super) struct Interpreter<'a> {
    pub programs: &'a Programs,
    pub state: &'a mut EngineState,
    pub observe: &'a mut dyn FnMut(Progress),
    pub progress: Progress,
    pub findings: Vec<Finding>,
    pub cycles: Option<u64>,
}

impl Interpreter<'_> {
    pub fn follow(&mut self, node: usize) -> Result<(), RunError> {
        match self.programs.nodes[node] {
            _ if self.programs.lengths[node] == Some(0) => Ok(()),
            Flow::Step(step) => {
                self.state.step(step, &mut self.findings)?;
                self.cycles = self.cycles.zip(self.state.cycles[step]).map(|(sum, more)| sum.saturating_add(more));
                self.progress.done += 1;
                (self.observe)(self.progress);
                Ok(())
            }
            Flow::Sequence(ref nodes) => nodes.iter().try_for_each(|&node| self.follow(node)),
            Flow::Repeat(times, body) => (0..times).try_for_each(|iteration| self.iterate(iteration, body)),
            Flow::If(ref predicate, [then, otherwise]) => {
                self.follow(if self.state.is_true(predicate)? { then } else { otherwise })
            }
            Flow::While(ref predicate, [condition, body]) => {
                let (limit, mut iteration) = (self.state.loop_limit, 0);
                self.iterate(iteration, condition)?;
                while self.state.is_true(predicate)? {
                    if iteration == limit {
                        let predicate = describe(&self.state.variables, predicate.intervals[0]);
                        return Err(RunError::LoopLimit { predicate, limit });
                    }
                    self.iterate(iteration, body)?;
                    iteration += 1;
                    self.iterate(iteration, condition)?;
                }
                Ok(())
            }
        }
    }

    /// Follows `node` as a part of one iteration of a loop.
    fn iterate(&mut self, iteration: u64, node: usize) -> Result<(), RunError> {
        self.state.iterations.push(iteration);
        let ending = self.follow(node);
        self.state.iterations.pop();
        ending
    }
}
