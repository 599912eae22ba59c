use vertex_runtime::prelude::*;

#[vertex(instances([Half, f32]))]
struct Scale<T: Float> {
    #[edge(align = 2)]
    x: InOut<[T]>,
}

#[vertex]
impl<T: Float> Scale<T> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
