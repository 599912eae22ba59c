use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[rows(layout = CompactPtr)]
    x: Rows<Input<[f32]>>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        assert!(self.x[0].len() > 1);
    }
}

fn main() {}
