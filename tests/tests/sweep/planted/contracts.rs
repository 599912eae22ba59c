//! Bugs behind contracts that few sizes meet.

use vertex_runtime::prelude::*;

const BLOCK: usize = 344;

planted! {
    BlockOverrun(requires(x.len() % 256 == 0)) {
        x: InOut<[f32]>,
    } {
        fn compute(&self) {
            for block in 0..self.x.len() / 256 {
                self.x[block * 256 + if BUG { 256 } else { 255 }] = 0.0;
            }
        }
    } => "x: length 256";

    /// Only the second block is misplaced, and the contract has no number in it.
    NamedBlock(requires(out.len() % BLOCK == 0)) {
        out: Output<[u32]>,
    } {
        fn compute(&self) {
            for block in 0..self.out.len() / BLOCK {
                let start = block * if BUG { BLOCK - 1 } else { BLOCK };
                self.out.slice(start..start + BLOCK).fill(0);
            }
        }
    } => "out: length 688";

    /// It is right for a square.
    SwappedStride(requires(x.len() == rows * columns, sums.len() == rows)) {
        x: Input<[f32]>,
        sums: Output<[f32]>,
        rows: usize,
        columns: usize,
    } {
        fn compute(&self) {
            let stride = if BUG { self.rows } else { self.columns };
            for row in 0..self.rows {
                self.sums[row] = lanes(self.columns).sum(|i| self.x[i + row * stride]);
            }
        }
    } => "x: length 2; sums: length 2; rows: 2; columns: 1";

    /// The scratch is enough for nine stages of butterflies.
    StageTable(requires(x.len().is_power_of_two())) {
        x: Input<[f32]>,
        #[edge(len = if BUG { 9 } else { 20 }, allow(unwritten_output))]
        stages: Output<[u32]>,
    } {
        fn compute(&self) {
            (0..self.x.len().ilog2()).for_each(|stage| self.stages[stage as usize] = 1 << stage);
        }
    } => "x: length 1024";

    /// The window may be the whole of the input.
    LastWindow(requires(x.len() >= 1000, width >= 1, width <= x.len())) {
        x: Input<[f32]>,
        width: usize,
        next: Output<f32>,
    } {
        fn compute(&self) {
            self.next.set(self.x[if BUG { self.width } else { self.width - 1 }]);
        }
    } => "x: length 1000; width: 1000";

    /// It takes all rows to be as long as the first.
    RaggedRows(requires(rows.row_lens().all(|len| len % 16 == 0 && len > 0))) {
        rows: Rows<InOut<[f32]>>,
    } {
        fn compute(&self) {
            for row in self.rows.iter() {
                row[if BUG { self.rows[0].len() } else { row.len() } - 1] = 0.0;
            }
        }
    } => "rows of lengths [32, 16]";

    /// Two multiples in one requirement, of which the second is taken for the first.
    TwoMultiples(requires(a.len() % 24 == 0 && b.len() % 40 == 0 && !b.is_empty() && !a.is_empty())) {
        a: Input<[u8]>,
        b: Output<[u8]>,
    } {
        fn compute(&self) {
            let unit = if BUG { 24 } else { 40 };
            lanes(self.b.len() / unit * unit).each(|i| self.b[i] = self.a[0]);
        }
    } => "a: length 24; b: length 40";
}
