//! The sweep, on planted mistakes and on their remedies.

use vertex_runtime::{
    finding::Kind,
    prelude::*,
    sweep::{Case, Cause, Failure, Sweep, SweepError, sweep},
};

use crate::outcome::kinds;

#[track_caller]
fn failure(sweep: Sweep, pattern: &str) -> Failure {
    match sweep.run(pattern) {
        Err(SweepError::Failed(failure)) => *failure,
        other => panic!("{other:?}"),
    }
}

/// Asserts that each of several seeds finds the mistake, shrinks it to `least`, and can replay it.
#[track_caller]
fn finds(pattern: &str, kind: Kind, least: &str) {
    for seed in [0, 1000, u64::MAX] {
        let found = failure(Sweep { seed, ..Sweep::default() }, pattern);
        assert!(matches!(&found.cause, Cause::Fault(fault) if fault.findings[0].kind == kind), "{found}");
        assert!(found.to_string().contains(least), "{found}");
        let replayed = failure(Sweep { seed: found.seed, cases: 1, ..Sweep::default() }, pattern);
        assert_eq!(replayed.to_string(), found.to_string());
    }
}

#[test]
fn it_finds_a_dropped_tail() {
    finds("Double", Kind::UnwrittenOutput, "\n  x: length 1\n");
}

#[test]
fn it_finds_a_half_word_race() {
    finds("Negate<half>", Kind::WordRace, "\n  x: length 2\n  grain: 1\n");
    assert_eq!(sweep("Negate<float>").unwrap().cases, 50);
}

#[test]
fn it_finds_an_overrun() {
    finds("Differences", Kind::OutOfBounds, "\n  x: length 0\n  out: length 1\n");
}

#[test]
fn it_gives_no_more_alignment_than_is_declared() {
    finds("AddPair<2>", Kind::Misaligned, "\n  x: length 2\n");
    assert_eq!(sweep("AddPair<4>").unwrap().warnings, []);
}

/// Its result depends on which worker is last, and the checker is told to say nothing.
#[vertex(allow(write_race))]
struct LastWorker {
    last: Output<u32>,
}

#[vertex]
impl LastWorker {
    fn compute(&self, worker: usize) {
        self.last.set(worker as u32);
    }
}

#[test]
fn it_finds_a_result_that_depends_on_the_order_of_workers() {
    insta::assert_snapshot!(failure(Sweep::default(), "LastWorker"));
}

/// Its table has no length but the one that a generator gives it.
#[vertex(instances([true, false]), generate = generate::<HELPED>)]
struct Gather<const HELPED: bool> {
    #[edge(layout = OnePtr)]
    table: Input<[f32]>,
    indices: Input<[u32]>,
    #[edge(len = indices.len())]
    out: Output<[f32]>,
}

#[vertex]
impl<const HELPED: bool> Gather<HELPED> {
    fn compute(&self) {
        for (i, index) in self.indices.iter().enumerate() {
            self.out[i] = self.table[index as usize];
        }
    }
}

fn generate<const HELPED: bool>(case: &mut Case) {
    if HELPED {
        let len = 1 + case.size();
        let indices: Vec<u32> = (0..case.size()).map(|_| case.below(len) as u32).collect();
        case.fill("table", len);
        case.set("indices", indices);
    }
}

#[test]
fn a_generator_supplies_what_contracts_cannot() {
    assert_eq!(sweep("Gather<true>").unwrap().instances, 1);
    insta::assert_snapshot!(sweep("Gather<false>").unwrap_err());
}

#[test]
fn arithmetic_on_made_up_data_is_no_failure() {
    let summary = sweep("Divide<half>").unwrap();
    assert_eq!((summary.instances, summary.warnings), (1, vec![]));
}

/// Only the path for six workers has a mistake, and hardware would run assembly for it.
#[vertex(assembly)]
struct TwoPaths {
    #[edge(align = 4, len = WORKERS)]
    out: Output<[u8]>,
    on_all: bool,
}

#[vertex]
impl TwoPaths {
    fn compute(&self, worker: usize) {
        if self.on_all {
            self.out[worker] = 1;
        } else if worker == 0 {
            (0..WORKERS).for_each(|i| self.out[i] = 1);
        }
    }
}

#[test]
fn it_sets_the_flag_that_a_test_forgot() {
    assert_eq!(kinds(TwoPaths::binding().on_all(false)), []);
    finds("TwoPaths", Kind::WordRace, "\n  onAll: true\n");
    assert!(failure(Sweep::default(), "TwoPaths").binding.instance().descriptor().assembly);
}
