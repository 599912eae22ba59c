use std::cell::Cell;

use vertex_runtime::prelude::*;

#[vertex]
struct Count {
    out: Output<u32>,
}

#[vertex]
impl Count {
    fn compute(&self) {
        let seen = Cell::new(0);
        lanes(100).each(|_| seen.set(seen.get() + 1));
        self.out.set(seen.get());
    }
}

fn main() {}
