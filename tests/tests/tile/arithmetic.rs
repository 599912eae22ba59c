//! Overflow, NaN and division by zero, as warnings and as traps.

use vertex_runtime::{
    finding::{Finding, Kind, Severity},
    numbers::{FloatEnvironment, Traps},
    prelude::*,
};

use crate::{
    faulty::Divide,
    outcome::{findings, findings_on, halves, kinds, line_of, only},
};

fn variance(mean: f32) -> Binding {
    Binding::named("Variance").unwrap().set("mean", mean).set("power", 90_004)
}

fn trapping(mode: Mode, traps: Traps) -> Tile {
    let environment = FloatEnvironment { traps, ..FloatEnvironment::default() };
    Tile::default().with(Settings { mode, environment, ..Settings::default() })
}

#[test]
fn a_square_that_overflows_half_saturates_with_a_warning() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(variance(300.0))?;
    let warning = only(Kind::Overflow, tile.run(&launch)?.warnings);
    assert_eq!((warning.severity, line_of(&warning.access).as_str()), (Severity::Warning, "let square = mean * mean;"));
    assert_eq!(tile.read(launch.buffer::<f32>("variance")?), [90_004.0 - 65_504.0]);
    assert_eq!(kinds(variance(255.0)), []);
    assert_eq!(findings_on(&mut Tile::default().with(Mode::Fast), variance(300.0)), []);
    Ok(())
}

#[test]
fn an_enabled_trap_fails_the_launch_in_either_mode() {
    for mode in [Mode::Checked, Mode::Fast] {
        let trap = only(Kind::Trap, findings_on(&mut trapping(mode, Traps::ALL), variance(300.0)));
        assert_eq!((trap.severity, line_of(&trap.access).as_str()), (Severity::Error, "let square = mean * mean;"));
        assert_eq!(findings_on(&mut trapping(mode, Traps::ALL), variance(255.0)), []);
    }
    let others = Traps { overflow: false, ..Traps::ALL };
    only(Kind::Overflow, findings_on(&mut trapping(Mode::Checked, others), variance(300.0)));
}

#[test]
fn the_library_squares_the_same_mean_in_float() -> Result<(), Error> {
    let mut tile = trapping(Mode::Checked, Traps::ALL);
    let binding = Binding::named("InverseStdDeviation<half,float,half,false>")?.set("mean", [[300.0]]);
    let launch = tile.bind(binding.set("power", [[90_004.0]]).set("eps", 0).set("scaleVar", 1))?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!(tile.read(launch.rows::<Half>("iStdDev")?[0]), halves([0.5]));
    Ok(())
}

/// Ten divisions, which leaves 22 lanes of 0 / 0 past the tail. Worker 2 has the last.
fn divide(name: &str, dividend: f32, divisor: f32) -> Binding {
    let ending_in = |last| [vec![1.0; 9], vec![f64::from(last)]].concat();
    Binding::named(name).unwrap().set("x", ending_in(dividend)).set("by", ending_in(divisor))
}

#[test]
fn each_exception_of_halves_has_its_kind_and_its_worker() {
    let cases = [(Kind::DivisionByZero, 1.0, 0.0), (Kind::InvalidOperation, 0.0, 0.0), (Kind::Overflow, 60_000.0, 0.5)];
    for (kind, dividend, divisor) in cases {
        let warning = only(kind, findings(divide("Divide<half>", dividend, divisor)));
        assert_eq!((warning.severity, warning.access.worker, warning.count), (Severity::Warning, Some(2), 1));
        assert!(line_of(&warning.access).contains("self.x[i] /= self.by[i]"));
    }
    assert_eq!(kinds(divide("Divide<half>", 0.0, 1.0)), []);
}

#[test]
fn a_float_is_reported_where_it_is_computed_and_where_it_is_stored() {
    for (dividend, cause) in [(0.0, Kind::InvalidOperation), (1.0, Kind::DivisionByZero)] {
        let [warning, raised] = findings(divide("Divide<float>", dividend, 0.0)).try_into().unwrap();
        assert_eq!((warning.kind, raised.kind, raised.access.worker), (Kind::NonFinite, cause, Some(2)));
        assert_eq!((warning.field, warning.element, warning.access.worker), (Some("x"), Some(9), Some(2)));
    }
    assert_eq!(kinds(divide("Divide<float>", f32::MAX, 1.0)), []);
}

#[vertex]
struct Operations {
    x: InOut<[Half]>,
    rows: Rows<InOut<[Half]>>,
}

#[vertex]
impl Operations {
    fn compute(&self) {
        let _ = self.x[0] * self.rows[0][0];
        let _ = self.rows[0][0].abs() + self.x[0];
        let _: Half = (self.x[0].widen() * 2.0).narrow();
        self.rows[0][0] *= self.x[0];
        lanes(1).each(|i| self.x[i] = self.x[i] + self.x[i] - self.rows[0][i]);
    }
}

#[test]
fn every_form_of_operation_is_located_and_underlined() {
    let found = findings(Operations::binding().x([Half::MAX]).rows([[Half::MAX]]));
    let excerpt = |finding: &Finding| finding.to_string().lines().skip(3).take(2).collect::<Vec<_>>().join("\n");
    insta::assert_snapshot!(found.iter().map(excerpt).collect::<Vec<_>>().join("\n"));
}

#[test]
fn repeats_collapse_into_a_count() {
    let [stored, raised] = findings(Divide::<f32>::binding().x([1.0; 100]).by([0.0; 100])).try_into().unwrap();
    assert_eq!((stored.element, stored.count, raised.count), (Some(0), 100, 100));
}
