//! Finds the steps during which each transient variable holds something that is still needed.
//!
//! This is the usual backward analysis, on elements, so that a variable which several steps fill in parts is seen to be
//! written before it is read. One pass up the control flow gives each node's [`Effect`]. One pass down gives what is
//! live after each node, wherever that node is used. A variable's [`Lifetime`] then spans all the steps that touch it
//! or that leave it live. Two variables that are live in one step both have that step in their lifetimes, whatever
//! loops, branches and reuse of programs do to the order in which steps run.
//!
//! A variable that is live at the start of any program lasts, so no result depends on what is marked transient.

use rayon::prelude::*;

use super::lower::{Lowered, LoweredStep};
use crate::{
    binding::block::Lifetime,
    graph::{
        Graph, StepKind,
        interval::{Interval, IntervalSet},
        run::Flow,
    },
};

/// For each variable its lifetime, or `None` if it lasts. Only those that are `marked` can have one.
pub(super) fn lifetimes(graph: &Graph, lowered: &Lowered, mut marked: Vec<bool>) -> Vec<Option<Lifetime>> {
    let mut lifetimes = vec![None; marked.len()];
    if !marked.contains(&true) {
        return lifetimes;
    }
    // Weights are the bulk of a network, and can be seen to last without sorting their pieces.
    let mut is_written = vec![false; marked.len()];
    for step in &lowered.steps {
        for_each_use(graph, step, |usage, intervals| {
            if usage == Use::Overwrite {
                intervals.iter().for_each(|interval| is_written[interval.variable as usize] = true);
            }
        });
    }
    marked.iter_mut().zip(is_written).for_each(|(marked, is_written)| *marked &= is_written);

    let steps: Vec<_> = lowered.steps.par_iter().map(|step| Uses::of(graph, step, &marked)).collect();
    let mut analysis = Analysis::new(&lowered.flow, &steps, &marked);
    let inputs = lowered.roots.iter().flat_map(|&root| analysis.effects[root].reads.variables());
    let inputs = Vec::from_iter(inputs);
    if !inputs.is_empty() {
        inputs.into_iter().for_each(|variable| marked[variable] = false);
        analysis = Analysis::new(&lowered.flow, &steps, &marked);
    }
    let mut include = |step: usize, elements: &IntervalSet| {
        let step = step as u32;
        for variable in elements.variables().filter(|&variable| marked[variable]) {
            let life = lifetimes[variable].get_or_insert(Lifetime { first: step, last: step });
            *life = Lifetime { first: life.first.min(step), last: life.last.max(step) };
        }
    };
    for (step, Uses { reads, overwrites, writes }) in steps.iter().enumerate() {
        [reads, overwrites, writes].into_iter().for_each(|elements| include(step, elements));
    }
    analysis.for_each_step(include);
    lifetimes
}

/// What a step does to some elements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// It may rely on their old values.
    Read,
    /// It gives every one a new value.
    Overwrite,
    /// It may give some a new value.
    Write,
}

fn for_each_use(graph: &Graph, step: &LoweredStep, mut visit: impl FnMut(Use, &[Interval])) {
    match step {
        LoweredStep::Execute { set, .. } => {
            let set = &graph.sets[*set];
            // The vertices that share a tensor may each write only a part of their edge.
            visit(Use::Read, &set.shared);
            for edge in &set.edges {
                let writes = if set.is_overwritten(edge) { Use::Overwrite } else { Use::Write };
                visit(if set.is_read(edge) { Use::Read } else { writes }, set.intervals_of(edge));
            }
        }
        LoweredStep::Copy { source, destination, .. } => {
            visit(Use::Read, source);
            visit(Use::Overwrite, destination);
        }
        LoweredStep::Host { kind: StepKind::HostWrite, intervals, .. } => visit(Use::Overwrite, intervals),
        LoweredStep::Host { intervals, .. } => visit(Use::Read, intervals),
    }
}

/// The elements of marked variables that one step uses in each way.
struct Uses {
    reads: IntervalSet,
    overwrites: IntervalSet,
    writes: IntervalSet,
}

impl Uses {
    fn of(graph: &Graph, step: &LoweredStep, marked: &[bool]) -> Self {
        let (mut lists, mut seen) = (<[Vec<Interval>; 3]>::default(), rustc_hash::FxHashSet::default());
        for_each_use(graph, step, |usage, intervals| {
            // The edges of many vertices may have one listing between them.
            if intervals.len() < 2 || seen.insert((usage as usize, intervals.as_ptr())) {
                lists[usage as usize].extend(intervals.iter().filter(|interval| marked[interval.variable as usize]));
            }
        });
        let [reads, overwrites, writes] = lists.map(IntervalSet::new);
        Self { reads, overwrites, writes }
    }
}

