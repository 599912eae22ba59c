//! `allow`, `warn` and `deny`, on a vertex and on its fields.

use vertex_runtime::{
    finding::{Kind, Level, Severity},
    prelude::*,
    registry,
};

use crate::outcome::{findings, only};

/// Writes none of its Outputs.
#[vertex(warn(unwritten_output), deny(overflow), allow(division_by_zero))]
struct Idle {
    as_vertex: Output<[u8]>,
    #[edge(allow(unwritten_output))]
    allowed: Output<[u8]>,
    #[edge(deny(unwritten_output))]
    denied: Output<[u8]>,
    divisor: Half,
}

#[vertex]
impl Idle {
    fn compute(&self) {
        let _ = Half::MAX / self.divisor;
    }
}

fn idle(lens: [usize; 3], divisor: f32) -> Binding {
    let [as_vertex, allowed, denied] = lens.map(Unwritten);
    let binding = Binding::named("Idle").unwrap().set("divisor", divisor);
    binding.set("asVertex", as_vertex).set("allowed", allowed).set("denied", denied)
}

#[test]
fn a_field_takes_the_level_of_its_vertex() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(idle([1, 0, 0], 1.0))?;
    assert_eq!(only(Kind::UnwrittenOutput, tile.run(&launch)?.warnings).severity, Severity::Warning);
    Ok(())
}

#[test]
fn a_field_overrides_its_vertex_and_errors_come_first() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(idle([1, 1, 1], 1.0))?;
    let fault = tile.run(&launch).unwrap_err();
    let found: Vec<_> = fault.findings.iter().map(|finding| (finding.field.unwrap(), finding.severity)).collect();
    assert_eq!(found, [("denied", Severity::Error), ("asVertex", Severity::Warning)]);
    Ok(())
}

#[test]
fn arithmetic_can_be_denied_or_allowed() {
    assert_eq!(only(Kind::Overflow, findings(idle([0; 3], 0.5))).severity, Severity::Error);
    assert_eq!(findings(idle([0; 3], 0.0)), []);
}

#[vertex(
    allow(unwritten_read, stale_output, unwritten_output, write_race, read_race, word_race, same_value),
    allow(misaligned, lucky_alignment, overflow, invalid_operation, division_by_zero, non_finite),
    allow(underflow, double_precision, heap_allocation, over_read)
)]
struct Lenient {}

#[vertex]
impl Lenient {
    fn compute(&self) {}
}

#[test]
fn every_kind_can_be_allowed_but_those_that_end_a_launch() {
    let levels = registry::find("Lenient").unwrap().descriptor().levels;
    let kept: Vec<_> = Kind::ALL.iter().copied().filter(|&kind| levels.of(kind) != Level::Allow).collect();
    use Kind::*;
    assert_eq!(
        kept,
        [
            OutOfBounds,
            ReadOnlyWrite,
            LaneDependence,
            TeamMisuse,
            IntegerOverflow,
            StackOverflow,
            Trap,
            ReturnedFalse,
            AccessBudget,
            Unsupported,
            Panic,
            OutOfRange
        ]
    );
}
