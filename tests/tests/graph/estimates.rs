//! The cycles of the reference vertices, and how a tile's and a run's are made of them.

use codelets::{layer_norm::SCRATCH, normalise_image::pack_pixels};
use vertex_runtime::{
    graph::{AnyTensor, Graph, Program},
    prelude::*,
    tile::Argument,
};

use crate::fixtures::*;

type Vertex = Binding<AnyTensor>;

fn named(name: &str) -> Vertex {
    Binding::named(name).unwrap()
}

fn rows(lens: &[usize]) -> Argument<AnyTensor> {
    Argument::Rows(lens.iter().map(|&len| Argument::Unwritten(len)).collect())
}

fn sized(vertex: Vertex, lens: &[(&str, usize)]) -> Vertex {
    lens.iter().fold(vertex, |vertex, &(field, len)| vertex.set(field, Unwritten(len)))
}

/// The cycles of a tile that runs `vertices`.
fn cycles(vertices: impl IntoIterator<Item = Vertex>) -> u64 {
    let mut graph = Graph::default();
    let set = graph.compute_set("estimated");
    vertices.into_iter().for_each(|vertex| graph.add_vertex(set, 0, vertex));
    graph.compile(set, Mode::Fast).unwrap().record().steps[0].compute_cycles().unwrap()
}

#[test]
fn reduce_add_has_its_worked_values() {
    let counted = |name: String, len: usize, depth: usize| {
        named(&name).set("numElems", len).set("numPartials", depth).set("out", Unwritten(len))
    };
    for (types, len, depth, expected) in
        [("float,float", 48, 3, 384), ("half,half", 500, 3, 1314), ("float,half", 7, 2, 282)]
    {
        let vertex = counted(format!("ReduceAdd<{types},false,false>"), len, depth);
        assert_eq!(cycles([vertex.set("partials", rows(&vec![len; depth]))]), expected);
    }
    for (arguments, len, depth, expected) in [
        ("float,float,true,false", 96, 3, 489),
        ("float,float,true,true", 96, 3, 417),
        ("half,half,true,true", 104, 2, 351),
    ] {
        let vertex = counted(format!("ReduceAdd<{arguments}>"), len, depth);
        assert_eq!(cycles([sized(vertex, &[("partials", len * depth), ("initialPartial", len)])]), expected);
    }
}

#[test]
fn scalar_multiply_has_its_worked_values() {
    let form = |form| named(&format!("ScalarMultiply{form}<half,float>")).set("in2", [1.0]).set("tolerance", 0.0);
    for (len, expected) in [(1, 396), (51, 498), (1000, 1590)] {
        assert_eq!(cycles([sized(form("1D"), &[("in1", len), ("out", len)])]), expected);
        assert_eq!(cycles([sized(form("1DInplace"), &[("in1Out", len)])]), expected);
    }
    for (lens, expected) in [(&[7, 7, 7, 7][..], 213), (&[25, 12, 21], 196)] {
        assert_eq!(cycles([form("2D").set("in1", rows(lens)).set("out", rows(lens))]), 6 * expected);
    }
    assert_eq!(cycles([form("2DInplace").set("in1Out", rows(&[48]))]), 6 * 117);
}

#[test]
fn normalise_image_and_inverse_std_deviation_have_their_worked_values() {
    for (types, pixels, expected) in [("u8,half", 9, 270), ("half,half", 16, 510), ("float,float", 1000, 17346)] {
        let vertex =
            named(&format!("NormaliseImage<{types}>")).set("inScale", 1.0).set("packedNPixels", pack_pixels(pixels));
        assert_eq!(
            cycles([sized(vertex, &[("in", 3 * pixels), ("out", 4 * pixels), ("scales", 3), ("offsets", 3)])]),
            expected
        );
    }
    for (lens, expected) in [(&[1][..], 15), (&[8], 30), (&[25, 12, 21], 168)] {
        let vertex = named("InverseStdDeviation<float,float,float,true>").set("scaleVar", 1.0).set("eps", 0.0);
        let vertex =
            ["mean", "power", "iStdDev"].into_iter().fold(vertex, |vertex, field| vertex.set(field, rows(lens)));
        assert_eq!(cycles([vertex]), 6 * expected);
    }
}

#[test]
fn layer_norm_has_its_worked_values() {
    for (rows, width, moments, apply) in [(1, 144, 1446, 1662), (1, 576, 2094, 2958), (3, 1152, 8622, 12510)] {
        let of = |name| named(name).set("rows", rows).set("width", width).set("source", Unwritten(rows * width));
        assert_eq!(
            cycles([sized(of("LayerNormMomentsSupervisor"), &[("destination", 2 * rows), ("scratch", SCRATCH)])]),
            moments
        );
        let edges = [("scale", width), ("bias", width), ("moments", 2 * rows), ("destination", rows * width)];
        assert_eq!(cycles([sized(of("LayerNormApply").set("parts", 1), &edges)]), apply);
    }
}

#[test]
fn plain_vertices_are_dealt_to_six_workers() {
    let of =
        |lens: &[usize]| cycles(lens.iter().map(|&len| sized(named("AddOne<float>"), &[("from", len), ("to", len)])));
    assert_eq!([of(&[1]), of(&[1; 6]), of(&[1; 7]), of(&[2, 1, 1, 1, 1, 1, 1])], [60, 60, 120, 120]);
}

#[test]
fn a_run_is_unknown_if_a_vertex_without_an_estimate_ran() {
    for (paints, expected) in [(0, Some(3 * (6 * 40 + 4))), (1, None)] {
        let mut graph = Graph::default();
        let (from, to) = (on_tile(&mut graph, "from", 4, 1), on_tile(&mut graph, "to", 4, 0));
        let (add, paint) = (add_one(&mut graph, 0, &from, &to), graph.compute_set("paint"));
        graph.add_vertex(paint, 0, Paint::binding().blob([0_u8]).start(0).end(0).peek(0).colour(0));
        let program = Program::sequence([Program::repeat(3, add), Program::repeat(paints, paint)]);
        let mut engine = graph.compile(program, Mode::Fast).unwrap();
        assert_eq!(engine.run().unwrap().cycles, expected);
        assert_eq!(engine.record().steps[1].unestimated, ["Paint"]);
    }
}
