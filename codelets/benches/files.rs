//! Reading and writing files, and starting the `vertex` binary.

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use codelets as _;
use criterion::{Criterion, criterion_group, criterion_main};
use tempfile::TempDir;
use vertex_runtime::{
    files::{Inputs, Outputs},
    numbers::Precision,
    prelude::*,
    registry,
};

const NAME: &str = "ScalarMultiply2DInplace<half,float>";

fn outputs(rows: usize, len: usize) -> Outputs {
    let data = vec![vec![Half::from_f32(1.5); len]; rows];
    let binding = Binding::named(NAME).unwrap().set("in1Out", data).set("in2", [2.0]).set("tolerance", 0.0);
    let mut tile = Tile::default();
    let launch = tile.bind(binding).unwrap();
    Outputs::of(&tile, &launch)
}

/// Half a megabyte, which nearly fills a tile, in a few long rows and in many short ones.
fn files(criterion: &mut Criterion) {
    let (folder, instance) = (TempDir::new().unwrap(), registry::find(NAME).unwrap());
    for (rows, len) in [(4, 65536), (4096, 64)] {
        let outputs = outputs(rows, len);
        for format in ["npz", "safetensors"] {
            let path = folder.path().join("data").with_extension(format);
            outputs.write(&path).unwrap();
            criterion.bench_function(&format!("write/{format}/{rows}x{len}"), |bencher| {
                bencher.iter(|| outputs.write(&path).unwrap());
            });
            criterion.bench_function(&format!("read/{format}/{rows}x{len}"), |bencher| {
                bencher.iter(|| Inputs::new(instance).read(&path).unwrap().binding(Precision::Exact));
            });
        }
    }
}

fn start_up(criterion: &mut Criterion) {
    let run = format!("run {NAME} --set in1Out=[[1,2]] --set in2=2 --set tolerance=0");
    for (name, line) in [("version", "--version"), ("list", "list"), ("run", &run)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vertex"));
        command.args(line.split(' ')).stdout(Stdio::null());
        criterion.bench_function(&format!("start-up/{name}"), |bencher| {
            bencher.iter(|| assert!(command.status().unwrap().success()));
        });
    }
}

/// One short launch in the loop of `--repeat`, against a bare loop. The binary's start is shared among the launches.
fn repeat(criterion: &mut Criterion) {
    let (name, fields) = ("ScalarMultiply1D<half,float>", ["in1=[1,2,3,4]", "in2=2", "tolerance=0"]);
    let inputs = fields.into_iter().try_fold(Inputs::new(registry::find(name).unwrap()), Inputs::set).unwrap();
    let mut tile = Tile::default().with(Mode::Fast);
    let launch = tile.bind(inputs.binding(Precision::Exact)).unwrap();
    criterion.bench_function("repeat/bare loop", |bencher| bencher.iter(|| assert!(tile.run(&launch).is_ok())));
    criterion.bench_function("repeat/command", |bencher| {
        bencher.iter_custom(|launches| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_vertex"));
            command.args(["run", name, "--mode=fast", &format!("--repeat={launches}")]).stdout(Stdio::null());
            let start = Instant::now();
            assert!(command.args(fields.map(|field| format!("--set={field}"))).status().unwrap().success());
            start.elapsed()
        });
    });
}

criterion_group!(benches, files, start_up, repeat);
criterion_main!(benches);
