use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(align = 12)]
    x: InOut<[f32]>,
    #[edge(align = 2)]
    y: Input<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.y[0] = self.x[0];
    }
}

fn main() {}
