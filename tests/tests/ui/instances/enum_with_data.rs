use vertex_runtime::prelude::*;

#[vertex]
#[derive(Clone, Copy)]
enum Operation {
    Add,
    Shift(u32),
}

fn main() {}
