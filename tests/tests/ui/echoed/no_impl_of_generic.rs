use vertex_runtime::prelude::*;

#[vertex(instances([f32, Half]))]
struct Scale<T: Float> {
    x: InOut<[T]>,
}

fn main() {}
