//! Codelets with the mistakes that people make. Most are right for some inputs, which is how a mistake survives.

use vertex_runtime::prelude::*;

/// Reads one element too many, unless `x` is longer than `out`.
#[vertex]
pub struct Differences {
    x: Input<[f32]>,
    out: Output<[f32]>,
}

#[vertex]
impl Differences {
    fn compute(&self) {
        for i in 0..self.out.len() {
            self.out[i] = self.x[i + 1] - self.x[i];
        }
    }
}

/// Adds to whatever its Output holds, unless it is told to `clear` it.
#[vertex]
pub struct Total {
    x: Input<[f32]>,
    sum: Output<f32>,
    clear: bool,
}

#[vertex]
impl Total {
    fn compute(&self) {
        if self.clear {
            self.sum.set(0.0);
        }
        for value in self.x {
            self.sum.set(self.sum.get() + value);
        }
    }
}

/// Drops whatever is left when the length is divided among the workers.
#[vertex]
pub struct Double {
    x: Input<[f32]>,
    #[edge(len = x.len())]
    out: Output<[f32]>,
}

#[vertex]
impl Double {
    fn compute(&self, worker: usize) {
        let each = self.x.len() / WORKERS;
        for i in worker * each..(worker + 1) * each {
            self.out[i] = 2.0 * self.x[i];
        }
    }
}

/// Takes for granted that no index is repeated.
#[vertex]
pub struct Scatter {
    indices: Input<[u32]>,
    #[edge(len = indices.len())]
    x: Input<[f32]>,
    table: InOut<[f32]>,
}

#[vertex]
impl Scatter {
    fn compute(&self, worker: usize) {
        for i in (worker..self.x.len()).step_by(WORKERS) {
            self.table[self.indices[i] as usize] = self.x[i];
        }
    }
}

/// Works in place, so that the last element of each worker's share needs the first of the next.
#[vertex(requires(!x.is_empty()))]
pub struct Smooth {
    x: InOut<[f32]>,
}

#[vertex]
impl Smooth {
    fn compute(&self, team: Team) {
        team.split(self.x.len() - 1).each(|i| {
            let mean = (self.x[i] + self.x[i + 1]) * 0.5;
            self.x[i] = mean;
        });
    }
}

/// Deals out elements `grain` at a time, which for halves must be even.
#[vertex(instances([Half, f32]), requires(grain > 0))]
pub struct Negate<T: Float> {
    #[edge(align = 4)]
    x: InOut<[T]>,
    grain: usize,
}

#[vertex]
impl<T: Float> Negate<T> {
    fn compute(&self, worker: usize) {
        for i in (0..self.x.len()).filter(|i| i / self.grain % WORKERS == worker) {
            self.x[i] = -self.x[i];
        }
    }
}

/// Stores a pair at the start of a cell of nine floats, though only every other cell is aligned for that.
#[vertex]
pub struct ClearPair {
    #[edge(align = 8)]
    cells: InOut<[f32]>,
    cell: usize,
}

#[vertex]
impl ClearPair {
    fn compute(&self) {
        let pairs = self.cells.skip(9 * self.cell).cast::<Float2>();
        pairs[0] = Float2::splat(0.0);
    }
}

/// Reads halves in pairs, which needs `ALIGN` to be 4.
#[vertex(instances([2, 4]))]
pub struct AddPair<const ALIGN: usize> {
    #[edge(align = ALIGN, len = 2)]
    x: Input<[Half]>,
    sum: Output<Half>,
}

#[vertex]
impl<const ALIGN: usize> AddPair<ALIGN> {
    fn compute(&self) {
        let pair = self.x.cast::<Half2>()[0];
        self.sum.set(pair[0] + pair[1]);
    }
}

/// Squares the mean in half, which overflows from 256 on.
#[vertex]
pub struct Variance {
    mean: Input<Half>,
    power: Input<f32>,
    variance: Output<f32>,
}

