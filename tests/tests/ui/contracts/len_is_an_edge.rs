use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(len = y)]
    x: InOut<[f32]>,
    y: Input<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
