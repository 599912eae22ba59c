use vertex_runtime::prelude::*;

struct Point;

#[vertex]
struct Scale {
    x: Point,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
