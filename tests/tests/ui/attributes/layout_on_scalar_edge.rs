use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(layout = Span)]
    x: Input<f32>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
