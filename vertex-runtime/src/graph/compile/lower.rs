//! Turns a program into its distinct steps, and the control flow among them.

use std::{collections::HashMap, sync::Arc};

use super::{
    VariableStorage,
    blocks::Blocks,
    copies::Routes,
    fallback::ForcedCopies,
    route::Router,
    writers::{check_destination, check_edges},
};
use crate::graph::{
    AnyTensor, Graph, ProblemKind, Program, StepKind,
    interval::{Interval, IntervalSet},
    program::{HostCallback, MAX_DEPTH, Node},
    run::Flow,
    unusable::Unusable,
};

/// A step whose blocks have no addresses yet.
pub(super) enum LoweredStep {
    Execute { set: usize, routes: Box<Routes> },
    Copy { name: String, source: Vec<Interval>, destination: Vec<Interval> },
    Host { name: String, kind: StepKind, intervals: Vec<Interval>, link: HostCallback },
}

impl LoweredStep {
    pub fn name<'a>(&'a self, graph: &'a Graph) -> &'a str {
        match self {
            Self::Execute { set, .. } => &graph.sets[*set].name,
            Self::Copy { name, .. } | Self::Host { name, .. } => name,
        }
    }
}

/// The programs of an engine.
pub(super) struct Lowered {
    /// The nodes of their control flow.
    pub flow: Vec<Flow<Vec<Interval>>>,
    /// The node at which each starts.
    pub roots: Vec<usize>,
    /// The distinct steps that they run.
    pub steps: Vec<LoweredStep>,
}

pub(super) fn lower(
    programs: &[Program],
    graph: &mut Graph,
    storage: &VariableStorage,
    forced: &ForcedCopies,
    blocks: &mut Blocks,
) -> Lowered {
    let (flow, steps, lowered, step_of_set) = Default::default();
    let mut lowering = Lowering { graph, storage, forced, blocks, flow, steps, lowered, step_of_set };
    let roots = programs.iter().map(|program| lowering.program(program)).collect();
    Lowered { flow: lowering.flow, roots, steps: lowering.steps }
}

struct Lowering<'a> {
    graph: &'a mut Graph,
    storage: &'a VariableStorage,
    forced: &'a ForcedCopies,
    blocks: &'a mut Blocks,
    flow: Vec<Flow<Vec<Interval>>>,
    steps: Vec<LoweredStep>,
    /// The position in `flow` of each node so far, so that a program used twice is lowered once.
    lowered: HashMap<*const Node, usize>,
    step_of_set: HashMap<usize, usize>,
}

impl Lowering<'_> {
    fn program(&mut self, program: &Program) -> usize {
        if let Some(&position) = self.lowered.get(&Arc::as_ptr(&program.node)) {
            return position;
        }
        let flow = self.node(&program.node).unwrap_or(Flow::Sequence(Vec::new()));
        self.flow.push(flow);
        self.lowered.insert(Arc::as_ptr(&program.node), self.flow.len() - 1);
        self.flow.len() - 1
    }

    /// Lowers one node, or records its problem and gives `None`.
    fn node(&mut self, node: &Node) -> Option<Flow<Vec<Interval>>> {
        Some(match node {
            Node::Sequence(programs) => Flow::Sequence(programs.iter().map(|program| self.program(program)).collect()),
            Node::Repeat(times, body) => Flow::Repeat(*times, self.program(body)),
            Node::While { condition, predicate, body } => {
                let (condition, body) = (self.program(condition), self.program(body));
                Flow::While(self.predicate(predicate)?, [condition, body])
            }
            Node::If { predicate, then, otherwise } => {
                let branches = [self.program(then), self.program(otherwise)];
                Flow::If(self.predicate(predicate)?, branches)
            }
            Node::Execute(set) => {
                let set = self.graph.check_set(*set)?;
                Flow::Step(self.step_of_set.get(&set).copied().unwrap_or_else(|| self.execute(set)))
            }
            Node::Copy { from, to } => Flow::Step(self.copy(from, to)?),
            Node::Host(kind, tensor, link) => {
                let role =
                    if *kind == StepKind::Inspect { "a tensor to inspect".to_owned() } else { format!("a {kind}") };
                let intervals = self.intervals(tensor, &role)?;
                let name = self.name(&intervals);
                if *kind == StepKind::HostWrite {
                    self.check_destination("the host", &intervals);
                }
                Flow::Step(self.add(LoweredStep::Host { name, kind: *kind, intervals, link: link.clone() }))
            }
            Node::TooDeep => return self.refuse(format!("programs are nested more than {MAX_DEPTH} deep")),
        })
    }

    fn add(&mut self, step: LoweredStep) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn refuse<T>(&mut self, message: String) -> Option<T> {
        self.graph.problems.add_message(ProblemKind::Program, message);
        None
    }

    fn execute(&mut self, index: usize) -> usize {
        let Graph { sets, variables, problems, .. } = &mut *self.graph;
        let (set, shared) = (&sets[index], &IntervalSet::new(sets[index].shared.clone()));
        check_edges(set, shared, variables, problems);
        let routes = Router {
            index: index as u32,
            step: self.steps.len() as u32,
            set,
            shared,
            storage: self.storage,
            forced: self.forced,
            blocks: self.blocks,
        }
        .route(problems);
        self.step_of_set.insert(index, self.steps.len());
        self.add(LoweredStep::Execute { set: index, routes: Box::new(routes) })
    }

    fn copy(&mut self, from: &AnyTensor, to: &AnyTensor) -> Option<usize> {
        let sides = [self.intervals(from, "the source of a copy"), self.intervals(to, "the destination of a copy")];
        let [Some(source), Some(destination)] = sides else { return None };
        let (from_name, to_name) = (self.name(&source), self.name(&destination));
        let copy = format!("the copy from `{from_name}` to `{to_name}`");
        self.check_destination(&copy, &destination);
        if from.len() != to.len() {
            return self.refuse(format!("{copy} has {} elements to put in {}", from.len(), to.len()));
        }
        Some(self.add(LoweredStep::Copy { name: format!("{from_name} to {to_name}"), source, destination }))
    }

    fn predicate(&mut self, tensor: &AnyTensor) -> Option<Vec<Interval>> {
        let intervals = self.intervals(tensor, "a predicate")?;
        match tensor.len() {
            1 => Some(intervals),
            len => self.refuse(format!("the predicate `{}` has {len} elements, and needs 1", self.name(&intervals))),
        }
    }

    fn intervals(&mut self, tensor: &AnyTensor, role: &str) -> Option<Vec<Interval>> {
        let refuse = |why: Unusable| self.graph.problems.add_unusable(&why, || format!("{role} is unusable: {why}"));
        tensor.intervals(self.graph.id).map_err(refuse).ok()
    }

    fn check_destination(&mut self, writer: &str, intervals: &[Interval]) {
        if let Err((kind, why)) = check_destination(&self.graph.variables, intervals) {
            self.graph.problems.add_message(kind, format!("{writer} {why}"));
        }
    }

    /// The name of the first variable in `intervals`, followed by "and others" if there are more.
    fn name(&self, intervals: &[Interval]) -> String {
        let Some(first) = intervals.first() else { return "nothing".to_owned() };
        let more = if intervals.iter().all(|it| it.variable == first.variable) { "" } else { " and others" };
        format!("{}{more}", self.graph.variables[first.variable as usize].name)
    }
}
