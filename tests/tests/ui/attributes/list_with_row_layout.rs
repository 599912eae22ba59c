use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(layout = CompactDeltaN)]
    #[rows(layout = OnePtr)]
    x: Rows<Input<[f32]>>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
