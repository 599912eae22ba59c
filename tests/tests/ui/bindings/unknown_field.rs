use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    values: InOut<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        self.values[0] = 1.0;
    }
}

fn main() {
    let _ = Tile::default().bind(Scale::binding().value([1.0]));
}
