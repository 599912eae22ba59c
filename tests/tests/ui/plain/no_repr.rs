use vertex_runtime::prelude::*;

#[derive(Clone, Copy, Plain)]
struct Cell {
    density: f32,
}

fn main() {}
