use vertex_runtime::prelude::*;

#[vertex]
struct Pipelined {
    #[edge(over_read = 32)]
    x: Input<[f32]>,
}

#[vertex]
impl Pipelined {
    fn compute(&self) {}
}

fn main() {}
