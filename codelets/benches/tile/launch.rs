//! The fixed costs: launching, binding and looking up.

use std::{collections::HashMap, hint::black_box};

use codelets::binary_op::{BinaryOp, BinaryOp1D};
use vertex_runtime::{prelude::*, registry};

use crate::ratios::Suite;

type Add = BinaryOp1D<{ BinaryOp::Add as u32 }, f32>;
const NAME: &str = "popops::BinaryOp1D<popops::expr::BinaryOpType::ADD,float>";

pub fn measure(suite: &mut Suite) {
    let values = [1.0_f32; 16];
    let by_name = || {
        Binding::named(NAME)
            .expect("it is in the library")
            .set("in1", values)
            .set("in2", values)
            .set("out", Unwritten(16))
    };

    let add: fn(&[f32], &[f32], &mut [f32]) =
        |a, b, sums| sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum = a + b);
    let mut sums = [0.0; 16];
    suite.time("launch", "call through a pointer", || black_box(add)(&values, &values, &mut sums));
    suite.time_both_modes("launch", &by_name());

    let mut tile = Tile::default();
    suite.time("bind and unbind", "three vectors", || [values.to_vec(), values.to_vec(), values.to_vec()]);
    suite.time("bind and unbind", "by type", || {
        let launch = tile.bind(Add::binding().in1(values).in2(values).out(Unwritten(16)));
        launch.map(|launch| tile.unbind(launch))
    });
    suite.time("bind and unbind", "by name", || tile.bind(by_name()).map(|launch| tile.unbind(launch)));

    let map: HashMap<String, usize> = (0..5000).map(|at| (format!("{NAME}{at}"), at)).collect();
    suite.time("look up", "hash map", || map.get(black_box(NAME)));
    suite.time("look up", "Poplar's name", || registry::find(black_box(NAME)));
    suite.time("look up", "Rust's spelling", || registry::find(black_box("BinaryOp1D<Add, f32>")));
}
