//! Loops, branches, host steps and state.

use std::sync::mpsc;

use vertex_runtime::{
    graph::{ComputeSet, Graph, Options, Program, RunError, Tensor},
    prelude::*,
};

use crate::fixtures::*;

/// Counts its own launches, and says whether there have been fewer than `limit`.
#[vertex]
struct CountUp {
    launches: State<u32>,
    limit: u32,
    count: Output<u32>,
    is_below: Output<bool>,
}

#[vertex]
impl CountUp {
    fn compute(&self) {
        self.launches.set(self.launches.get() + 1);
        self.count.set(self.launches.get());
        self.is_below.set(self.launches.get() < self.limit);
    }
}

fn counter(limit: u32) -> (Graph, ComputeSet, Tensor<u32>, Tensor<bool>) {
    let mut graph = Graph::default();
    let (count, is_below) = (on_tile(&mut graph, "count", 1, 0), on_tile(&mut graph, "is below", 1, 1));
    let set = graph.compute_set("count");
    graph.add_vertex(set, 2, CountUp::binding().launches(0_u32).limit(limit).count(&count).is_below(&is_below));
    (graph, set, count, is_below)
}

#[test]
fn state_that_compute_changes_lasts_across_repeats_and_runs() {
    for mode in [Mode::Checked, Mode::Fast] {
        let (graph, set, count, _) = counter(0);
        let mut engine = graph.compile(Program::sequence([Program::repeat(4, set), set.into()]), mode).unwrap();
        for expected in [5, 10] {
            run_clean(&mut engine);
            assert_eq!(engine.read(&count).unwrap(), [expected]);
        }
        assert_eq!(engine.record().steps.iter().map(|step| step.runs).collect::<Vec<_>>(), [10]);
    }
}

#[test]
fn a_loop_runs_while_its_predicate_is_true_and_no_longer_than_its_limit() {
    for loop_limit in [3, 2] {
        let ((graph, set, count, is_below), (sender, seen)) = (counter(4), mpsc::channel());
        let body = Program::host_read(&count, move |count| sender.send(count[0]).unwrap());
        let options = Options { loop_limit, ..Options::default() };
        let ending = graph.compile(Program::repeat_while_true(set, &is_below, body), options).unwrap().run();
        let endless = RunError::LoopLimit { predicate: "element 0 of `is below`".into(), limit: 2 };
        assert_eq!(ending.err(), (loop_limit == 2).then_some(endless));
        assert_eq!(Vec::from_iter(seen), Vec::from_iter(1..=loop_limit as u32));
    }
}

#[test]
fn a_branch_follows_its_predicate_which_must_be_written() {
    let mut graph = Graph::default();
    let (choice, chosen) = (on_tile::<bool>(&mut graph, "choice", 1, 3), on_tile::<i32>(&mut graph, "chosen", 1, 4));
    let [yes, no] = [1, -1].map(|sign| Program::host_write(&chosen, move |value| value[0] += sign));
    let mut engine = graph.compile(Program::if_else(&choice, yes, no), Mode::Checked).unwrap();
    assert_eq!(engine.run(), Err(RunError::Unwritten { element: "element 0 of `choice`".into() }));
    for (predicate, expected) in [(true, 1), (false, -1), (true, 2)] {
        engine.write(&choice, &[predicate]).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&chosen).unwrap(), [expected]);
    }
}

#[test]
fn a_host_read_of_what_is_unwritten_stops_the_run() {
    let (graph, _, count, _) = counter(0);
    let mut engine = graph.compile(Program::host_read(&count, |_| panic!("it was passed on")), Mode::Checked).unwrap();
    assert!(matches!(engine.run(), Err(RunError::Unwritten { .. })));
}

#[test]
fn progress_counts_steps_and_has_a_total_unless_the_data_decides() {
    for is_fixed in [true, false] {
        let (graph, set, _, is_below) = counter(3);
        let program = match is_fixed {
            true => Program::sequence([Program::repeat(3, set), Program::repeat(u64::MAX, Program::default())]),
            false => Program::repeat_while_true(set, &is_below, Program::default()),
        };
        let (mut engine, mut seen) = (graph.compile(program, Mode::Fast).unwrap(), Vec::new());
        engine.run_with_progress(|progress| seen.push((progress.done, progress.total))).unwrap();
        assert_eq!(seen, [1, 2, 3].map(|done| (done, is_fixed.then_some(3))));
    }
}

#[test]
fn a_sequence_takes_sets_and_programs_with_or_without_into() {
    let mut graph = Graph::default();
    let [a, b] = ["a", "b"].map(|name| graph.compute_set(name));
    let sequences = [
        Program::sequence([a.into(), b.into()]),
        Program::sequence([a, b]),
        Program::sequence(vec![Program::execute(a), b.into()]),
        Program::sequence([Program::execute(a).into(), Program::execute(b).into()]),
        Program::sequence([a, b].iter().map(|&set| set.into())),
    ];
    let mut engine = graph.compile(Program::sequence(sequences), Mode::Checked).unwrap();
    run_clean(&mut engine);
    assert_eq!(Vec::from_iter(engine.record().steps.iter().map(|step| (&*step.name, step.runs))), [("a", 5), ("b", 5)]);
}
