use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[Half]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        lanes(self.x.len()).each(|i| self.x[i] = self.x[i].widen());
    }
}

fn main() {}
