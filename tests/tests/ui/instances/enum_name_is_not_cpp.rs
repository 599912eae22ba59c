use vertex_runtime::prelude::*;

#[vertex(name = "an operation")]
#[derive(Clone, Copy)]
enum Operation {
    Add,
}

fn main() {}
