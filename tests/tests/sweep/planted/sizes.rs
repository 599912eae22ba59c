//! Bugs that show only at some sizes.

use vertex_runtime::prelude::*;

planted! {
    /// A buffer on the stack is too short for the longest input.
    LocalBuffer(requires(x.len() <= if BUG { 1024 } else { 512 })) {
        x: InOut<[u32]>,
    } {
        fn compute(&self) {
            let mut copy = [0; 512];
            for i in 0..self.x.len() {
                copy[i] = self.x[i];
            }
            (0..self.x.len()).for_each(|i| self.x[i] = copy[self.x.len() - 1 - i]);
        }
    } => "x: length 513";

    /// The count is packed into the 11 bits that a short span has.
    PackedCount() {
        out: Output<[u32]>,
    } {
        fn compute(&self) {
            let count = if BUG { self.out.len() & 0x7FF } else { self.out.len() };
            lanes(count).each(|i| self.out[i] = 1);
        }
    } => "out: length 2048";

    SignedIndex() {
        x: Input<[f32]>,
        last: Output<f32>,
    } {
        fn compute(&self) {
            let len = if BUG { self.x.len() as i16 as usize } else { self.x.len() };
            self.last.set(if len == 0 { 0.0 } else { self.x[len - 1] });
        }
    } => "x: length 32768";

    ShortLoopCount() {
        x: Input<[f32]>,
        #[edge(len = x.len())]
        out: Output<[f32]>,
    } {
        fn compute(&self) {
            for i in 0..if BUG { usize::from(self.x.len() as u16) } else { self.x.len() } {
                self.out[i] = self.x[i];
            }
        }
    } => "x: length 65536";

    /// The remainder of a whole last block is taken for its length.
    WholeLastBlock() {
        out: Output<[u8]>,
    } {
        fn compute(&self) {
            let (len, blocks) = (self.out.len(), self.out.len().div_ceil(1024));
            for block in 0..blocks {
                let last = if BUG { len % 1024 } else { len - block * 1024 };
                self.out.slice(block * 1024..block * 1024 + if block + 1 == blocks { last } else { 1024 }).fill(0);
            }
        }
    } => "out: length 1024";

    /// Each size fits its field, but their product does not.
    NarrowProduct() {
        #[edge(layout = OnePtr, len = rows * columns)]
        out: Output<[u8]>,
        #[state(stored = u16)]
        rows: usize,
        #[state(stored = u8)]
        columns: usize,
    } {
        fn compute(&self) {
            let len = if BUG { usize::from((self.rows as u16).wrapping_mul(self.columns as u16)) } else { self.rows * self.columns };
            lanes(len).each(|i| self.out[i] = 0);
        }
    } => "out: length 65";

    /// The count wraps at the greatest value of its field.
    InclusiveCount() {
        #[edge(layout = OnePtr, len = last + 1)]
        out: Output<[u8]>,
        last: u16,
    } {
        fn compute(&self) {
            let count = if BUG { usize::from(self.last.wrapping_add(1)) } else { usize::from(self.last) + 1 };
            lanes(count).each(|i| self.out[i] = 0);
        }
    } => "last: 65535";

    RowNumberInAByte() {
        rows: Rows<Output<u32>>,
    } {
        fn compute(&self) {
            for row in 0..self.rows.len() {
                self.rows[if BUG { usize::from(row as u8) } else { row }] = 0;
            }
        }
    } => "rows: 257 rows";

    /// A byte never reaches the length, so the loop never ends.
    EndlessCounter() {
        x: InOut<[u32]>,
    } {
        fn compute(&self) {
            let mut i = 0;
            while i < self.x.len() {
                self.x[i] ^= 1;
                i = if BUG { (i + 1) % 256 } else { i + 1 };
            }
        }
    } => "x: length 256";

    /// A hardware loop counts to 4,095, and each worker has one.
    RepeatLimit() {
        #[edge(align = 4)]
        out: Output<[Half]>,
    } {
        fn compute(&self, worker: usize) {
            let mine = share(self.out.len(), worker);
            let end = if BUG { mine.end.min(mine.start + 4 * 4095) } else { mine.end };
            lanes(mine.start..end).each(|i| self.out[i] = Half::ZERO);
        }
    } => "out: length 98281";
}
