use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<[f32], OnePtr>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