/// What a node of the control flow does, whichever way its branches and loops go.
#[derive(Clone, Default)]
struct Effect {
    /// The elements that it may read before it has written them.
    reads: IntervalSet,
    /// The elements that it is sure to write.
    overwrites: IntervalSet,
}

impl Effect {
    fn reading(reads: IntervalSet) -> Self {
        Self { reads, overwrites: IntervalSet::default() }
    }

    /// What is live before the node, given what is live `after` it.
    fn live_before(&self, after: &IntervalSet) -> IntervalSet {
        after.without(&self.overwrites).union(&self.reads)
    }

    fn then(&self, next: &Self) -> Self {
        Self { reads: self.live_before(&next.reads), overwrites: self.overwrites.union(&next.overwrites) }
    }

    /// The effect of `nodes` in turn. Halving the list keeps a long sequence from taking quadratic time.
    fn of_sequence(nodes: &[usize], effects: &[Self]) -> Self {
        match *nodes {
            [] => Self::default(),
            [only] => effects[only].clone(),
            _ => {
                let (earlier, later) = nodes.split_at(nodes.len() / 2);
                Self::of_sequence(earlier, effects).then(&Self::of_sequence(later, effects))
            }
        }
    }
}

struct Analysis<'a> {
    flow: &'a [Flow<Vec<Interval>>],
    effects: Vec<Effect>,
}

impl<'a> Analysis<'a> {
    fn new(flow: &'a [Flow<Vec<Interval>>], steps: &[Uses], marked: &[bool]) -> Self {
        let mut effects: Vec<Effect> = Vec::with_capacity(flow.len());
        for node in flow {
            effects.push(match *node {
                Flow::Step(step) => Effect {
                    reads: steps[step].reads.of_variables(|variable| marked[variable]),
                    overwrites: steps[step].overwrites.clone(),
                },
                Flow::Sequence(ref nodes) => Effect::of_sequence(nodes, &effects),
                Flow::Repeat(0, _) => Effect::default(),
                Flow::Repeat(_, body) => effects[body].clone(),
                Flow::While(ref predicate, [condition, body]) => {
                    let rest = IntervalSet::new(predicate.clone()).union(&effects[body].reads);
                    effects[condition].then(&Effect::reading(rest))
                }
                Flow::If(ref predicate, branches) => {
                    let [then, otherwise] = branches.map(|branch| &effects[branch]);
                    Effect {
                        reads: IntervalSet::new(predicate.clone()).union(&then.reads).union(&otherwise.reads),
                        overwrites: then.overwrites.without(&then.overwrites.without(&otherwise.overwrites)),
                    }
                }
            });
        }
        Self { flow, effects }
    }

    /// Passes each step to `visit`, once or more, with elements that are live after it.
    fn for_each_step(&self, mut visit: impl FnMut(usize, &IntervalSet)) {
        let mut live_after = vec![IntervalSet::default(); self.flow.len()];
        // A node comes after those that it refers to, so all of its own uses have been seen when its turn comes.
        for (node, flow) in self.flow.iter().enumerate().rev() {
            let mut live = std::mem::take(&mut live_after[node]);
            let mut pass = |to: usize, live: &IntervalSet| match self.flow[to] {
                Flow::Step(step) => visit(step, live),
                _ => live_after[to] = live_after[to].union(live),
            };
            match *flow {
                Flow::Step(_) => {}
                Flow::Sequence(ref nodes) => {
                    for &node in nodes.iter().rev() {
                        pass(node, &live);
                        live = self.effects[node].live_before(&live);
                    }
                }
                Flow::Repeat(0 | 1, body) => pass(body, &live),
                Flow::Repeat(_, body) => pass(body, &live.union(&self.effects[body].reads)),
                Flow::While(ref predicate, [condition, body]) => {
                    let next_round = self.effects[body].live_before(&self.effects[condition].reads);
                    let after_condition = live.union(&IntervalSet::new(predicate.clone())).union(&next_round);
                    pass(condition, &after_condition);
                    pass(body, &self.effects[condition].live_before(&after_condition));
                }
                Flow::If(_, branches) => branches.into_iter().for_each(|branch| pass(branch, &live)),
            }
        }
    }
}
