use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: InOut<[Half]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {
    let _ = Tile::default().bind(Scale::binding().x([1.0_f32, 2.0]));
}
