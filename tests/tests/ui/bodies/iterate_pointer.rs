use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(layout = OnePtr)]
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        for value in self.x {
            assert!(value > 0.0);
        }
    }
}

fn main() {}
