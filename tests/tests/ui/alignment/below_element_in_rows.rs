use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[rows(align = 2)]
    x: Rows<Input<[f32]>>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
