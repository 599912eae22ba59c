use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self, worker: usize, factor: f32) {
        self.x[worker] *= factor;
    }
}

fn main() {}
