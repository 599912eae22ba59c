use vertex_runtime::prelude::*;

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Body {
    mass: f32,
    at: Float2,
}

const _: usize = Body::ALIGN;

fn main() {}
