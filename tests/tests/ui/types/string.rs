use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: String,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
