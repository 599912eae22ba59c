//! What is refused before anything runs.

use vertex_runtime::{
    graph::{Graph, ProblemKind, Program, RunError, Tensor},
    prelude::*,
};

use crate::fixtures::*;

#[test]
fn every_problem_is_reported_at_once_and_by_name() {
    let mut graph = Graph::default();
    let (values, set) = (on_tile::<f32>(&mut graph, "values", 4, 0), graph.compute_set("work"));
    let (loose, ones) = (graph.variable::<f32>("loose", [4]), graph.constant("ones", [4], &[1.0_f32; 4]));
    graph.map(&loose.slice(0..3), 0);
    graph.map(&ones, 0);
    let _ = on_tile::<u8>(&mut graph, "huge", 700 << 10, 5);
    graph.add_vertex(set, 0, AddOne::<f32>::binding().from(&values));
    graph.add_vertex(set, 0, AddOne::<f32>::binding().from(&values).to(&ones));
    graph.add_vertex(set, 0, AddOne::<f32>::binding().from(&values).to(loose.index(1).broadcast([4])));
    let error = graph.compile(set, Mode::Checked).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot compile the graph:
  in compute set `work`, vertex 0 (AddOne<float>) on tile 0: `to`: given nothing; needs a tensor, or `Unwritten(len)` for scratch
  no tile has element 3 of `loose`
  in compute set `work`, `to` of vertex 1 (AddOne<float>) on tile 0 writes the constant `ones`
  in compute set `work`, `to` of vertex 2 (AddOne<float>) on tile 0 writes a broadcast view, which has element 1 of `loose` more than once (and 2 more like it)
  tile 5 needs 716800 bytes, 94208 more than the 622592 that its reserve of 16384 leaves; the largest items are `huge` 716800"
    );
    assert_eq!(error.record().tiles[5].variables, 700 << 10);
}

#[test]
fn a_tile_may_be_full_to_the_last_byte() {
    let fill = |last: usize| {
        let mut graph = Graph::default();
        let _ = [300, 1000, graph.room() - 1400, last].map(|len| on_tile::<u8>(&mut graph, "part", len, 0));
        graph
    };
    fill(100).compile(Program::default(), Mode::Checked).unwrap();
    assert_eq!(only_problem(fill(101), Program::default()).kind, ProblemKind::Memory);
}

#[test]
fn many_full_tiles_are_one_problem_about_the_fullest() {
    let mut graph = Graph::default();
    graph.set_reserve(0);
    let rows = graph.variable::<u8>("rows", [100, 640_000]);
    rows.rows().iter().enumerate().for_each(|(tile, row)| graph.map(row, tile));
    let _ = on_tile::<u8>(&mut graph, "extra", 8, 42);
    assert_eq!(
        only_problem(graph, Program::default()).to_string(),
        "tile 42 needs 640008 bytes, 1032 more than its 638976; the largest items are `rows` 640000, `extra` 8 \
         (and 99 more like it)"
    );
}

#[test]
fn temporaries_count_towards_a_full_tile() {
    let mut graph = Graph::default();
    let [from, to] = [1, 2].map(|tile| on_tile::<f32>(&mut graph, "far", 100_000, tile));
    let program = add_one(&mut graph, 0, &from, &to);
    let problem = only_problem(graph, program);
    assert!(
        problem.message.ends_with("the temporaries of `add one` 800000, the vertices of `add one` 16"),
        "{problem}"
    );
}

#[test]
fn an_edge_bigger_than_a_tile_is_refused_before_its_pieces_are_listed() {
    let mut graph = Graph::default();
    let (matrix, set) = (graph.variable::<u8>("matrix", [4096, 4096]), graph.compute_set("paint"));
    graph.map_linearly(&matrix, 1);
    for tile in 0..graph.target().tiles() {
        let vertex = Paint::binding().start(0_usize).end(0_usize).peek(0_usize).colour(0_u8);
        graph.add_vertex(set, tile, vertex.blob(matrix.transpose()));
    }
    let problem = only_problem(graph, set);
    assert_eq!(problem.kind, ProblemKind::Memory);
    assert_eq!(
        problem.to_string(),
        "in compute set `paint`, vertex 0 (Paint) on tile 0: `blob`: given 16777216 bytes; needs 16138240 fewer, \
         since a tile has 638976 (and 1471 more like it)"
    );
}

#[test]
fn one_mistake_on_every_tile_is_one_problem() {
    let mut graph = Graph::default();
    let (values, set) = (on_tile::<Half>(&mut graph, "values", 4, 0), graph.compute_set("work"));
    for tile in 0..1472 {
        graph.add_vertex(
            set,
            tile,
            Binding::named("AddOne<float>").unwrap().set("from", &values).set("to", Unwritten(4)),
        );
    }
    let problem = only_problem(graph, set);
    assert_eq!((problem.kind, problem.count), (ProblemKind::Binding, 1472));
    assert!(problem.message.ends_with("`from`: given half; needs float"), "{problem}");
}

