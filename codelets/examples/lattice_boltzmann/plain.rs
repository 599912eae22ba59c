//! The same time step as a plain loop over one array of cells, which tests and benchmarks hold the graph against.

use super::vertices::{DENSITY, PUSH, RELAXATION, WEIGHTS};

pub struct PlainLattice {
    pub cells: Vec<[f32; 9]>,
    next: Vec<[f32; 9]>,
    size: usize,
}

impl PlainLattice {
    /// Fluid at rest.
    pub fn new(size: usize) -> Self {
        let cells = vec![WEIGHTS.map(|weight| DENSITY * weight); size * size];
        Self { next: cells.clone(), cells, size }
    }

    /// Takes one step, and gives the mean speed.
    pub fn step(&mut self) -> f32 {
        let n = self.size;
        for f in &mut self.cells[(n - 2) * n + 1..(n - 1) * n - 1] {
            if f[3] > PUSH && f[6] > PUSH / 4.0 && f[7] > PUSH / 4.0 {
                (f[1], f[5], f[8]) = (f[1] + PUSH, f[5] + PUSH / 4.0, f[8] + PUSH / 4.0);
                (f[3], f[6], f[7]) = (f[3] - PUSH, f[6] - PUSH / 4.0, f[7] - PUSH / 4.0);
            }
        }
        let around = |at: usize| (if at == 0 { n - 1 } else { at - 1 }, if at == n - 1 { 0 } else { at + 1 });
        let mut speeds = 0.0;
        for (y, next) in self.next.chunks_exact_mut(n).enumerate() {
            let [below, level, above] = [around(y).0, y, around(y).1].map(|row| &self.cells[row * n..][..n]);
            for (x, next) in next.iter_mut().enumerate() {
                let (left, right) = around(x);
                let [f0, f1, f3] = [level[x][0], level[left][1], level[right][3]];
                let [f2, f5, f6] = [below[x][2], below[left][5], below[right][6]];
                let [f4, f7, f8] = [above[x][4], above[right][7], above[left][8]];
                if x == 0 || y == 0 || x == n - 1 || y == n - 1 {
                    *next = [f0, f3, f4, f1, f2, f7, f8, f5, f6];
                } else {
                    *next = [f0, f1, f2, f3, f4, f5, f6, f7, f8];
                    speeds += relax(next);
                }
            }
        }
        std::mem::swap(&mut self.cells, &mut self.next);
        speeds / ((n - 2) * (n - 2)) as f32
    }
}

/// Relaxes one cell, and gives its speed.
#[inline]
fn relax(f: &mut [f32; 9]) -> f32 {
    let density: f32 = f.iter().sum();
    let u = (f[1] + f[5] + f[8] - (f[3] + f[6] + f[7])) / density;
    let v = (f[2] + f[5] + f[6] - (f[4] + f[7] + f[8])) / density;
    let square = u * u + v * v;
    for ((own, weight), along) in f.iter_mut().zip(WEIGHTS).zip([0.0, u, v, -u, -v, u + v, v - u, -u - v, u - v]) {
        *own += (density * weight * (along * 3.0 + along * along * 4.5 + (square * -1.5 + 1.0)) - *own) * RELAXATION;
    }
    square.sqrt()
}
