use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(align = 8)]
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x.cast::<Float2>()[0][1] = 1.0;
    }
}

fn main() {}
