//! Takes rows of a table by index.

use vertex_runtime::{prelude::*, sweep::Case};

use crate::{
    estimate::{LOOP, shared, vectors},
    row_share::RowShare,
};

/// Copies a row of this tile's part of a table for each index, or zeros if another tile has that row.
///
/// When a table is in several parts, each gives such a candidate for each index. The same vertex then picks the right
/// ones: its `table` is the candidates of all the parts, and `part_rows` is not 0.
#[vertex(
    instances([f32, Half, i32]),
    cycles = cycles::<T>(indices.len(), width),
    generate = generate
)]
pub struct LookUpRows<T: Element> {
    /// Positions in the whole table. The launch fails if one is not below `table_rows`.
    indices: Input<[u32]>,
    /// This tile's rows, end to end, or else each part's candidates.
    #[edge(layout = OnePtr, len = rows * width * if part_rows == 0 { 1 } else { indices.len() })]
    table: Input<[T]>,
    /// A row for each index.
    #[edge(layout = OnePtr, align = 4, len = indices.len() * width, allow(non_finite))]
    out: Output<[T]>,
    /// The length of a row.
    width: usize,
    /// The rows of the whole table.
    table_rows: usize,
    /// The position of this tile's first row.
    first: usize,
    /// How many rows it has, or of how many parts it has the candidates.
    rows: usize,
    /// The rows of each part, if `table` is candidates, and otherwise 0.
    part_rows: usize,
}

#[vertex]
impl<T: Element> LookUpRows<T> {
    fn compute(&self, worker: usize) {
        let own = RowShare::new(self.indices.len(), self.width, worker);
        for at in own.rows() {
            let (index, out) = (self.indices[at] as usize, self.out.skip(at * self.width));
            assert!(index < self.table_rows, "index {index} is not within the table's {} rows", self.table_rows);
            let position = index / self.part_rows.max(1);
            if position < self.first || position - self.first >= self.rows {
                lanes(own.columns(at)).each(|i| out[i] = T::default());
                continue;
            }
            let row = position - self.first;
            let row =
                self.table.skip(if self.part_rows == 0 { row } else { row * self.indices.len() + at } * self.width);
            lanes(own.columns(at)).each(|i| out[i] = row[i]);
        }
    }
}

pub(crate) const fn cycles<T>(indices: usize, width: usize) -> usize {
    shared(indices, 2 * LOOP) + shared(vectors::<T>(indices * width), 2)
}

/// Indices on this tile and to either side of it.
fn generate(case: &mut Case) {
    let (first, rows, part_rows) = (case.below(3), case.below(5), case.below(3));
    let table_rows = (first + rows + 1) * part_rows.max(1);
    let indices = Vec::from_iter((0..case.below(12)).map(|_| case.below(table_rows) as u32));
    case.set("indices", indices);
    case.set("tableRows", table_rows);
    case.set("first", first);
    case.set("rows", rows);
    case.set("partRows", part_rows);
}
