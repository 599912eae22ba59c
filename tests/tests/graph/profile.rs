//! The profile as text, JSON and HTML.

use serde_json::{Value, json};
use vertex_runtime::{
    graph::{Engine, Graph, Program},
    prelude::*,
    profile::Profile,
};

use crate::fixtures::*;

/// Runs a compute set whose result overflows, and a copy, so many times. Everything has `name` in its name.
fn after_running(name: &str, times: u64) -> Engine {
    let mut graph = Graph::default();
    let (from, to) = (on_tile::<f32>(&mut graph, name, 4, 1), on_tile::<f32>(&mut graph, "result", 4, 0));
    let set = graph.compute_set(format!("add to {name}"));
    graph.add_vertex(set, 0, AddOne::<f32>::binding().from(&from).to(&to));
    let program = Program::repeat(times, Program::sequence([set.into(), Program::copy(&to, &from)]));
    let mut engine = graph.compile(program, Mode::Checked).unwrap();
    engine.write(&from, &[0.0, 0.0, 0.0, f32::INFINITY]).unwrap();
    engine.run().unwrap();
    engine
}

#[test]
fn the_summary_has_memory_steps_and_findings() {
    let text = Profile::new(after_running("values", 1000).record()).to_string();
    let expected = "\
ipu2, checked mode: 2 of 1,472 tiles in use
memory: 64 B in all; tile 0 is the fullest, with 48 B of 608.0 KiB
reserve: 16.0 KiB more on each tile, for code and stacks
vertices: 1
cycles: 248,000

variable  size  tiles  most on a tile
values    16 B      1            16 B
result    16 B      1            16 B

live on tile 0 in add to values           use  size
result                               variable  16 B
add to values                    vertex state  16 B
add to values                     temporaries  16 B

step                    runs  vertices  compute  exchange  balance  exchanged  copied  most live
execute add to values  1,000         1      240         4     0.1%       16 B     0 B       48 B
copy result to values  1,000         0        0         4        -       16 B     0 B       32 B

warning[non_finite]";
    assert!(
        text.starts_with(expected) && text.contains("1000 times in all") && text.contains("are estimates"),
        "{text}"
    );
}

#[test]
fn the_json_has_every_tile_and_step() {
    let json: Value = serde_json::from_str(&Profile::new(after_running("values", 2).record()).to_json()).unwrap();
    assert_eq!(json["estimated_cycles"], 496);
    assert_eq!(json["tiles"].as_array().unwrap().len(), 1472);
    assert_eq!(json["tiles"][0], json!({"variables": 16, "vertices": 16, "temporaries": 16}));
    assert_eq!(json["steps"][0]["tiles"], json!([{"tile": 0, "vertices": 1, "cycles": 240}]));
    assert_eq!(json["steps"][0]["copies"][0]["reason"], "remote");
    assert_eq!(json["findings"][0]["count"], 2);
}

#[test]
fn the_page_stands_alone_and_does_not_grow_with_the_run() {
    let [short, long] = [1, 40_000].map(|times| Profile::new(after_running("values", times).record()).to_html());
    assert_eq!(long.matches("<rect").count(), 1472);
    assert!(long.contains("40,000") && long.contains("non_finite") && long.len() < short.len() + 100);
    assert!(["<script", "<link", "src=", "href=", "url("].iter().all(|outside| !long.contains(outside)));
}

#[test]
fn names_with_markup_stay_text() {
    const NAME: &str = "<b class=\"x\">&amp;</b>";
    let mut refused = Graph::default();
    let _ = on_tile::<u8>(&mut refused, NAME, 700 << 10, 0);
    let refusal = refused.compile(Program::default(), Mode::Fast).unwrap_err();
    for record in [after_running(NAME, 1).record(), refusal.record()] {
        let page = Profile::new(record).to_html();
        assert!(!page.contains("<b class") && page.contains("&#60;b class=&#34;x&#34;&#62;&#38;amp;"));
    }
}

#[test]
fn a_refused_graph_still_has_a_profile() {
    let mut graph = Graph::default();
    let _ = on_tile::<u8>(&mut graph, "huge", 700 << 10, 65);
    let refusal = graph.compile(Program::default(), Mode::Fast).unwrap_err();
    let profile = Profile::new(refusal.record());
    assert!(profile.to_string().contains("tile 65 is the fullest, with 700.0 KiB of 608.0 KiB"));
    assert!(
        profile.to_html().contains("94208 more than") && profile.to_html().contains(r#"<rect class="s7" x="1" y="1""#)
    );
}

#[vertex(instances([false, true]), assembly = ASSEMBLY)]
struct Idle<const ASSEMBLY: bool> {}

#[vertex]
impl<const ASSEMBLY: bool> Idle<ASSEMBLY> {
    fn compute(&self) {}
}

#[test]
fn every_form_names_the_vertices_that_are_assembly_on_hardware() {
    for (vertex, is_assembly) in [("Idle<true>", true), ("Idle<false>", false)] {
        let mut graph = Graph::default();
        let set = graph.compute_set("idle");
        (0..3).for_each(|tile| graph.add_vertex(set, tile, Binding::named(vertex).unwrap()));
        let engine = graph.compile(set, Mode::Checked).unwrap();
        let profile = Profile::new(engine.record());
        assert_eq!(profile.to_string().contains("may round differently: Idle<true>.\n"), is_assembly);
        assert_eq!(profile.to_html().contains("would run assembly"), is_assembly);
        let json: Value = serde_json::from_str(&profile.to_json()).unwrap();
        assert_eq!(json["steps"][0]["assembly"], json!(Vec::from_iter(is_assembly.then_some(vertex))));
    }
}

#[test]
fn variables_of_one_name_are_one_row() {
    let mut graph = Graph::default();
    let _ = on_tile::<u8>(&mut graph, "single", 100, 0);
    (0..30).for_each(|at| drop(on_tile::<u8>(&mut graph, "small", 8, at % 2)));
    let engine = graph.compile(Program::default(), Mode::Fast).unwrap();
    let profile = Profile::new(engine.record());
    let rows = "small (30 of that name)  240 B      2           120 B\nsingle ";
    assert!(profile.to_string().contains(rows), "{profile}");
    assert!(profile.to_html().contains("small (30 of that name)") && profile.to_html().contains("unsigned char [8]"));
    assert_eq!(engine.record().variables.len(), 31);
}

#[test]
fn a_long_program_has_one_row_for_the_same_step_of_every_layer() {
    let mut graph = Graph::default();
    let value = on_tile::<f32>(&mut graph, "value", 4, 0);
    let layers = (0..300).map(|at| graph.scope(format!("layer {at}"), |graph| add_one(graph, 1, &value, &value)));
    let program = Program::sequence(layers);
    let engine = graph.compile(program, Mode::Fast).unwrap();
    let (text, page) = (Profile::new(engine.record()).to_string(), Profile::new(engine.record()).to_html());
    assert!(text.contains("execute layer */add one (300 of that name)     0       300   72,000"), "{text}");
    assert!(page.contains("Step 299, layer 299/add one") && page.matches("<tr>").count() < 20);
}
