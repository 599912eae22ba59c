use vertex_runtime::prelude::*;

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

#[vertex]
struct Flatten {
    points: Input<[f32]>,
}

#[vertex]
impl Flatten {
    fn compute(&self) {
        self.points.cast::<Point>()[0].y = 0.0;
    }
}

fn main() {}
