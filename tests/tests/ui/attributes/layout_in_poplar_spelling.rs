use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(layout = ONE_PTR)]
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
