use vertex_runtime::prelude::*;

#[vertex]
struct Scale(InOut<[f32]>);

#[vertex]
impl Scale {
    fn compute(&self) {
        self.0[0] = 1.0;
    }
}

fn main() {}
