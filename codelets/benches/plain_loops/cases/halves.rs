//! Halves, one at a time and four at a time.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

#[vertex(name = "plain::HalfScale")]
struct HalfScale {
    x: Input<[Half]>,
    #[edge(layout = OnePtr, len = x.len())]
    out: Output<[Half]>,
    scale: Half,
    bias: Half,
}

#[vertex]
impl HalfScale {
    fn compute(&self) {
        for i in 0..self.x.len() {
            self.out[i] = self.x[i] * self.scale + self.bias;
        }
    }
}

#[vertex(name = "plain::HalfDot")]
struct HalfDot {
    a: Input<[Half]>,
    #[edge(layout = OnePtr, len = a.len())]
    b: Input<[Half]>,
    product: Output<f32>,
}

#[vertex]
impl HalfDot {
    fn compute(&self) {
        let mut sum = 0.0;
        for i in 0..self.a.len() {
            sum += self.a[i].widen() * self.b[i].widen();
        }
        self.product.set(sum);
    }
}

/// A moving average, in which each half depends on the one before.
#[vertex(name = "plain::HalfSmooth")]
struct HalfSmooth {
    x: Input<[Half]>,
    #[edge(layout = OnePtr, len = x.len())]
    out: Output<[Half]>,
    rate: Half,
}

#[vertex]
impl HalfSmooth {
    fn compute(&self) {
        let mut average = Half::ZERO;
        for i in 0..self.x.len() {
            average += (self.x[i] - average) * self.rate;
            self.out[i] = average;
        }
    }
}

#[vertex(name = "plain::Half4Axpy", requires(x.len() % 4 == 0))]
struct Half4Axpy {
    #[edge(align = 8)]
    x: Input<[Half]>,
    #[edge(layout = OnePtr, align = 8, len = x.len())]
    y: Input<[Half]>,
    #[edge(layout = OnePtr, align = 8, len = x.len())]
    out: Output<[Half]>,
    a: Half,
}

#[vertex]
impl Half4Axpy {
    fn compute(&self, worker: usize) {
        let (x, y, out) = (self.x.cast::<Half4>(), self.y.cast::<Half4>(), self.out.cast::<Half4>());
        for i in (worker..self.x.len() / 4).step_by(WORKERS) {
            out[i] = x[i] * self.a + y[i];
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    let mut halves = |len| data.floats::<Half>(len);
    vec![
        HalfScale::binding().x(halves(4000)).scale(1.5).bias(0.25).into_binding(),
        HalfDot::binding().a(halves(6000)).b(halves(6000)).into_binding(),
        HalfSmooth::binding().x(halves(500)).rate(0.25).into_binding(),
        Half4Axpy::binding().x(halves(6000)).y(halves(6000)).a(1.5).into_binding(),
    ]
}
