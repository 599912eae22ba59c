use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let mut sum = 0.0;
        lanes(self.x.len()).each(|i| sum += self.x[i].sum());
        self.x[0] = sum;
    }
}

fn main() {}
