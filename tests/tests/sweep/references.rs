//! Results held against a model on the host, and against a second body.

use vertex_runtime::{
    prelude::*,
    registry,
    sweep::{Cause, Model, Reference, Sweep, SweepError, Tolerance, sweep_against},
};

use crate::outcome::{failure, given};

const FEW: Sweep = Sweep { cases: 6, seed: 0, target: None };

/// The greatest element of each row, or `floor` if that is greater. Version 1 takes the floor to be at least 0.
#[vertex(instances([f32, Half, i32], [0, 1]))]
struct Peaks<T: Number, const VERSION: u32> {
    rows: Rows<Input<[T]>>,
    #[edge(len = rows.len())]
    peaks: Output<[T]>,
    floor: T,
}

#[vertex]
impl<T: Number, const VERSION: u32> Peaks<T, VERSION> {
    fn compute(&self) {
        for (at, row) in self.rows.iter().enumerate() {
            let mut peak = if VERSION == 1 && self.floor < T::ZERO { T::ZERO } else { self.floor };
            for value in row {
                peak = if value > peak { value } else { peak };
            }
            self.peaks[at] = peak;
        }
    }
}

fn peaks(model: &mut Model) {
    let floor: f32 = model.value("floor");
    let peaks: Vec<f32> = model.rows("rows").into_iter().map(|row| row.into_iter().fold(floor, f32::max)).collect();
    model.expect("peaks", peaks);
}

#[test]
fn one_model_serves_every_type() {
    let summary = FEW.run_against("Peaks<*,0>", Tolerance::EXACT, peaks).unwrap();
    assert_eq!(summary.instances, 3);
    assert!(summary.coverage.iter().all(|coverage| coverage.compared > coverage.inputs / 2), "{summary}");
}

#[test]
fn a_mismatch_is_shrunk_and_can_be_replayed() {
    let found = failure(sweep_against("Peaks<int,1>", Tolerance::EXACT, peaks));
    assert_eq!(given(&found), "rows: rows of lengths [0]; peaks: length 1; floor: -1");
    assert_eq!(found.cause.to_string(), "`peaks[0]` is 0, but the model gives -1");
    let again = Sweep { seed: found.seed, cases: 1, target: None }.run_against("Peaks<int,1>", Tolerance::EXACT, peaks);
    assert_eq!(failure(again).to_string(), found.to_string());
}

#[test]
fn twins_are_compared_as_a_model_is() {
    let [right, wrong, other] = ["Peaks<int,0>", "Peaks<int,1>", "Peaks<half,0>"].map(|it| registry::find(it).unwrap());
    assert!(FEW.run_twins(right, right, Tolerance::EXACT).unwrap().coverage[0].compared > 0);
    let found = failure(Sweep::default().run_twins(right, wrong, Tolerance::EXACT));
    assert!(matches!(found.cause, Cause::Mismatch { reference: Reference::Twin, .. }), "{found}");
    assert_eq!(given(&found), "rows: rows of lengths [0]; peaks: length 1; floor: -1");
    assert!(matches!(FEW.run_twins(right, other, Tolerance::EXACT), Err(SweepError::Unlike { .. })));
}

#[test]
fn a_fault_in_the_twin_is_said_to_be_there() {
    let [right, wrong] = ["PackedCount<false>", "PackedCount<true>"].map(|name| registry::find(name).unwrap());
    let found = failure(Sweep::default().run_twins(right, wrong, Tolerance::EXACT));
    assert!(matches!(found.cause, Cause::TwinFault(_)) && given(&found) == "out: length 2048", "{found}");
}

#[vertex(requires(x.len() <= 1000))]
struct Summed {
    x: Input<[f32]>,
    sum: Output<f32>,
}

#[vertex]
impl Summed {
    fn compute(&self) {
        self.sum.set(lanes(self.x.len()).sum(|i| self.x[i]));
    }
}

fn sum_in_double(model: &mut Model) {
    let sum: f64 = model.vector::<f32>("x").into_iter().map(f64::from).sum();
    model.expect("sum", sum);
}

#[test]
fn a_tolerance_allows_rounding_and_no_more() {
    sweep_against("Summed", Tolerance::of(1e-3), sum_in_double).unwrap();
    assert!(matches!(failure(sweep_against("Summed", Tolerance::EXACT, sum_in_double)).cause, Cause::Mismatch { .. }));
    let without_the_first =
        |model: &mut Model| model.expect("sum", model.vector::<f32>("x").iter().skip(1).sum::<f32>());
    let found = failure(sweep_against("Summed", Tolerance::of(1e-3), without_the_first));
    assert!(given(&found).starts_with("x: length 1, holding"), "{found}");
}

#[test]
fn a_model_that_is_wrong_in_form_says_how() {
    let complaint = |model: fn(&mut Model)| FEW.run_against("Summed", Tolerance::EXACT, model).unwrap_err().to_string();
    assert!(complaint(|model| model.expect("total", 0.0)).ends_with("the vertex has no field `total`"));
    assert!(complaint(|model| model.expect("x", 0.0)).ends_with("`x` is not a field that the vertex writes"));
    assert!(complaint(|model| model.expect("sum", [0.0, 0.0])).ends_with("`sum` has 1 element, and not 2"));
    assert!(complaint(|_| ()).contains("no result was compared"));
}
