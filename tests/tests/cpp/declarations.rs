//! Rust declarations of C++ classes: typed bindings, agreement, twins, graphs, and the way there and back.

use std::{collections::BTreeMap, fs};

use codelets as _;
use vertex_runtime::{
    cpp::{self, Sources},
    descriptor::VertexKind,
    export,
    graph::Graph,
    prelude::*,
    registry,
    sweep::{Cause, SweepError, sweep},
    target::Target,
    vertex::{Instance, Instantiated},
};

use crate::{MODES, tile};

#[vertex(name = "declared::Scale", instances([f32, Half]), cpp = "tests/cpp/codelets/declared.cpp", cpp_flags("-DSIGN=-1"))]
struct Scale<T: Float> {
    x: Input<[T]>,
    #[edge(layout = OnePtr, align = 4, len = x.len())]
    y: Output<[T]>,
    factor: T,
}

#[vertex(
    name = "declared::Total",
    instances([5, 1000, 2000]),
    requires(x.len() < 300),
    tolerance = if LIMIT == 2000 { 0.0 } else { 1e-4 },
    cpp = "tests/cpp/codelets/declared.cpp",
    cpp_flags("-DSIGN=-1")
)]
struct Total<const LIMIT: u32> {
    x: Input<[f32]>,
    sum: Output<f32>,
}

#[vertex]
impl<const LIMIT: u32> Total<LIMIT> {
    fn compute(&self) {
        self.sum.set(self.x.iter().fold(0.0, |sum, value| sum + value / 3.0));
    }
}

#[vertex(name = "declared::Unlike", cpp = "tests/cpp/codelets/declared.cpp", cpp_flags("-DSIGN=-1"))]
struct Unlike {
    a: Input<[f32]>,
    b: Output<[f32]>,
    d: u32,
}

#[vertex(name = "declared::Absent", cpp = "tests/cpp/codelets/declared.cpp", cpp_flags("-DSIGN=-1"))]
struct Absent {}

#[vertex(cpp = "tests/cpp/codelets/no_such_file.cpp")]
struct Homeless {}

#[vertex]
struct Clashing {}

#[vertex]
impl Clashing {
    fn compute(&self) {}
}

fn refusal(name: &str) -> String {
    Tile::default().bind(Binding::named(name).unwrap()).unwrap_err().to_string()
}

#[test]
fn a_body_that_cannot_be_loaded_refuses_the_binding() {
    let refusal = refusal("Homeless");
    assert!(refusal.contains("no_such_file.cpp") || refusal.contains("needs clang"), "{refusal}");
}

#[test]
fn a_rust_twin_runs_without_its_file() {
    let mut tile = Tile::default();
    let launch = tile.bind(Total::<5>::binding().x([3.0; 6])).unwrap();
    tile.run(&launch).unwrap();
    assert_eq!(tile.read(launch.sum), [6.0]);
}

#[test]
#[ignore = "needs clang"]
fn a_declaration_gives_typed_bindings_and_a_sweep() {
    assert_eq!(Scale::<f32>::instance().kind(), VertexKind::MultiVertex);
    for mut tile in MODES.map(tile) {
        let launch = tile.bind(Scale::<f32>::binding().x([1.0, 2.0, 3.0]).factor(3.0)).unwrap();
        tile.run(&launch).unwrap();
        assert_eq!(tile.read(launch.y), [-3.0, -6.0, -9.0]);
    }
    sweep("declared::Scale").unwrap();
}

#[test]
#[ignore = "needs clang"]
fn a_disagreement_is_refused_field_by_field() {
    let refusal = refusal("declared::Unlike");
    let differences = [
        "`d` is only in the declaration",
        "`c` is only in the class",
        "`a`: its element type is float in the declaration, and half in the class",
        "`b`: its role is Output in the declaration, and InOut in the class",
        "`b`: its layout is SPAN in the declaration, and ONE_PTR in the class",
        "`b`: its alignment is 4 in the declaration, and 8 in the class",
    ];
    assert!(refusal.contains(&differences.join("\n  ")), "{refusal}");
}

