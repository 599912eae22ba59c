//! Bugs that show only on some values.

use vertex_runtime::prelude::*;

planted! {
    /// `%` keeps the sign.
    NegativeRotation(requires(!x.is_empty())) {
        x: Input<[f32]>,
        shift: i32,
        first: Output<f32>,
    } {
        fn compute(&self) {
            let len = self.x.len() as i32;
            self.first.set(self.x[if BUG { self.shift % len } else { self.shift.rem_euclid(len) } as usize]);
        }
    } => "x: length 2; shift: -1";

    ShortByteTable() {
        text: Input<[u8]>,
        #[edge(len = if BUG { 255 } else { 256 })]
        counts: InOut<[f32]>,
    } {
        fn compute(&self) {
            for byte in self.text {
                self.counts[usize::from(byte)] += 1.0;
            }
        }
    } => "text: length 1, holding [255]";

    /// The greatest value lands one past the last bin.
    TopBin(requires(!counts.is_empty())) {
        #[edge(values = 0.0..=1.0)]
        x: Input<[f32]>,
        counts: InOut<[f32]>,
    } {
        fn compute(&self) {
            for value in self.x {
                let bin = (value * self.counts.len() as f32) as usize;
                self.counts[if BUG { bin } else { bin.min(self.counts.len() - 1) }] += 1.0;
            }
        }
    } => "x: length 1, holding [1.0]";

    /// The table has no entry for the exponents of large floats.
    ExponentTable() {
        x: Input<f32>,
        #[edge(len = if BUG { 192 } else { 256 })]
        table: Input<[f32]>,
        found: Output<f32>,
    } {
        fn compute(&self) {
            self.found.set(self.table[(self.x.get().to_bits() >> 23 & 0xFF) as usize]);
        }
    } => "table: length 192";

    /// A subnormal has an exponent of 0, like zero.
    TinyFloat() {
        x: Input<Half>,
        #[edge(len = 31)]
        table: Input<[f32]>,
        found: Output<f32>,
    } {
        fn compute(&self) {
            let exponent = i32::from(self.x.get().to_bits() >> 10 & 31);
            let is_zero = if BUG { self.x.get() == 0.0 } else { exponent == 0 };
            self.found.set(if is_zero { 0.0 } else { self.table[(exponent - 1) as usize] });
        }
    } => "table: length 31";

    /// Equal elements get one rank, so a place stays unwritten.
    TiedRanks() {
        x: Input<[f32]>,
        #[edge(len = x.len())]
        sorted: Output<[f32]>,
    } {
        fn compute(&self) {
            for i in 0..self.x.len() {
                let is_before = |&j: &usize| self.x[j] < self.x[i] || !BUG && self.x[j] == self.x[i] && j < i;
                self.sorted[(0..self.x.len()).filter(is_before).count()] = self.x[i];
            }
        }
    } => "x: length 2;";

    /// Interpolation reads the entry after the last.
    NextEntry() {
        table: Input<[f32]>,
        #[edge(values = 0..table.len())]
        indices: Input<[u16]>,
        #[edge(len = indices.len())]
        out: Output<[f32]>,
    } {
        fn compute(&self) {
            for (i, index) in self.indices.iter().enumerate() {
                let next = usize::from(index) + 1;
                self.out[i] = self.table[if BUG { next } else { next.min(self.table.len() - 1) }];
            }
        }
    } => "table: length 1; indices: length 1;";

    /// The guard compares with a sign, which an index from 2^31 up passes.
    SignedGuard() {
        table: Input<[f32]>,
        index: u32,
        found: Output<f32>,
    } {
        fn compute(&self) {
            let len = self.table.len();
            let is_inside = if BUG { (self.index as i32) < len as i32 } else { (self.index as usize) < len };
            self.found.set(if is_inside { self.table[self.index as usize] } else { 0.0 });
        }
    } => "index: 2147483648";

    /// The scan for the end of a run has no bound, so it needs a long run at the end.
    EndlessRun(requires(x.len() >= 8)) {
        x: Input<[i32]>,
        run: Output<u32>,
    } {
        fn compute(&self) {
            let mut end = 1;
            while (BUG || end < self.x.len()) && self.x[end] == self.x[0] {
                end += 1;
            }
            self.run.set(end as u32);
        }
    } => "x: length 8;";

    /// The least value has no magnitude.
    LeastMagnitude() {
        x: Input<[i8]>,
        #[edge(len = if BUG { 128 } else { 129 })]
        seen: InOut<[bool]>,
    } {
        fn compute(&self) {
            for value in self.x {
                self.seen[usize::from(value.unsigned_abs())] = true;
            }
        }
    } => "x: length 1, holding [-128]";

    /// One of the modes that the contract allows writes nothing.
    MissingMode() {
        #[state(values = 1000..=1005)]
        mode: u32,
        out: Output<u32>,
    } {
        fn compute(&self) {
            if !BUG || self.mode != 1003 {
                self.out.set(self.mode);
            }
        }
    } => "mode: 1003";
}
