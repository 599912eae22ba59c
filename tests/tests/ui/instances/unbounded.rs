use vertex_runtime::prelude::*;

#[vertex(instances(f32))]
struct Scale<T> {
    x: InOut<[T]>,
}

#[vertex]
impl<T> Scale<T> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
