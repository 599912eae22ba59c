use vertex_runtime::prelude::*;

#[vertex]
#[derive(Clone, Copy)]
enum Operation<const N: usize> {
    Add,
}

fn main() {}
