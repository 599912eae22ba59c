use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<[usize]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
