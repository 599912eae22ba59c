use vertex_runtime::prelude::*;

#[vertex(cycle = 3, instances([f32, f64]), allow(races))]
struct Scale<T: Float> {
    #[edge(align = 6, len = cuont)]
    x: InOut<[T]>,
    #[edge(layout = OnePointer)]
    y: Input<[T]>,
    z: Vec<T>,
    count: usize,
}

#[vertex]
impl<T: Float> Scale<T> {
    fn compute(&mut self) {
        self.x[0] = self.y[self.count] * self.z[0];
    }
}

fn main() {}
