use vertex_runtime::prelude::*;

#[vertex(instances(
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
))]
struct Scale<const A: u8, const B: u8, const C: u8, const D: u8> {
    x: InOut<[f32]>,
}

#[vertex]
impl<const A: u8, const B: u8, const C: u8, const D: u8> Scale<A, B, C, D> {
    fn compute(&self) {
        self.x[0] = self.x[1];
    }
}

fn main() {}
