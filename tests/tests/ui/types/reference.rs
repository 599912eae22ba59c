use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: &'static [f32],
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
