use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    #[state(layout = OnePtr)]
    x: u32,
}

#[vertex]
impl Scale {
    fn compute(&self) {
        let _ = &self.x;
    }
}

fn main() {}
