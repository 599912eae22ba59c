use vertex_runtime::prelude::*;

#[vertex(cycle = 10)]
struct Scale {
    x: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {
    let _ = Tile::default().bind(Scale::binding().x([1.0, 2.0]));
}
