//! What a graph says of where a finding is, and how the host looks at tensors.

use std::sync::mpsc;

use vertex_runtime::{
    finding::Finding,
    graph::{Graph, Program, RunError, StepKind},
    prelude::*,
    profile::Profile,
};

use crate::fixtures::*;

/// Reads the element of `from` that its count has reached.
#[vertex]
struct Walk {
    from: Input<[f32]>,
    count: InOut<u32>,
    to: Output<f32>,
}

#[vertex]
impl Walk {
    fn compute(&self) {
        self.to.set(self.from[self.count.get() as usize]);
        self.count.set(self.count.get() + 1);
    }
}

/// The fault of a walk down column 1 of a grid in two loops, when the first `written` rows have values.
fn walk(written: usize, tile: usize) -> Finding {
    let mut graph = Graph::default();
    let grid = graph.variable::<f32>("grid", [8, 3]);
    graph.map(&grid, 0);
    let (count, to) = (on_tile::<u32>(&mut graph, "count", 1, 0), on_tile::<f32>(&mut graph, "to", 1, 0));
    let set = graph.scope("outer", |graph| graph.compute_set("walk"));
    graph.add_vertex(set, tile, Walk::binding().from(grid.transpose().index(1)).count(&count).to(&to));
    let mut engine = graph.compile(Program::repeat(4, Program::repeat(3, set)), Mode::Checked).unwrap();
    engine.write(&grid.slice(0..written), &vec![0.0; 3 * written]).unwrap();
    engine.write(&count, &[0]).unwrap();
    only_fault(&mut engine)
}

#[test]
fn a_finding_names_its_variable_its_compute_set_and_its_iterations() {
    for tile in [0, 7] {
        let finding = walk(5, tile);
        let (text, place) = (finding.to_string(), finding.in_graph.unwrap());
        assert_eq!((place.compute_set.as_str(), &place.iterations[..]), ("outer/walk", &[1, 2][..]));
        assert_eq!((place.variable.as_deref(), place.element, place.index), (Some("grid"), Some(16), Some(vec![5, 1])));
        assert!(text.contains("compute set `outer/walk`, in iterations [1, 2] of its loops"), "{text}");
        assert!(text.contains("that is element 16 of `grid`, at [5, 1]"), "{text}");
    }
}

#[test]
fn an_access_out_of_bounds_has_a_variable_but_no_element() {
    let finding = walk(8, 0);
    assert!(finding.to_string().contains("`from` is connected to `grid`"), "{finding}");
    let place = finding.in_graph.unwrap();
    assert_eq!((place.element, place.iterations), (None, vec![2, 2]));
}

#[test]
fn a_warning_of_arithmetic_names_what_its_vertex_writes() {
    let mut graph = Graph::default();
    let [from, to] = ["from", "to"].map(|name| on_tile::<Half>(&mut graph, name, 1, 0));
    let (set, flag) = (graph.compute_set("add"), graph.constant("flag", [], &[false]));
    graph.map(&flag, 0);
    graph.add_vertex(set, 0, AddOne::<Half>::binding().from(&from).to(&to));
    let mut engine = graph.compile(Program::repeat_while_true(set, &flag, Program::default()), Mode::Checked).unwrap();
    engine.write(&from, &[Half::NAN]).unwrap();
    let text = engine.run().unwrap().warnings[0].to_string();
    assert!(text.contains("in iteration 0 of its loop") && text.contains("`to`"), "{text}");
}

#[test]
fn the_host_and_a_step_see_which_elements_are_unwritten() {
    let mut graph = Graph::default();
    let [from, to] = ["from", "to"].map(|name| on_tile::<f32>(&mut graph, name, 4, 0).reshape([2, 2]));
    let (sender, seen) = mpsc::channel();
    let look = Program::inspect(&to, move |snapshot| sender.send(snapshot).unwrap());
    let program = Program::sequence([Program::copy(&from, &to), look, Program::print("nothing", &to.slice(0..0))]);
    graph.mark_transient(&to);
    let mut engine = graph.compile(program, Mode::Checked).unwrap();
    engine.write(&from.transpose().index(0), &[1.0, 2.5]).unwrap();
    run_clean(&mut engine);
    let snapshot = engine.inspect(&from).unwrap();
    assert_eq!(snapshot.values(), [Some(1.0), None, Some(2.5), None]);
    assert_eq!(format!("{snapshot:.2}"), "[[1.00, unwritten],\n [2.50, unwritten]]");
    assert_eq!(seen.try_recv(), Ok(snapshot));
    assert_eq!(engine.inspect(&from.index(0).index(0)).unwrap().to_string(), "1.0");
    assert_eq!(engine.record().steps[2].kind, StepKind::Inspect);
}

#[test]
fn a_large_snapshot_shows_its_ends_unless_asked_for_all() {
    let mut graph = Graph::default();
    let counts = graph.constant("counts", [1001], &Vec::from_iter(0..1001_u32));
    graph.map_tensor_linearly(&counts);
    let engine = graph.compile(Program::default(), Mode::Fast).unwrap();
    let show = |len| engine.inspect(&counts.slice(0..len)).unwrap();
    assert_eq!(show(1001).to_string(), "[0, 1, 2, ..., 998, 999, 1000]");
    assert!(show(1000).to_string().contains(" 500,") && format!("{:#}", show(1001)).contains(" 500,"));
}

#[test]
fn several_programs_run_on_the_same_variables() {
    let mut graph = Graph::default();
    let value = on_tile::<f32>(&mut graph, "value", 1, 0);
    let (reset, step) =
        (Program::host_write(&value, |values| values.fill(10.0)), add_one(&mut graph, 1, &value, &value));
    let mut engine = graph.compile_all([reset, step.clone(), Program::repeat(5, step)], Mode::Checked).unwrap();
    let values =
        [0, 1, 2, 0, 2].map(|program| engine.run_program(program).and_then(|_| engine.read(&value)).unwrap()[0]);
    assert_eq!(values, [10.0, 11.0, 16.0, 10.0, 15.0]);
    assert_eq!(Vec::from_iter(engine.record().steps.iter().map(|step| step.runs)), [2, 11]);
    assert_eq!(engine.run_program(3), Err(RunError::NoProgram { program: 3, programs: 3 }));
}

#[test]
fn a_profile_before_any_run_claims_no_cycles() {
    let mut graph = Graph::default();
    let value = on_tile::<f32>(&mut graph, "value", 1, 0);
    let step = add_one(&mut graph, 0, &value, &value);
    let engine = graph.compile(step, Mode::Fast).unwrap();
    let profile = Profile::new(engine.record());
    assert!(profile.to_string().contains("cycles: not run yet") && profile.to_html().contains("not run yet"));
    assert!(profile.to_json().contains(r#""estimated_cycles":null"#));
}
