//! What a failure says to a vertex whose fault may be a missing contract.

use vertex_runtime::{prelude::*, sweep::sweep};

use crate::outcome::failure;

#[vertex]
struct UnrelatedLengths {
    x: Input<[u32]>,
    y: Output<[u32]>,
}

#[vertex]
impl UnrelatedLengths {
    fn compute(&self) {
        (0..self.x.len()).for_each(|i| self.y[i] = self.x[i]);
    }
}

#[vertex]
struct SkipsTheFirst {
    x: Input<[u32]>,
    #[edge(len = x.len())]
    y: Output<[u32]>,
}

#[vertex]
impl SkipsTheFirst {
    fn compute(&self) {
        (1..self.x.len()).for_each(|i| self.y[i] = self.x[i]);
    }
}

#[test]
fn only_a_vertex_without_contracts_is_told_to_add_them() {
    let text = |name| failure(sweep(name)).to_string();
    assert!(text("UnrelatedLengths").ends_with("rule it out with `len`, `values` or `requires`."));
    assert!(!text("SkipsTheFirst").contains("no contracts"));
}
