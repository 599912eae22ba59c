use vertex_runtime::prelude::*;

#[vertex(cycles = 10, cycles = 20)]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
