//! Findings as text and as JSON. The manual's page of reports is the snapshot of the text.

use vertex_runtime::{
    finding::{Finding, Kind, Level},
    prelude::*,
};

use crate::{
    gallery,
    outcome::{findings, only},
};

const MANUAL: &str = include_str!("../../../docs/findings.md");

/// With paths as the example has them.
fn shown(text: String) -> String {
    text.replace("tests/tests/tile/../../../", "")
}

#[test]
fn the_example_shows_every_kind_that_rust_can_raise() {
    let only_in_cpp = [Kind::OverRead, Kind::ReadOnlyWrite, Kind::Unsupported];
    let kinds: Vec<_> = gallery::findings().unwrap().iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, Kind::ALL.iter().copied().filter(|kind| !only_in_cpp.contains(kind)).collect::<Vec<_>>());
}

#[test]
fn the_manual_has_every_report_as_it_is_printed() {
    for finding in gallery::findings().unwrap() {
        let block = shown(format!("```text\n{finding}\n```"));
        assert!(MANUAL.contains(&block), "docs/findings.md should have:\n{block}");
    }
}

#[test]
fn the_manual_has_every_default_level() {
    for kind in Kind::ALL {
        let level = if kind.default_level() == Level::Deny { "deny" } else { "warn" };
        assert!(MANUAL.contains(&format!("| `{kind}` | {level}")), "{kind} is {level}");
    }
}

fn race() -> Finding {
    gallery::findings().unwrap().into_iter().find(|finding| finding.kind == Kind::ReadRace).unwrap()
}

#[test]
fn a_finding_is_json() {
    insta::assert_snapshot!(shown(serde_json::to_string_pretty(&race()).unwrap()));
}

#[test]
fn only_the_alternate_form_has_colours() {
    assert!(format!("{:#}", race()).contains('\x1b'));
    assert!(!race().to_string().contains('\x1b'));
}

/// Races between a method, a helper function and a function that the macro has not seen.
#[vertex]
struct FarApart {
    x: InOut<[u32]>,
    unmarked: bool,
}

#[vertex]
impl FarApart {
    fn compute(&self, worker: usize) {
        match worker {
            0 if self.unmarked => unmarked_read(self.x),
            0 => marked_read(self.x),
            1 => self.x[0] = 1,
            _ => {}
        }
    }
}

#[vertex]
fn marked_read(x: InOut<[u32]>) {
    let _größe = x[0];
}

fn unmarked_read<M: vertex_runtime::field::Execution>(x: InOut<[u32], Span, M>) {
    x.get(0);
}

#[test]
fn a_race_between_functions_shows_both() {
    let report = |unmarked| only(Kind::ReadRace, findings(FarApart::binding().x([0]).unmarked(unmarked)));
    insta::assert_snapshot!(format!("{}\n\n{}", report(false), report(true)));
}
