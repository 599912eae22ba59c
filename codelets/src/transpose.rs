//! Exchanges the rows and the columns of matrices.

use vertex_runtime::{prelude::*, sweep::Case};

use crate::{estimate::shared, row_share::RowShare};

/// Transposes each of some matrices.
#[vertex(
    instances([f32, Half]),
    cycles = cycles(batches * rows * columns),
    generate = generate
)]
pub struct TransposeMatrices<T: Element> {
    /// The matrices, end to end.
    #[edge(layout = OnePtr, len = batches * rows * columns)]
    source: Input<[T]>,
    /// Their transposes.
    #[edge(layout = OnePtr, align = 4, len = batches * rows * columns)]
    destination: Output<[T]>,
    /// The number of matrices.
    batches: usize,
    /// The rows of each in `source`.
    rows: usize,
    /// The columns of each in `source`.
    columns: usize,
}

#[vertex]
impl<T: Element> TransposeMatrices<T> {
    fn compute(&self, worker: usize) {
        let own = RowShare::new(self.batches * self.columns, self.rows, worker);
        for line in own.rows() {
            let source = self.source.skip(line / self.columns * self.rows * self.columns + line % self.columns);
            let destination = self.destination.skip(line * self.rows);
            lanes(own.columns(line)).each(|i| destination[i] = source[i * self.columns]);
        }
    }
}

/// The estimate for so many elements, each of which is loaded and stored by itself.
pub(crate) const fn cycles(elements: usize) -> usize {
    shared(elements, 2)
}

fn generate(case: &mut Case) {
    for (field, bound) in [("batches", 3), ("rows", 70), ("columns", 10)] {
        let len = case.below(bound);
        case.set(field, len);
    }
}
