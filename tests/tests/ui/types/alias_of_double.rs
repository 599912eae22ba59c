use vertex_runtime::prelude::*;

type Real = f64;

#[vertex]
struct Scale {
    x: InOut<[Real]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
