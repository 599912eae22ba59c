//! Gathers and scatters, whose indices are data.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

#[vertex(name = "plain::Gather")]
struct Gather {
    table: Input<[f32]>,
    indices: Input<[u16]>,
    #[edge(layout = OnePtr, len = indices.len())]
    out: Output<[f32]>,
}

#[vertex]
impl Gather {
    fn compute(&self, worker: usize) {
        for i in (worker..self.indices.len()).step_by(WORKERS) {
            self.out[i] = self.table[self.indices[i] as usize];
        }
    }
}

/// `places` is a permutation.
#[vertex(name = "plain::Scatter")]
struct Scatter {
    x: Input<[f32]>,
    #[edge(layout = OnePtr, len = x.len())]
    places: Input<[u32]>,
    #[edge(layout = OnePtr, len = x.len())]
    out: Output<[f32]>,
}

#[vertex]
impl Scatter {
    fn compute(&self, worker: usize) {
        for i in (worker..self.x.len()).step_by(WORKERS) {
            self.out[self.places[i] as usize] = self.x[i];
        }
    }
}

/// Each worker counts every sixth key, in bins of its own.
#[vertex(name = "plain::Histogram")]
struct Histogram {
    keys: Input<[u32]>,
    #[edge(layout = OnePtr, len = WORKERS * bins)]
    counts: Output<[u32]>,
    bins: usize,
}

#[vertex]
impl Histogram {
    fn compute(&self, worker: usize) {
        let counts = self.counts.skip(worker * self.bins);
        for bin in 0..self.bins {
            counts[bin] = 0;
        }
        for i in (worker..self.keys.len()).step_by(WORKERS) {
            counts[self.keys[i] as usize] += 1;
        }
    }
}

/// A matrix in compressed sparse rows, times a vector.
#[vertex(name = "plain::SparseProduct")]
struct SparseProduct {
    #[edge(layout = OnePtr, len = y.len() + 1)]
    starts: Input<[u32]>,
    columns: Input<[u16]>,
    #[edge(layout = OnePtr, len = columns.len())]
    entries: Input<[f32]>,
    x: Input<[f32]>,
    y: Output<[f32]>,
}

#[vertex]
impl SparseProduct {
    fn compute(&self, worker: usize) {
        for row in (worker..self.y.len()).step_by(WORKERS) {
            let mut sum = 0.0;
            for k in self.starts[row] as usize..self.starts[row + 1] as usize {
                sum += self.entries[k] * self.x[self.columns[k] as usize];
            }
            self.y[row] = sum;
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    let matrix = SparseProduct::binding()
        .starts(data.sorted(501, 0..5000))
        .columns(data.integers::<u16>(5000, 0..800))
        .entries(data.floats::<f32>(5000));
    vec![
        Gather::binding().table(data.floats::<f32>(2000)).indices(data.integers::<u16>(6000, 0..2000)).into_binding(),
        Scatter::binding().x(data.floats::<f32>(5000)).places(data.permutation(5000)).into_binding(),
        Histogram::binding().keys(data.integers::<u32>(6000, 0..64)).bins(64).into_binding(),
        matrix.x(data.floats::<f32>(800)).y(Unwritten(500)).into_binding(),
    ]
}
