use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x.set(0, 1.0);
    }
}

fn main() {}
