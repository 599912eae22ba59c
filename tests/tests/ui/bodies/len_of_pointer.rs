use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(layout = OnePtr)]
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        for i in 0..self.x.len() {
            self.x[i] = 1.0;
        }
    }
}

fn main() {}
