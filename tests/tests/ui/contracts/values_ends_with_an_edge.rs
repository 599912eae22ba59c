use vertex_runtime::prelude::*;

#[vertex]
struct Gather {
    table: Input<[f32]>,
    #[edge(values = 0..table)]
    indices: Input<[u32]>,
}

#[vertex]
impl Gather {
    fn compute(&self) {
        let _ = (&self.table, &self.indices);
    }
}

fn main() {}
