use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self, worker: u32) {
        self.x[worker as usize] = 1.0;
    }
}

fn main() {}
