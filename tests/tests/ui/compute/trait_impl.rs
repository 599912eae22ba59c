use vertex_runtime::prelude::*;

struct Other;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

#[vertex]
impl Drop for Other {
    fn drop(&mut self) {}
}

fn main() {}