#[vertex]
impl Variance {
    fn compute(&self) {
        let mean = self.mean.get();
        let square = mean * mean;
        self.variance.set(self.power.get() - square.widen());
    }
}

/// Does not guard its divisor.
#[vertex(instances([Half, f32]))]
pub struct Divide<T: Float> {
    x: InOut<[T]>,
    #[edge(len = x.len())]
    by: Input<[T]>,
}

#[vertex]
impl<T: Float> Divide<T> {
    fn compute(&self, team: Team) {
        let team = team.word_safe_for(self.x);
        team.split(self.x.len()).each(|i| self.x[i] /= self.by[i]);
    }
}

/// Fails if its input is out of order, and panics if there is none.
#[vertex]
pub struct CheckSorted {
    x: Input<[u32]>,
}

#[vertex]
impl CheckSorted {
    fn compute(&self) -> bool {
        let last = self.x.len().checked_sub(1).expect("no elements");
        (0..last).all(|i| self.x[i] <= self.x[i + 1])
    }
}

/// Makes a barrier out of flags.
#[vertex]
pub struct Barrier {
    #[edge(len = WORKERS)]
    arrived: InOut<[u32]>,
}

#[vertex]
impl Barrier {
    fn compute(&self, worker: usize) {
        self.arrived[worker] = 1;
        for other in 0..WORKERS {
            while self.arrived[other] == 0 {}
        }
    }
}

/// Needs each sum before it can start the next, which lanes do not wait for.
#[vertex]
pub struct RunningTotal {
    x: InOut<[f32]>,
}

#[vertex]
impl RunningTotal {
    fn compute(&self) {
        lanes(1..self.x.len()).each(|i| {
            let before = self.x[i - 1];
            self.x[i] += before;
        });
    }
}

/// Adds up the sums of workers that may not have finished.
#[vertex]
pub struct SumAtOnce {
    x: Input<[f32]>,
    sum: Output<f32>,
}

#[vertex]
impl SumAtOnce {
    fn compute(&self, team: Team) {
        let sums = team.sum(self.x.len(), |i| self.x[i]);
        team.leader(|| self.sum.set((0..WORKERS).map(|worker| sums.of(worker)).sum()));
    }
}

/// Divides by six with a product that does not fit from 98,304 on.
#[vertex]
pub struct Sixth {
    len: u32,
    out: Output<u32>,
}

#[vertex]
impl Sixth {
    fn compute(&self) {
        self.out.set((self.len * 0xAAAB) >> 18);
    }
}

/// Squares a number that may be tiny.
#[vertex]
pub struct Square {
    x: InOut<f32>,
}

#[vertex]
impl Square {
    fn compute(&self) {
        self.x.set(self.x.get() * self.x.get());
    }
}

/// Finds a median as it would on a host.
#[vertex(requires(x.len() > 1))]
pub struct Median {
    x: Input<[u32]>,
    median: Output<f32>,
}

#[vertex]
impl Median {
    fn compute(&self) {
        let mut sorted: Vec<u32> = self.x.iter().collect();
        sorted.sort_unstable();
        let (low, high) = (sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2]);
        self.median.set(((f64::from(low) + f64::from(high)) / 2.0) as f32);
    }
}

/// Gives each worker a table that only one would have room for.
#[vertex]
pub struct CountZeros {
    x: Input<[u16]>,
    #[edge(len = WORKERS)]
    zeros: Output<[u32]>,
}

#[vertex]
impl CountZeros {
    fn compute(&self, worker: usize) {
        let mut counts = [0; 40_000];
        for i in share(self.x.len(), worker) {
            counts[usize::from(self.x[i])] += 1;
        }
        self.zeros[worker] = counts[0];
    }
}

/// It is right, but its caller gives it an index that it has ruled out.
#[vertex]
struct Lookup {
    table: Input<[f32]>,
    #[edge(values = 0..table.len())]
    index: Input<u32>,
    found: Output<f32>,
}

#[vertex]
impl Lookup {
    fn compute(&self) {
        self.found.set(self.table[self.index.get() as usize]);
    }
}
