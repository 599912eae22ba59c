use vertex_runtime::prelude::*;

#[derive(Clone, Copy, Plain)]
enum Cell {
    Wall,
    Fluid,
}

fn main() {}
