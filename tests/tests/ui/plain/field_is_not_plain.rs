use vertex_runtime::prelude::*;

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Cell {
    density: f64,
}

fn main() {}
