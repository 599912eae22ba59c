use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) -> f32 {
        self.x[0]
    }
}

fn main() {}
