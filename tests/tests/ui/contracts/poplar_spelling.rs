use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(len = numElems)]
    x: InOut<[f32]>,
    num_elems: usize,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
