use vertex_runtime::prelude::*;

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

fn main() {
    let mut tile = Tile::default();
    let bytes = tile.place(&[1_u8, 2]).unwrap();
    let _ = tile.bind(Scale::binding().x(bytes));
}
