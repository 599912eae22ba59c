//! For each kind of finding, a launch that shows it.

use vertex_runtime::{
    finding::{Finding, Kind},
    numbers::{FloatEnvironment, Traps},
    prelude::*,
};

/// One finding of each kind, in the order of [`Kind::ALL`].
pub fn findings() -> Result<Vec<Finding>, Error> {
    let usual = Settings::default();
    let trapping = Settings { environment: FloatEnvironment { traps: Traps::ALL, ..usual.environment }, ..usual };
    let impatient = Settings { access_budget: 10_000, ..usual };

    let named = Binding::named;
    let total = named("Total")?.set("x", [1.0, 2.0]).set("clear", false);
    let scatter = named("Scatter")?.set("indices", [2_u32, 0, 2]).set("table", [0.0; 4]);
    let variance = named("Variance")?.set("mean", 300).set("power", 90_004);
    let median = named("Median")?.set("x", [3_u32, 1]);
    let launches = [
        (Kind::OutOfBounds, usual, named("Differences")?.set("x", [1.0; 8]).set("out", Unwritten(8))),
        (Kind::UnwrittenRead, usual, total.clone()),
        (Kind::StaleOutput, usual, total.set("sum", 0)),
        (Kind::UnwrittenOutput, usual, named("Double")?.set("x", [1.0; 16])),
        (Kind::WriteRace, usual, scatter.clone().set("x", [1.0, 2.0, 3.0])),
        (Kind::ReadRace, usual, named("Smooth")?.set("x", [1.0; 16])),
        (Kind::WordRace, usual, named("Negate<half>")?.set("x", [1.0; 6]).set("grain", 1)),
        (Kind::SameValue, usual, scatter.set("x", [1.0, 2.0, 1.0])),
        (Kind::Misaligned, usual, named("ClearPair")?.set("cells", [1.0; 27]).set("cell", 1)),
        (Kind::LuckyAlignment, usual, named("AddPair<2>")?.set("x", [1.0, 2.0])),
        (Kind::LaneDependence, usual, named("RunningTotal")?.set("x", [1.0; 5])),
        (Kind::TeamMisuse, usual, named("SumAtOnce")?.set("x", [1.0; 100])),
        (Kind::IntegerOverflow, usual, named("Sixth")?.set("len", 98_304)),
        (Kind::Overflow, usual, variance.clone()),
        (Kind::Underflow, usual, named("Square")?.set("x", 1e-20_f32)),
        (Kind::InvalidOperation, usual, named("Divide<half>")?.set("x", [0.0]).set("by", [0.0])),
        (Kind::DivisionByZero, usual, named("Divide<half>")?.set("x", [1.0]).set("by", [0.0])),
        (Kind::NonFinite, usual, named("Divide<float>")?.set("x", [1.0, 1.0]).set("by", [2.0, 0.0])),
        (Kind::DoublePrecision, usual, median.clone()),
        (Kind::HeapAllocation, usual, median),
        (Kind::StackOverflow, usual, named("CountZeros")?.set("x", [0_u16; 4])),
        (Kind::Trap, trapping, variance),
        (Kind::ReturnedFalse, usual, named("CheckSorted")?.set("x", [2_u32, 1])),
        (Kind::AccessBudget, impatient, named("Barrier")?.set("arrived", [0_u32; WORKERS])),
        (Kind::Panic, usual, named("CheckSorted")?.set("x", [0_u32; 0])),
        (Kind::OutOfRange, usual, named("Lookup")?.set("table", [1.0, 2.0]).set("index", 2)),
    ];

    let mut shown = Vec::new();
    for (kind, settings, binding) in launches {
        let mut tile = Tile::default().with(settings);
        let launch = tile.bind(binding)?;
        let findings = tile.run(&launch).map_or_else(|fault| fault.findings, |report| report.warnings);
        shown.extend(findings.into_iter().find(|finding| finding.kind == kind));
    }
    Ok(shown)
}
