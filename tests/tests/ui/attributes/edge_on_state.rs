use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(align = 8)]
    x: f32,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
