//! Bugs that show only at some addresses.

use vertex_runtime::prelude::*;

planted! {
    /// The quick path forgets the odd element.
    AlignedTail() {
        #[edge(len = out.len())]
        x: Input<[f32]>,
        out: Output<[f32]>,
    } {
        fn compute(&self) {
            let mut done = 0;
            if self.x.is_aligned(8) && self.out.is_aligned(8) {
                (0..self.x.len() / 2).for_each(|i| self.out.cast::<Float2>()[i] = self.x.cast::<Float2>()[i]);
                done = if BUG { self.x.len() } else { self.x.len() / 2 * 2 };
            }
            (done..self.x.len()).for_each(|i| self.out[i] = self.x[i]);
        }
    } => "x: length 1, aligned to 8; out: length 1, aligned to 8";

    /// It tests the alignment of one edge, and assumes that of the other.
    OneOfTwoTested() {
        x: Input<[Half]>,
        #[edge(len = x.len())]
        out: Output<[Half]>,
    } {
        fn compute(&self) {
            let is_wide = self.x.is_aligned(8) && (BUG || self.out.is_aligned(8));
            let groups = if is_wide { self.x.len() / 4 } else { 0 };
            (0..groups).for_each(|i| self.out.cast::<Half4>()[i] = self.x.cast::<Half4>()[i]);
            (4 * groups..self.x.len()).for_each(|i| self.out[i] = self.x[i]);
        }
    } => "x: length 4, aligned to 8; out: length 4";

    /// It asks whether the wrong edge starts on a word.
    WrongEdgeIsSafe() {
        x: Input<[Half]>,
        #[edge(len = x.len())]
        out: Output<[Half]>,
    } {
        fn compute(&self, team: Team) {
            let team = if BUG { team.word_safe_for(self.x) } else { team.word_safe_for(self.out) };
            team.split(self.x.len()).each(|i| self.out[i] = self.x[i]);
        }
    } => "x: length 5, aligned to 4; out: length 5";

    /// A word's alignment is not enough for four halves.
    WeakTest() {
        x: InOut<[Half]>,
    } {
        fn compute(&self) {
            if self.x.is_aligned(if BUG { 4 } else { 8 }) && self.x.len() >= 4 {
                self.x.cast::<Half4>()[0] = Half4::splat(Half::ZERO);
            }
        }
    } => "x: length 4, aligned to 4";

    /// It takes the first row's alignment for that of all.
    FirstRowTested() {
        rows: Rows<InOut<[f32]>>,
    } {
        fn compute(&self) {
            for row in self.rows.iter() {
                if row.len() >= 2 && if BUG { self.rows[0] } else { row }.is_aligned(8) {
                    row.cast::<Float2>()[0] *= 0.5;
                }
            }
        }
    } => "rows of lengths [0, 2], in turn";
}
