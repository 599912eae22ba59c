use vertex_runtime::prelude::*;

struct Point;

#[vertex]
struct Scale {
    x: InOut<[Point]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
