use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let first = &mut self.x[0];
        *first = 1.0;
    }
}

fn main() {}
