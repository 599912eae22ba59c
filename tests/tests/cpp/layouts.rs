//! Every layout and kind of field is discovered, and runs.

use vertex_runtime::{
    cpp,
    descriptor::{Form, Role, VertexKind},
    prelude::*,
    target::Target,
};

use crate::{MODES, sources, tile};

fn binding(class: &str) -> Binding {
    crate::binding(&["layouts.cpp"], &format!("layouts::{class}"))
}

fn tiles(target: Target) -> [Tile; 2] {
    MODES.map(|mode| Tile::new(target).with(Settings { mode, ..Settings::default() }))
}

#[test]
#[ignore = "needs clang"]
fn vectors_of_each_layout() {
    let layouts = [
        ("SPAN", 2),
        ("SHORT_SPAN", 2),
        ("ONE_PTR", 2),
        ("SCALED_PTR32", 4),
        ("SCALED_PTR64", 8),
        ("SCALED_PTR128", 16),
        ("COMPACT_PTR", 2),
    ];
    for (layout, align) in layouts {
        let binding = binding(&format!("Flat<poplar::VectorLayout::{layout}>"));
        let [input, output, _] = binding.instance().descriptor().fields else { panic!("{layout}") };
        assert_eq!((input.outer.layout.name(), input.outer.align, output.outer.align), (layout, align, 16));
        for mut tile in tiles(Target::Ipu1) {
            let launch =
                tile.bind(binding.clone().set("in", [1_i16, -2, 3]).set("out", Unwritten(3)).set("count", 3)).unwrap();
            tile.run(&launch).unwrap();
            assert_eq!(tile.read(launch.buffer::<i16>("out").unwrap()), [2, -4, 6]);
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn rows_of_each_layout() {
    let lists = [("DELTAN", Target::Ipu1), ("DELTANELEMENTS", Target::Ipu2), ("COMPACT_DELTAN", Target::Ipu21)];
    let lists = lists.map(|(layout, target)| (format!("List<poplar::VectorListLayout::{layout}>"), layout, target));
    for (class, layout, target) in lists.into_iter().chain([("Nested".to_owned(), "SPAN", Target::Ipu2)]) {
        let field = binding(&class).instance().descriptor().fields[0];
        assert_eq!((field.form, field.outer.layout.name()), (Form::Rows, layout));
        assert_eq!(field.data().interleaved, class == "Nested");
        for mut tile in tiles(target) {
            let launch = tile.bind(binding(&class).set("rows", vec![vec![1_i16, 2, 3], vec![], vec![4]])).unwrap();
            tile.run(&launch).unwrap();
            let rows: Vec<_> = launch.rows::<i16>("rows").unwrap().into_iter().map(|row| tile.read(row)).collect();
            assert_eq!(rows, [vec![2, 4, 6], vec![], vec![8]]);
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn scalars_and_state_that_lasts() {
    let instance = binding("Rest").instance();
    let fields: Vec<_> = instance.descriptor().fields.iter().map(|field| (field.role, field.form)).collect();
    let constant = (Role::Constant, Form::Value);
    let edges = [(Role::Input, Form::Scalar), (Role::Input, Form::ScalarRows), (Role::Output, Form::Scalar)];
    let state =
        [(Role::State, Form::Vector), (Role::Constant, Form::Array(2)), constant, constant, (Role::State, Form::Value)];
    assert_eq!((instance.kind(), fields), (VertexKind::SupervisorVertex, [&edges[..], &state].concat()));

    for mut tile in MODES.map(tile) {
        let edges = binding("Rest").set("scalar", [1.0]).set("scalars", [[2.0], [3.0]]).set("history", [0.0; 3]);
        let state = edges.set("weights", [0.5, 2.0]).set("sign", -1).set("enabled", true).set("launches", 0);
        let launch = tile.bind(state).unwrap();
        for _ in 0..2 {
            tile.run(&launch).unwrap();
        }
        assert_eq!(tile.read(launch.buffer::<f32>("history").unwrap()), [-8.0, -8.0, 0.0]);
        assert_eq!(tile.read(launch.buffer::<u64>("launches").unwrap()), [2]);
    }
}

#[test]
#[ignore = "needs clang"]
fn constraints_belong_to_their_own_specialisation() {
    let described = |class| {
        let descriptor = binding(class).instance().descriptor();
        (descriptor.constraints().map(|it| descriptor.constraint_text(it)).collect::<Vec<_>>(), descriptor.assembly)
    };
    assert_eq!(described("Constrained<false>"), (vec![], false));
    assert_eq!(
        described("Constrained<true>"),
        (vec!["elem(a) != elem(b)".into(), "region(a) != region(c)".into()], true)
    );
}

#[test]
#[ignore = "needs clang"]
fn a_class_that_a_tile_cannot_have_is_left_out_with_the_reason() {
    let [skipped] = cpp::load(&sources(&["layouts.cpp"])).unwrap().skipped else { panic!("one is left out") };
    assert_eq!((&*skipped.name, &*skipped.why), ("layouts::OfStructs", "`points` does not have the type of a field"));
}
