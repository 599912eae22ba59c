//! The cycle estimates, against values worked from PopLibs' formulas.

use codelets::normalise_image::pack_pixels;
use vertex_runtime::prelude::*;

use crate::{named, samples};

#[track_caller]
fn assert_cycles(binding: Binding, expected: u64) {
    let name = binding.instance().name();
    assert_eq!(Tile::default().bind(binding).unwrap().cycles(), Some(expected), "{name}");
}

fn rows(lens: &[usize]) -> Vec<Vec<f64>> {
    lens.iter().map(|&len| samples(len, 0)).collect()
}

#[test]
fn reduce_add() {
    let sized = |name: &str, len: usize, depth: usize| {
        named(&format!("ReduceAdd<{name}>")).set("numElems", len).set("numPartials", depth)
    };
    for (types, len, depth, cycles) in
        [("float,float", 48, 3, 384), ("half,half", 500, 3, 1314), ("float,half", 7, 2, 282)]
    {
        assert_cycles(
            sized(&format!("{types},false,false"), len, depth).set("partials", rows(&vec![len; depth])),
            cycles,
        );
    }
    for (name, len, depth, cycles) in [
        ("float,float,true,false", 96, 3, 489),
        ("float,float,true,true", 96, 3, 417),
        ("half,half,true,true", 104, 2, 351),
    ] {
        assert_cycles(
            sized(name, len, depth).set("partials", samples(len * depth, 0)).set("initialPartial", samples(len, 0)),
            cycles,
        );
    }
}

#[test]
fn scalar_multiply() {
    let form = |form: &str| named(&format!("ScalarMultiply{form}<half,float>")).set("in2", [2.0]).set("tolerance", 0.0);
    for (len, cycles) in [(1, 396), (51, 498), (1000, 1590)] {
        assert_cycles(form("1D").set("in1", samples(len, 0)), cycles);
        assert_cycles(form("1DInplace").set("in1Out", samples(len, 0)), cycles);
    }
    assert_cycles(form("2D").set("in1", rows(&[7, 7, 7, 7])), 213);
    assert_cycles(form("2D").set("in1", rows(&[25, 12, 21])), 196);
    assert_cycles(form("2DInplace").set("in1Out", rows(&[48])), 117);
}

#[test]
fn normalise_image() {
    for (types, pixels, packed, cycles) in
        [("u8,half", 9, 11, 270), ("half,half", 16, 20, 510), ("float,float", 1000, 1332, 17346)]
    {
        assert_eq!(pack_pixels(pixels), packed);
        let binding =
            named(&format!("NormaliseImage<{types}>")).set("in", vec![1.0; 3 * pixels]).set("packedNPixels", packed);
        assert_cycles(binding.set("scales", [1.0; 3]).set("offsets", [0.0; 3]).set("inScale", 1.0), cycles);
    }
}

#[test]
fn inverse_std_deviation() {
    for (lens, cycles) in [(&[1][..], 15), (&[8], 30), (&[25, 12, 21], 168)] {
        let binding =
            named("InverseStdDeviation<half,half,half,true>").set("mean", rows(lens)).set("power", rows(lens));
        assert_cycles(binding.set("scaleVar", 1.0).set("eps", 0.0), cycles);
    }
}

#[test]
fn layer_norm() {
    for (rows, width, moments, apply) in [(1, 144, 1446, 1662), (1, 576, 2094, 2958), (3, 1152, 8622, 12510)] {
        let sized = |name| named(name).set("source", samples(rows * width, 0)).set("width", width);
        assert_cycles(sized("LayerNormMomentsSupervisor").set("rows", rows), moments);
        let columns = sized("LayerNormApply").set("scale", samples(width, 0)).set("bias", samples(width, 0));
        assert_cycles(columns.set("moments", samples(2 * rows, 0)).set("rows", rows).set("parts", 1), apply);
        if rows == 1 {
            assert_cycles(sized("LayerNormMoments").set("stage", 0), moments);
        }
    }
}

#[test]
fn a_vertex_without_an_estimate_has_none() {
    assert_eq!(Tile::default().bind(named("Fill<int>").set("in", 1).set("out", Unwritten(4))).unwrap().cycles(), None);
}
