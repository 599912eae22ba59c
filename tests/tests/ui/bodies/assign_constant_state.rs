use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    count: usize,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.count += 1;
    }
}

fn main() {}
