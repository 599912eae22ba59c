use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[edge(align = 2)]
    x: Rows<Input<[Half]>>,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
