use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

impl Scale {
    fn compute(&self) {
        self.x.set(0, 1.0);
    }
}

fn main() {}
