use vertex_runtime::prelude::*;

#[vertex(requires(count % 4))]
struct Scale {
    x: InOut<[f32]>,
    count: usize,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
