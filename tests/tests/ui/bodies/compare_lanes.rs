use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        lanes(self.x.len()).each(|i| if self.x[i] > 1.0 { self.x[i] = 1.0 });
    }
}

fn main() {}
