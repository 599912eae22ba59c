//! A user's own type keeps its meaning, even if it has the name of one of ours.

use vertex_runtime::prelude::*;

use crate::fixtures::clean;

#[derive(Clone, Copy)]
struct Mask(u32);

impl Mask {
    fn low(bits: u32) -> Self {
        Self((1 << bits) - 1)
    }
}

#[vertex]
fn apply(mask: Mask, value: u32) -> u32 {
    let Mask(bits) = mask;
    value & bits
}

#[vertex]
fn apply_to_first(mask: Mask, x: InOut<[u32]>) -> u32 {
    apply(mask, x[0])
}

struct Pair<E> {
    first: E,
}

bodies! {
    fn masked(this, x: u32, y: u32) {
        let mask: Mask = Mask(6);
        y[0] = apply(mask, x[0]) + apply_to_first(Mask::low(1), Pair { first: this.x }.first);
    }
}

#[test]
fn a_struct_called_mask_is_left_alone() {
    assert_eq!(clean::<u32>(masked(&[15], &[0])), [7]);
}
