//! Whole graphs: exchange, compilation, and the example programs against plain loops.

#[path = "../examples/lattice_boltzmann"]
#[expect(dead_code, reason = "the example also reads the results")]
mod lattice_boltzmann {
    pub mod plain;
    pub mod program;
    mod vertices;
}
#[path = "../examples/matrix_vector/program.rs"]
mod matrix_vector;

use std::{hint::black_box, time::Duration};

use codelets::ops;
use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use lattice_boltzmann::{plain::PlainLattice, program::Lattice};
use matrix_vector::Product;
use rayon::{ThreadPool, ThreadPoolBuilder};
use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    numbers::HostElement,
    prelude::{Float, Half, Mode},
};

const MODES: [Mode; 2] = [Mode::Fast, Mode::Checked];

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Copies between two matrices that have a row on each tile, on one thread, against a memcpy of their bytes.
fn exchange(criterion: &mut Criterion) {
    const SIDE: usize = 1024;
    type Rearrange = fn(&Tensor<f32>) -> Tensor<f32>;
    let patterns: [(&str, Rearrange); 3] = [
        ("within tiles", Tensor::clone),
        ("to the next tile", |from| Tensor::concat([&from.slice(1..SIDE), &from.slice(0..1)], 0)),
        ("transposed", Tensor::transpose),
    ];
    let (mut group, pool, values) = (criterion.benchmark_group("exchange"), pool(1), vec![1.0_f32; SIDE * SIDE]);
    group.throughput(Throughput::Bytes(size_of_val(&values[..]) as u64));
    let mut copy = values.clone();
    group.bench_function("memcpy", |bencher| bencher.iter(|| black_box(&mut copy).copy_from_slice(&values)));
    for (name, rearrange) in patterns {
        for mode in MODES {
            group.bench_function(BenchmarkId::new(name, mode), |bencher| {
                let mut graph = Graph::default();
                let [from, to] = ["from", "to"].map(|name| graph.variable::<f32>(name, [SIDE, SIDE]));
                [&from, &to].into_iter().for_each(|matrix| graph.map_linearly(matrix, SIDE));
                let mut engine = graph.compile(Program::copy(&rearrange(&from), &to), mode).unwrap();
                engine.write(&from, &values).unwrap();
                bencher.iter(|| pool.install(|| engine.run().unwrap()));
            });
        }
    }
}

/// Building and compiling a product of a matrix of 56 columns, which has eight vertices for each row.
fn compilation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("compilation");
    group.sampling_mode(SamplingMode::Flat);
    for vertices in [1_000, 10_000, 100_000, 1_000_000] {
        let compile = |()| {
            let mut graph = Graph::default();
            let (program, _) = Product::new(&mut graph, vertices / 8, 56);
            graph.compile(program, Mode::Fast).unwrap()
        };
        group.throughput(Throughput::Elements(vertices as u64));
        group.bench_function(BenchmarkId::from_parameter(vertices), |bencher| {
            bencher.iter_batched(|| (), compile, BatchSize::PerIteration);
        });
    }
}

/// All of the example at 10,000 by 1,000, and then its run alone.
fn matrix_times_vector(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("matrix_vector");
    group.sampling_mode(SamplingMode::Flat);
    for mode in MODES {
        let whole = || {
            let mut graph = Graph::default();
            let (program, product) = Product::new(&mut graph, 10_000, 1_000);
            let mut engine = graph.compile(program, mode).unwrap();
            product.load(&mut engine).unwrap();
            engine.run().unwrap();
            assert_eq!(product.first_wrong_row(&engine), Ok(None));
            engine
        };
        group.bench_function(BenchmarkId::new("build, compile and run", mode), |bencher| bencher.iter(whole));
        group.bench_function(BenchmarkId::new("run", mode), |bencher| {
            let mut engine = whole();
            bencher.iter(|| engine.run().unwrap());
        });
    }
}

/// Two time steps, against a plain loop over one array.
fn lattice(criterion: &mut Criterion) {
    const STEPS: u64 = 2;
    for size in [128, 1024] {
        let mut group = criterion.benchmark_group(format!("lattice_boltzmann/{size}"));
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(STEPS * (size * size) as u64));
        let mut plain = PlainLattice::new(black_box(size));
        group.bench_function("plain loop", |bencher| bencher.iter(|| (0..STEPS).map(|_| plain.step()).sum::<f32>()));
        for (mode, threads) in [(Mode::Fast, 1), (Mode::Fast, 2), (Mode::Checked, 1)] {
            let (mut graph, pool) = (Graph::default(), pool(threads));
            let (program, lattice) = Lattice::new(&mut graph, size, STEPS);
            let mut engine = graph.compile(program, mode).unwrap();
            lattice.start(&mut engine).unwrap();
            group.bench_function(BenchmarkId::new(format!("{mode}/threads"), threads), |bencher| {
                bencher.iter(|| pool.install(|| engine.run().unwrap()));
            });
        }
    }
}

/// The product of two square matrices over the whole chip, without its building and compiling.
fn matrix_product<T: Float + HostElement<Element = T>>(criterion: &mut Criterion) {
    const SIDE: usize = 1024;
    let mut group = criterion.benchmark_group(format!("matmul/{}", T::TYPE));
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(SIDE.pow(3) as u64));
    for mode in MODES {
        group.bench_function(mode.to_string(), |bencher| {
            let (mut graph, mut steps) = (Graph::default(), Vec::new());
            let matrix = graph.constant("matrix", [SIDE, SIDE], &[T::from_f32(0.25)].repeat(SIDE * SIDE));
            let _ = ops::matmul(&mut graph, &mut steps, &matrix, &matrix.transpose()).unwrap();
            let mut engine = graph.compile(Program::sequence(steps), mode).unwrap();
            bencher.iter(|| engine.run().unwrap());
        });
    }
}

fn brief() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
}

criterion_group! {
    name = benches;
    config = brief();
    targets = exchange, compilation, matrix_times_vector, lattice, matrix_product::<Half>, matrix_product::<f32>
}
criterion_main!(benches);
