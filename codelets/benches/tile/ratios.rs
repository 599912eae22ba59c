//! Runs benchmarks in groups, and keeps the best time of each to compare with its group's first.

use std::{hint::black_box, time::Instant};

use criterion::Criterion;
use vertex_runtime::prelude::*;

pub struct Suite {
    criterion: Criterion,
    /// The group, the benchmark and its nanoseconds.
    results: Vec<(String, String, f64)>,
}

impl Suite {
    pub fn new(criterion: Criterion) -> Self {
        Self { criterion, results: Vec::new() }
    }

    pub fn time<R>(&mut self, group: &str, name: &str, mut work: impl FnMut() -> R) {
        let mut best = f64::INFINITY;
        self.criterion.bench_function(&format!("{group}/{name}"), |bencher| {
            bencher.iter_custom(|repeats| {
                let start = Instant::now();
                (0..repeats).for_each(|_| drop(black_box(work())));
                let elapsed = start.elapsed();
                best = best.min(elapsed.as_nanos() as f64 / repeats as f64);
                elapsed
            });
        });
        if best.is_finite() {
            self.results.push((group.to_owned(), name.to_owned(), best));
        }
    }

    pub fn time_launch(&mut self, group: &str, name: &str, binding: &Binding, settings: impl Into<Settings>) {
        let mut tile = Tile::default().with(settings.into());
        let launch = tile.bind(binding.clone()).expect("the benchmark's input is valid");
        self.time(group, name, || tile.run(&launch).expect("the benchmark's vertex is correct").cycles);
    }

    pub fn time_both_modes(&mut self, group: &str, binding: &Binding) {
        for mode in [Mode::Fast, Mode::Checked] {
            self.time_launch(group, &mode.to_string(), binding, mode);
        }
    }

    pub fn print(&self) {
        for group in self.results.chunk_by(|a, b| a.0 == b.0) {
            let (name, baseline, unit) = &group[0];
            let others =
                group[1..].iter().map(|(_, name, time)| format!(", {name} {time:.0} ns ({:.2}x)", time / unit));
            println!("{name}: {baseline} {unit:.0} ns{}", others.collect::<String>());
        }
    }
}
