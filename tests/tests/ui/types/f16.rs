use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<[vertex_runtime::half::f16]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
