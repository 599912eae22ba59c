use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

fn main() {}
