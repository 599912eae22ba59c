//! Legal C++ gives the tile's answers, with no finding.

use vertex_runtime::{
    numbers::{FloatEnvironment, Overflow},
    prelude::*,
};

use crate::{MODES, tile};

fn binding(class: &str) -> Binding {
    crate::binding(&["language.cpp", "other_file.cpp"], &format!("language::{class}"))
}

#[test]
#[ignore = "needs clang"]
fn each_class_gives_its_answer_launch_after_launch() {
    let cases = [
        ("Algorithms", [10.0, 6.0, 3.0, 1.0]),
        ("Calls", [9.0, -2.0, 104.0, 10.0]),
        ("Globals", [-3.0, 5.0, 110.0, 1.0]),
        ("Pointers", [4.0, 2.0, 4.0, 4.0]),
        ("Halves", [2048.0, 2052.0, 1365.0 / 4096.0, 2049.0]),
        ("Builtins", [3.0, 4.0, 0.5, 8.0]),
        ("Control", [-6.0, 31.0, 3.0, 1.0]),
    ];
    for (class, expected) in cases {
        for mut tile in MODES.map(tile) {
            let launch = tile.bind(binding(class).set("x", [1.0, 2.0, 3.0, 4.0]).set("y", Unwritten(4))).unwrap();
            for _ in 0..2 {
                assert_eq!(tile.run(&launch).unwrap().warnings, [], "{class}");
                assert_eq!(tile.read(launch.buffer::<f32>("y").unwrap()), expected, "{class}");
            }
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn a_worker_can_read_its_number() {
    for mut tile in MODES.map(tile) {
        let launch = tile.bind(binding("WorkerNumbers").set("y", Unwritten(6))).unwrap();
        tile.run(&launch).unwrap();
        assert_eq!(tile.read(launch.buffer::<u32>("y").unwrap()), [0, 1, 2, 3, 4, 5]);
    }
}

#[test]
#[ignore = "needs clang"]
fn halves_round_and_saturate_as_ours_do() {
    let mut x = vec![65519.0, 65520.0, -1e9, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -0.0];
    x.extend((0..2000).map(|step| f32::from_bits(0x3200_0000 + step * 0x0002_E000)));
    let expected: Vec<_> = x.iter().map(|&value| Half::from_f32(value).to_bits()).collect();
    for mut tile in MODES.map(tile) {
        let launch = tile.bind(binding("Saturate").set("x", x.clone()).set("y", Unwritten(x.len()))).unwrap();
        tile.run(&launch).unwrap();
        let results = tile.read(launch.buffer::<Half>("y").unwrap());
        assert_eq!(results.iter().map(|half| half.to_bits()).collect::<Vec<_>>(), expected);
    }
}

#[test]
#[ignore = "needs clang"]
fn the_environment_is_followed_and_can_be_changed() {
    for mode in MODES {
        let environment = FloatEnvironment { overflow: Overflow::Nan, ..FloatEnvironment::default() };
        let mut tile = Tile::default().with(Settings { mode, environment, ..Settings::default() });
        let launch = tile.bind(binding("Narrow").set("x", [1e6]).set("y", Unwritten(2))).unwrap();
        tile.run(&launch).unwrap();
        let results = tile.read(launch.buffer::<Half>("y").unwrap());
        assert!(results[0].is_nan() && results[1] == Half::MAX, "{results:?}");
    }
}
