//! What a sweep says that it tried, and when that is too little.

use std::ops::RangeInclusive;

use vertex_runtime::{
    prelude::*,
    sweep::{Case, Summary, Sweep, SweepError, sweep},
};

fn lengths(summary: &Summary, field: &str) -> RangeInclusive<usize> {
    let lengths = summary.coverage[0].lengths.iter().find(|lengths| lengths.field == field);
    lengths.unwrap().elements.clone().unwrap()
}

#[vertex(instances([1, 256, 1000, 1_000_003]), requires(out.len() % UNIT == 0))]
struct Blocks<const UNIT: usize> {
    out: Output<[u32]>,
}

#[vertex]
impl<const UNIT: usize> Blocks<UNIT> {
    fn compute(&self) {
        self.out.fill(0);
    }
}

#[test]
fn lengths_reach_the_most_that_the_tile_holds() {
    for target in Target::ALL {
        for unit in [1, 256, 1000] {
            let summary = Sweep { target: Some(target), ..Sweep::default() }.run(&format!("Blocks<{unit}>")).unwrap();
            let most = (target.tile_bytes() - 8) / 4 / unit * unit;
            assert_eq!(lengths(&summary, "out"), 0..=most);
            assert!(summary.to_string().ends_with(&format!(" inputs; out 0 to {most}\n")), "{summary}");
        }
    }
}

#[test]
fn only_empty_inputs_are_no_evidence() {
    let error = sweep("Blocks<1000003>").unwrap_err();
    assert!(matches!(error, SweepError::TooLittle { .. }), "{error}");
    assert!(error.to_string().contains("had no elements in `out`"), "{error}");
    let no_cases = Sweep { cases: 0, ..Sweep::default() }.run("Blocks<1>");
    assert!(matches!(no_cases, Err(SweepError::TooLittle { .. })));
}

#[vertex(requires(unused.is_empty()))]
struct Optional {
    #[edge(layout = ShortSpan)]
    x: Input<[u8]>,
    unused: Input<[u8]>,
    #[edge(layout = OnePtr, len = count)]
    out: Output<[u8]>,
    #[state(stored = u16)]
    count: usize,
}

#[vertex]
impl Optional {
    fn compute(&self) {
        lanes(self.count).each(|i| self.out[i] = 0);
    }
}

#[test]
fn lengths_reach_the_limits_of_fields_and_one_may_stay_empty() {
    let summary = sweep("Optional").unwrap();
    assert_eq!(["x", "unused", "out"].map(|field| lengths(&summary, field)), [0..=2047, 0..=0, 0..=65535]);
}

#[vertex(requires(x.len() > 5, x.len() < 3))]
struct Contradiction {
    x: Input<[u8]>,
}

#[vertex]
impl Contradiction {
    fn compute(&self) {}
}

#[test]
fn a_contract_that_nothing_meets_is_named() {
    let error = sweep("Contradiction").unwrap_err();
    assert!(matches!(&error, SweepError::NoInput { reason, .. } if reason.contains("needs `x.len() ")), "{error}");
}

#[vertex(requires(low < high, gain > 100.0 && gain < 200.0, out.len() == 3 * x.len() + 1, depth * width * 2 == x.len()))]
struct Particular {
    x: Input<[u8]>,
    out: InOut<[u8]>,
    low: Half,
    high: Half,
    gain: f32,
    depth: usize,
    width: usize,
}

#[vertex]
impl Particular {
    fn compute(&self) {}
}

#[test]
fn equations_and_narrow_ranges_are_met() {
    let summary = sweep("Particular").unwrap();
    assert!(summary.coverage[0].inputs > 300 && *lengths(&summary, "x").end() > 2048, "{summary}");
}

#[vertex(generate = square)]
struct Generated {
    #[edge(layout = OnePtr, values = 3..5)]
    cells: Input<[u8]>,
    side: usize,
}

#[vertex]
impl Generated {
    fn compute(&self) -> bool {
        lanes(self.side * self.side).sum(|i| self.cells[i].cast::<u32>()) as usize >= 3 * self.side * self.side
    }
}

fn square(case: &mut Case) {
    let side = case.size();
    case.set("side", side);
    case.fill("cells", side * side);
}

#[test]
fn a_generators_size_climbs_and_what_it_fills_keeps_to_the_contract() {
    assert_eq!(lengths(&sweep("Generated").unwrap(), "cells"), 0..=799 * 799);
}

#[vertex]
struct OnlyIpu1 {
    #[edge(layout = ScaledPtr32, len = 1)]
    x: Input<[f32]>,
}

#[vertex]
impl OnlyIpu1 {
    fn compute(&self) {}
}

#[test]
fn what_a_target_lacks_is_skipped_with_a_note() {
    let summary = Sweep { target: Some(Target::Ipu2), ..Sweep::default() }.run("OnlyIpu1").unwrap();
    assert_eq!((summary.instances, summary.skipped.len()), (0, 1));
    assert_eq!(
        summary.to_string(),
        "OnlyIpu1: skipped, for `x`: given target ipu2; needs a target with SCALED_PTR32: ipu1\n"
    );
    assert_eq!(sweep("OnlyIpu1").unwrap().coverage[0].target, Target::Ipu1);
}

#[test]
fn instantiations_are_reported_in_order_and_the_same_each_time() {
    let run = || Sweep { cases: 3, ..Sweep::default() }.run("Blocks<*0>").unwrap().coverage;
    assert_eq!(run(), run());
    let error = Sweep { cases: 3, ..Sweep::default() }.run("Blocks").unwrap_err();
    assert!(error.to_string().contains("Blocks<1000003>"), "{error}");
}