#[test]
fn a_view_that_cannot_be_made_is_reported_with_its_line() {
    type View = fn(&Tensor<f32>) -> Tensor<f32>;
    let views: [(View, &str); 9] = [
        (|matrix| matrix.index(2), "index 2 is not within shape [2, 3]"),
        (|matrix| matrix.slice_axis(1, 2..4).transpose().flatten(), "2..4 is not within axis 1"),
        (|matrix| matrix.slice_axis(2, 0..1), "0..1 is not within axis 2"),
        (|matrix| matrix.reshape([5]), "cannot be reshaped to [5]"),
        (|matrix| matrix.permute([0, 0]), "is not an order of the axes"),
        (|matrix| matrix.broadcast([4, 3]), "cannot be broadcast to [4, 3]"),
        (|matrix| matrix.broadcast([usize::MAX, 2, 3]), "bytes that a tensor may have"),
        (|matrix| Tensor::concat([matrix, &matrix.transpose()], 0), "cannot be joined along axis 0"),
        (|_| Tensor::concat([], 0), "no tensors to concatenate"),
    ];
    for (view, words) in views {
        let mut graph = Graph::default();
        let matrix = on_tile::<f32>(&mut graph, "matrix", 6, 0).reshape([2, 3]);
        graph.map(&view(&matrix), 1);
        let program = add_one(&mut graph, 0, &view(&matrix), &matrix);
        let problem = only_problem(graph, Program::sequence([program, Program::copy(&view(&matrix), &matrix)]));
        assert_eq!((problem.kind, problem.count), (ProblemKind::View, 3));
        assert!(problem.message.contains(words) && problem.message.contains(file!()), "{problem}");
    }
}

#[test]
fn a_bad_program_is_refused() {
    type Build = fn(&mut Graph, &Tensor<f32>) -> Program;
    fn nested(depth: usize) -> Program {
        (1..depth).fold(Program::default(), |body, _| Program::repeat(1, body))
    }
    let cases: [(Build, ProblemKind); 8] = [
        (|_, values| Program::copy(&values.slice(0..1), values), ProblemKind::Program),
        (|_, values| Program::copy(values, &values.index(0).broadcast([4])), ProblemKind::Broadcast),
        (|_, values| Program::host_write(&values.broadcast([2, 4]), |_| {}), ProblemKind::Broadcast),
        (|_, values| Program::copy(values, &on_tile(&mut Graph::default(), "foreign", 4, 0)), ProblemKind::View),
        (|_, _| Graph::default().compute_set("foreign").into(), ProblemKind::Program),
        (|graph, _| Program::if_else(&on_tile(graph, "two", 2, 0), nested(1), nested(1)), ProblemKind::Program),
        (|graph, values| add_one(graph, 1472, values, values), ProblemKind::Tile),
        (|_, _| nested(100_000), ProblemKind::Program),
    ];
    for (build, kind) in cases {
        let mut graph = Graph::default();
        let values = on_tile(&mut graph, "values", 4, 1471);
        let program = build(&mut graph, &values);
        assert_eq!(only_problem(graph, program).kind, kind);
    }
    run_clean(&mut Graph::default().compile(nested(200), Mode::Checked).unwrap());
}

#[test]
fn a_constant_needs_as_many_values_as_its_shape() {
    let mut graph = Graph::default();
    let _ = graph.constant("short", [2, 2], &[1_u32, 2, 3]);
    assert!(
        only_problem(graph, Program::default()).message.starts_with("`short`: 3 values were given for shape [2, 2]")
    );
}

#[test]
fn the_host_cannot_write_a_constant_or_the_wrong_length() {
    let mut graph = Graph::default();
    let (values, ones) = (on_tile::<u32>(&mut graph, "values", 2, 0), graph.constant("ones", [2], &[1_u32; 2]));
    graph.map(&ones, 9);
    let mut engine = graph.compile(Program::default(), Mode::Fast).unwrap();
    assert_eq!(engine.write(&ones, &[2_u32; 2]), Err(RunError::Tensor("the host writes the constant `ones`".into())));
    assert!(matches!(engine.write(&values, &[2_u32; 3]), Err(RunError::Tensor(_))));
    assert!(matches!(engine.read(&values.index(2)), Err(RunError::Tensor(_))));
    assert_eq!(engine.read(&ones).unwrap(), [1, 1]);
}

#[test]
fn a_full_tile_gathers_variables_by_name_and_sums_the_rest() {
    let message = |name: fn(usize) -> String| {
        let mut graph = Graph::default();
        for at in 0..500 {
            let constant = graph.constant(name(at), [320], &[0.0_f32; 320]);
            graph.map(&constant, 0);
        }
        only_problem(graph, Program::default()).message
    };
    let alike = message(|at| if at == 0 { "bias" } else { "scale" }.to_owned());
    assert!(alike.ends_with("are `scale` 638720 (499 of that name), `bias` 1280"), "{alike}");
    let distinct = message(|at| format!("c{at:03}"));
    assert!(distinct.ends_with("`c004` 1280, and 633600 in 495 other items"), "{distinct}");
}

#[test]
fn another_graphs_handles_are_refused_though_their_positions_exist_here() {
    let twin = || {
        let mut graph = Graph::default();
        let (values, set) = (on_tile::<f32>(&mut graph, "values", 4, 0), graph.compute_set("work"));
        (graph, values, set)
    };
    let (_, foreign, foreign_set) = twin();
    let (graph, values, _) = twin();
    let mut engine = graph.compile(Program::default(), Mode::Fast).unwrap();
    engine.write(&values, &[1.0; 4]).unwrap();
    for tensor in [foreign.clone(), foreign.slice(0..0), Tensor::concat([&values, &foreign], 0)] {
        assert!(engine.write(&tensor, &vec![2.0; tensor.len()]).unwrap_err().to_string().contains("another graph"));
        assert!(engine.read(&tensor).unwrap_err().to_string().contains("another graph"));
    }
    assert_eq!(engine.read(&values).unwrap(), [1.0; 4]);
    for misuse in 0..5 {
        let (mut graph, values, set) = twin();
        match misuse {
            0 => graph.map(&foreign, 1),
            1 => graph.share(set, &foreign),
            2 => graph.share(foreign_set, &values),
            3 => graph.add_vertex(set, 0, AddOne::<f32>::binding().from(&foreign).to(&values)),
            _ => graph.add_vertex(foreign_set, 0, AddOne::<f32>::binding().from(&values).to(&values)),
        }
        assert!(only_problem(graph, set).message.contains("another graph"));
    }
}
