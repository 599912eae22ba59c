use vertex_runtime::prelude::*;

struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = 1.0;
    }
}

fn main() {}
