use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
    at: u32,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[self.at];
    }
}

fn main() {}
