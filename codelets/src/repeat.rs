//! Repeats values, as broadcasting along the last axes does.

use vertex_runtime::prelude::*;

use crate::estimate::{LAUNCH, LOOP, vectors};

/// Fills each row with its own value.
#[vertex(
    instances([f32, Half, i32]),
    cycles = LAUNCH + out.row_lens().map(|len| LOOP + vectors::<T>(len)).sum::<usize>()
)]
pub struct RepeatValues<T: Element> {
    /// A value for each row.
    #[edge(layout = OnePtr, len = out.len())]
    values: Input<[T]>,
    /// The rows.
    out: Rows<Output<[T]>>,
}

#[vertex]
impl<T: Element> RepeatValues<T> {
    fn compute(&self) {
        for row in 0..self.out.len() {
            self.out[row].fill(self.values[row]);
        }
    }
}
