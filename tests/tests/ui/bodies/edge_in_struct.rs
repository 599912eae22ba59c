use vertex_runtime::prelude::*;

struct Operands {
    x: Input<[f32]>,
}

#[vertex]
struct First {
    x: Input<[f32]>,
    out: Output<f32>,
}

#[vertex]
impl First {
    fn compute(&self) {
        let operands = Operands { x: self.x };
        self.out.set(operands.x[0]);
    }
}

fn main() {}
