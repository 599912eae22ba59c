//! Arithmetic on vectors and matrices of floats.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

#[vertex(name = "plain::ShortAdd")]
struct ShortAdd {
    a: Input<[f32]>,
    #[edge(layout = OnePtr, len = a.len())]
    b: Input<[f32]>,
    #[edge(layout = OnePtr, len = a.len())]
    sums: Output<[f32]>,
}

#[vertex]
impl ShortAdd {
    fn compute(&self) {
        for i in 0..self.a.len() {
            self.sums[i] = self.a[i] + self.b[i];
        }
    }
}

#[vertex(name = "plain::Axpy")]
struct Axpy {
    x: Input<[f32]>,
    #[edge(layout = OnePtr, len = x.len())]
    y: InOut<[f32]>,
    a: f32,
}

#[vertex]
impl Axpy {
    fn compute(&self, worker: usize) {
        for i in (worker..self.x.len()).step_by(WORKERS) {
            self.y[i] += self.a * self.x[i];
        }
    }
}

#[vertex(name = "plain::Float2Blend", requires(x.len() % 2 == 0))]
struct Float2Blend {
    #[edge(align = 8)]
    x: Input<[f32]>,
    #[edge(layout = OnePtr, align = 8, len = x.len())]
    y: Input<[f32]>,
    #[edge(layout = OnePtr, align = 8, len = x.len())]
    out: Output<[f32]>,
    weight: f32,
}

#[vertex]
impl Float2Blend {
    fn compute(&self, worker: usize) {
        let (x, y, out) = (self.x.cast::<Float2>(), self.y.cast::<Float2>(), self.out.cast::<Float2>());
        for i in (worker..self.x.len() / 2).step_by(WORKERS) {
            out[i] = x[i] + (y[i] - x[i]) * self.weight;
        }
    }
}

#[vertex(name = "plain::MatrixProduct")]
struct MatrixProduct {
    #[edge(layout = OnePtr, len = size * size)]
    a: Input<[f32]>,
    #[edge(layout = OnePtr, len = size * size)]
    b: Input<[f32]>,
    #[edge(layout = OnePtr, len = size * size)]
    out: Output<[f32]>,
    size: usize,
}

#[vertex]
impl MatrixProduct {
    fn compute(&self, worker: usize) {
        let n = self.size;
        for row in (worker..n).step_by(WORKERS) {
            for column in 0..n {
                self.out[row * n + column] = 0.0;
            }
            for k in 0..n {
                for column in 0..n {
                    self.out[row * n + column] += self.a[row * n + k] * self.b[k * n + column];
                }
            }
        }
    }
}

/// The mean of five points, for each point that is not on the border.
#[vertex(name = "plain::Stencil", requires(size >= 2))]
struct Stencil {
    #[edge(layout = OnePtr, len = size * size)]
    grid: Input<[f32]>,
    #[edge(layout = OnePtr, len = (size - 2) * (size - 2))]
    out: Output<[f32]>,
    size: usize,
}

#[vertex]
impl Stencil {
    fn compute(&self, worker: usize) {
        let (grid, n) = (self.grid, self.size);
        for row in (worker + 1..n - 1).step_by(WORKERS) {
            for column in 1..n - 1 {
                let at = row * n + column;
                let sum = grid[at] + grid[at - 1] + grid[at + 1] + grid[at - n] + grid[at + n];
                self.out[(row - 1) * (n - 2) + column - 1] = sum * 0.2;
            }
        }
    }
}

#[vertex(name = "plain::Transpose")]
struct Transpose {
    #[edge(layout = OnePtr, len = rows * columns)]
    x: Input<[f32]>,
    #[edge(layout = OnePtr, len = rows * columns)]
    out: Output<[f32]>,
    rows: usize,
    columns: usize,
}

#[vertex]
impl Transpose {
    fn compute(&self, worker: usize) {
        for row in (worker..self.rows).step_by(WORKERS) {
            for column in 0..self.columns {
                self.out[column * self.rows + row] = self.x[row * self.columns + column];
            }
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    let mut floats = |len| data.floats::<f32>(len);
    vec![
        ShortAdd::binding().a(floats(16)).b(floats(16)).into_binding(),
        Axpy::binding().x(floats(6000)).y(floats(6000)).a(0.25).into_binding(),
        Float2Blend::binding().x(floats(6000)).y(floats(6000)).weight(0.3).into_binding(),
        MatrixProduct::binding().a(floats(40 * 40)).b(floats(40 * 40)).size(40).into_binding(),
        Stencil::binding().grid(floats(80 * 80)).size(80).into_binding(),
        Transpose::binding().x(floats(150 * 200)).rows(150).columns(200).into_binding(),
    ]
}
