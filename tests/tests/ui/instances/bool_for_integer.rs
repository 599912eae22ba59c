use vertex_runtime::prelude::*;

#[vertex(instances(true))]
struct Scale<const N: usize> {
    x: InOut<[f32]>,
}

#[vertex]
impl<const N: usize> Scale<N> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
