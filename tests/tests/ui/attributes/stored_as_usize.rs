use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[state(stored = usize)]
    x: usize,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
