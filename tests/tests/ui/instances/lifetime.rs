use vertex_runtime::prelude::*;

#[vertex]
struct Scale<'a> {
    x: InOut<[f32]>,
}

#[vertex]
impl<'a> Scale<'a> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
