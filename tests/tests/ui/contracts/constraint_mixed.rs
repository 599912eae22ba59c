use vertex_runtime::prelude::*;

#[vertex(constraints(elem(x) != region(y)))]
struct Scale {
    x: InOut<[f32]>,
    y: Input<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
