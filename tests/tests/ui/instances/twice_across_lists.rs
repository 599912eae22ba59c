use vertex_runtime::prelude::*;

#[vertex(instances([f32, Half], true), instances(Half, [true, false]))]
struct Scale<T: Float, const WIDE: bool> {
    x: InOut<[T]>,
}

#[vertex]
impl<T: Float, const WIDE: bool> Scale<T, WIDE> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
