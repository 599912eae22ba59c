//! One tile's part of a matrix product.

use vertex_runtime::{prelude::*, sweep::Case};

use crate::estimate::{LOOP, shared, vectors};

/// The rows of the result that a worker computes together, so that each load of the right operand serves them all.
pub const BAND: usize = 4;
/// The columns that it computes together, one in each lane.
const STRIP: usize = 32;

/// Multiplies each matrix of `left` by the transpose of its matrix of `right`, in float.
///
/// Both operands have the inner axis last, so that each result is the dot product of two rows.
#[vertex(
    instances([f32, Half]),
    cycles = cycles::<T>([batches, rows, columns, inner]),
    generate = generate
)]
pub struct MatMulPartial<T: Float> {
    /// For each batch, `rows` rows.
    #[edge(layout = OnePtr, align = 8, len = batches * rows * inner)]
    left: Input<[T]>,
    /// For each batch, a row for each of the result's `columns`.
    #[edge(layout = OnePtr, align = 8, len = batches * columns * inner)]
    right: Input<[T]>,
    /// For each batch, the product.
    #[edge(layout = OnePtr, len = batches * rows * columns)]
    out: Output<[f32]>,
    /// The number of products.
    batches: usize,
    /// The rows of each.
    rows: usize,
    /// The columns of each.
    columns: usize,
    /// The length of the operands' rows.
    inner: usize,
}

#[vertex]
impl<T: Float> MatMulPartial<T> {
    fn compute(&self, worker: usize) {
        let (bands, strips) = (self.rows.div_ceil(BAND), self.columns.div_ceil(STRIP));
        for block in (worker..self.batches * bands * strips).step_by(WORKERS) {
            let (batch, row, column) = (block / bands / strips, block % bands * BAND, block / bands % strips * STRIP);
            let (rows, columns) = (BAND.min(self.rows - row), STRIP.min(self.columns - column));
            let left = self.left.skip((batch * self.rows + row) * self.inner).slice(0..rows * self.inner);
            let right = self.right.skip((batch * self.columns + column) * self.inner);
            let out = self.out.skip((batch * self.rows + row) * self.columns + column);
            lanes(columns).each(|column| {
                let sums = left.dot_products::<BAND>(right, self.inner, column);
                for row in 0..rows {
                    out[row * self.columns + column] = sums[row];
                }
            });
        }
    }
}

/// The estimate for so many batches, rows, columns and inner elements. A band's loads hide behind its arithmetic.
pub(crate) fn cycles<T>([batches, rows, columns, inner]: [usize; 4]) -> usize {
    let blocks = batches * rows.div_ceil(BAND) * columns.div_ceil(STRIP);
    shared(blocks, rows.min(BAND) * columns.min(STRIP) * (vectors::<T>(inner) + LOOP))
}

/// Sizes on both sides of a band, a strip and a chunk of lanes, which are small enough to multiply quickly.
fn generate(case: &mut Case) {
    for (field, bound) in [("batches", 3), ("rows", 10), ("columns", 36), ("inner", 70)] {
        let len = case.below(bound);
        case.set(field, len);
    }
}
