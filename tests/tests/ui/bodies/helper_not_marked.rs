use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        clear(self.x);
    }
}

fn clear(x: InOut<[f32]>) {
    x.set(0, 0.0);
}

fn main() {}
