use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<f32>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        assert!(self.x[0] > 0.0);
    }
}

fn main() {}
