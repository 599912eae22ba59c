use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = self.x.cast::<f64>();
    }
}

fn main() {}
