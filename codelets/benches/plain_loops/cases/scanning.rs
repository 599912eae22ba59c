//! One pass that carries a value from each element to the next.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

#[vertex(name = "plain::PrefixSum")]
struct PrefixSum {
    x: Input<[u32]>,
    #[edge(layout = OnePtr, len = x.len())]
    sums: Output<[u32]>,
}

#[vertex]
impl PrefixSum {
    fn compute(&self) {
        let mut sum = 0;
        for i in 0..self.x.len() {
            sum += self.x[i];
            self.sums[i] = sum;
        }
    }
}

#[vertex(name = "plain::ShortArgMax", requires(!x.is_empty()))]
struct ShortArgMax {
    x: Input<[f32]>,
    index: Output<u32>,
}

#[vertex]
impl ShortArgMax {
    fn compute(&self) {
        let mut best = 0;
        for i in 1..self.x.len() {
            if self.x[i] > self.x[best] {
                best = i;
            }
        }
        self.index.set(best as u32);
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    vec![
        PrefixSum::binding().x(data.integers::<u32>(40_000, 0..1000)).into_binding(),
        ShortArgMax::binding().x(data.floats::<f32>(48)).into_binding(),
    ]
}