#[test]
#[ignore = "needs clang"]
fn loading_a_file_refuses_only_the_class_that_disagrees() {
    let folder = tempfile::tempdir().unwrap();
    let class = |name| format!("struct {name} : poplar::Vertex {{ int extra; void compute() {{}} }};\n");
    let text = "#include <poplar/Vertex.hpp>\n".to_owned() + &class("Clashing") + &class("Free");
    fs::write(folder.path().join("two.cpp"), text).unwrap();
    cpp::load(&Sources::default().file(folder.path().join("two.cpp"))).unwrap();
    assert!(refusal("Clashing").contains("`extra` is only in the class"));
    assert!(matches!(sweep("Clashing"), Err(SweepError::Body { .. })));
    Tile::default().bind(Binding::named("Free").unwrap().set("extra", 1)).unwrap();
}

#[test]
#[ignore = "needs clang"]
fn a_missing_class_is_named_beside_those_that_exist() {
    let refusal = refusal("declared::Absent");
    assert!(refusal.contains("has no vertex `declared::Absent`; it has:\n  declared::Scale<float>"), "{refusal}");
}

#[test]
#[ignore = "needs clang"]
fn twins_are_compared_within_their_tolerance() {
    let smallest_difference = |name| match sweep(name) {
        Err(SweepError::Failed(failure)) if matches!(failure.cause, Cause::Mismatch { .. }) => failure.to_string(),
        other => panic!("{other:?}"),
    };
    sweep("declared::Total<1000>").unwrap();
    let dropped = smallest_difference("declared::Total<5>");
    assert!(dropped.contains("x: length 5"), "{dropped}");
    let reordered = smallest_difference("declared::Total<2000>");
    assert!(reordered.contains("x: length 3"), "{reordered}");
}

#[test]
#[ignore = "needs clang"]
fn a_graph_runs_it_on_many_threads() {
    const TILES: usize = 200;
    for mode in MODES {
        let mut graph = Graph::new(Target::Ipu2);
        let (x, y) = (graph.variable::<f32>("x", [TILES, 50]), graph.variable::<f32>("y", [TILES, 50]));
        let set = graph.compute_set("scale");
        for tile in 0..TILES {
            graph.map(&x.index(tile), (tile + 1) % TILES);
            graph.map(&y.index(tile), tile);
            graph.add_vertex(set, tile, Scale::<f32>::binding().x(x.index(tile)).y(y.index(tile)).factor(2.0));
        }
        let mut engine = graph.compile(set, mode).unwrap();
        let values: Vec<_> = (0..TILES * 50).map(|value| value as f32).collect();
        engine.write(&x, &values).unwrap();
        assert_eq!(engine.run().unwrap().warnings, []);
        assert_eq!(engine.read(&y).unwrap(), values.iter().map(|value| -2.0 * value).collect::<Vec<_>>());
    }
}

/// Loading holds each class against the library's declaration of the same name.
#[test]
#[ignore = "needs clang"]
fn the_whole_library_comes_back_from_its_export() {
    let folder = tempfile::tempdir().unwrap();
    let library: Vec<_> = registry::all()
        .unwrap()
        .into_iter()
        .filter(|it| it.descriptor().location.file.starts_with("codelets/"))
        .collect();
    fs::write(folder.path().join("library.cpp"), export::cpp(&library, Target::Ipu2).unwrap()).unwrap();
    let loaded = cpp::load(&Sources::default().file(folder.path().join("library.cpp"))).unwrap();

    let summary = |instances: &[&'static Instance]| -> BTreeMap<_, _> {
        instances.iter().map(|it| (it.name(), (it.kind(), it.returns_bool()))).collect()
    };
    assert!(library.len() > 100 && loaded.skipped.is_empty());
    assert_eq!(summary(&loaded.instances), summary(&library));
    for instance in loaded.instances {
        assert!(instance.twin().is_some(), "{}", Tile::default().bind(Binding::new(instance)).unwrap_err());
    }
}

/// What `import` prints compiles, and agrees with the classes that it came from.
mod imported {
    include!("imported/layouts.rs");

    #[test]
    #[ignore = "needs clang"]
    fn declarations_are_as_imported_and_agree() {
        let sources = vertex_runtime::cpp::Sources::default().file("tests/cpp/codelets/layouts.cpp");
        let imported = vertex_runtime::cpp::import(&sources, None).unwrap();
        assert_eq!(imported.declarations, include_str!("imported/layouts.rs"));
        assert_eq!(vertex_runtime::cpp::load(&sources).unwrap().instances.len(), 14);
    }
}
