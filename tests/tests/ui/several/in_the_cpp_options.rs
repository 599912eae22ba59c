use vertex_runtime::prelude::*;

#[vertex(cpp = "", cpp_flags("-O2", "-I", "-Iinclude", "other.cpp"))]
struct Nameless {
    x: Input<f32>,
}

#[vertex(cpp_flags("-DX"))]
struct Fileless {
    x: Input<f32>,
}

fn main() {}
