use vertex_runtime::prelude::*;

#[vertex(instances(f32))]
struct Scale<T: Float> {
    x: InOut<[T]>,
}

#[vertex]
impl<T: Float> Scale<T> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {
    let _ = Tile::default().bind(Scale::<Half>::binding());
}
