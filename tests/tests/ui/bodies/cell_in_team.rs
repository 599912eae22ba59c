use std::cell::Cell;

use vertex_runtime::prelude::*;

#[vertex]
struct Count {
    out: Output<u32>,
}

#[vertex]
impl Count {
    fn compute(&self, team: Team) {
        let total = Cell::new(0);
        team.each_worker(|worker| total.set(total.get() + worker as u32));
        self.out.set(total.get());
    }
}

fn main() {}
