//! The softmax of rows that may be cut into parts: first each part's moments, then the normalised values.
//!
//! The moments of a part are its greatest element, and the sum of the exponentials of its elements less that.
//! Those exponentials are called weights here.

use vertex_runtime::{prelude::*, sweep::Case};

use crate::{
    estimate::{LOOP, shared, vectors},
    row_share::RowShare,
};

/// An element that is further than this below the greatest counts as zero. The least weight is then 8e-30, which is
/// still a normal float when it is divided by the sum of the longest row that a tensor can have.
const CUTOFF: f32 = 67.0;
/// The instructions for the weights of 64 bits of floats, with a load and a sum or a store.
const WEIGHT_INSTRUCTIONS: usize = 8;

/// The moments of each of some rows, or parts of rows.
#[vertex(instances([f32, Half]), cycles = moments_cycles::<T>(rows, width), generate = generate_rows)]
pub struct SoftmaxMoments<T: Float> {
    /// The rows, end to end.
    #[edge(layout = OnePtr, len = rows * width)]
    source: Input<[T]>,
    /// For each row, its greatest element and the sum of its weights.
    #[edge(layout = OnePtr, len = 2 * rows)]
    moments: Output<[f32]>,
    /// The number of rows.
    rows: usize,
    /// The length of each.
    width: usize,
}

#[vertex]
impl<T: Float> SoftmaxMoments<T> {
    fn compute(&self, worker: usize) {
        for row in (worker..self.rows).step_by(WORKERS) {
            let source = self.source.skip(row * self.width);
            // A part that is all masked with minus infinity must still have a finite peak to subtract.
            let peak = Float::max(lanes(self.width).max(|i| source[i].widen()), f32::MIN);
            self.moments[2 * row] = peak;
            self.moments[2 * row + 1] = lanes(self.width).sum(|i| weight(source[i].widen(), peak));
        }
    }
}

/// Divides the weight of each element by the sum for its whole row.
#[vertex(instances([f32, Half]), cycles = apply_cycles(rows, width, parts), generate = generate_moments)]
pub struct SoftmaxApply<T: Float> {
    /// The rows, end to end.
    #[edge(layout = OnePtr, len = rows * width)]
    source: Input<[T]>,
    /// For each row, the greatest element of each of its parts, and then the sum of each.
    #[edge(layout = OnePtr, len = 2 * rows * parts)]
    moments: Input<[f32]>,
    /// The results.
    #[edge(layout = OnePtr, align = 4, len = rows * width)]
    destination: Output<[T]>,
    /// The number of rows.
    rows: usize,
    /// The length of each, on this tile.
    width: usize,
    /// The number of parts in which the whole row's moments were taken.
    parts: usize,
}

#[vertex]
impl<T: Float> SoftmaxApply<T> {
    fn compute(&self, worker: usize) {
        let own = RowShare::new(self.rows, self.width, worker);
        for row in own.rows() {
            let (peaks, sums) =
                (self.moments.skip(2 * row * self.parts), self.moments.skip((2 * row + 1) * self.parts));
            let peak = lanes(self.parts).max(|i| peaks[i]);
            let total = lanes(self.parts).sum(|i| sums[i] * weight(peaks[i], peak));
            let (source, destination) = (self.source.skip(row * self.width), self.destination.skip(row * self.width));
            lanes(own.columns(row)).each(|i| destination[i] = (weight(source[i].widen(), peak) / total).narrow());
        }
    }
}

/// `e^(x - peak)`, or zero beyond the [`CUTOFF`]. Neither the difference nor the power can leave the normal floats.
#[vertex]
fn weight(x: Lanes<f32>, peak: f32) -> Lanes<f32> {
    let is_negligible = x.lt(peak - CUTOFF);
    is_negligible.select(0.0, (is_negligible.select(peak, x) - peak).exp())
}

pub(crate) const fn moments_cycles<T>(rows: usize, width: usize) -> usize {
    shared(rows, 2 * LOOP + 2 * vectors::<T>(width) + WEIGHT_INSTRUCTIONS * vectors::<f32>(width))
}

pub(crate) const fn apply_cycles(rows: usize, width: usize, parts: usize) -> usize {
    let totals = rows.div_ceil(WORKERS) * (3 * LOOP + (WEIGHT_INSTRUCTIONS + 2) * vectors::<f32>(parts));
    shared(vectors::<f32>(rows * width), WEIGHT_INSTRUCTIONS + 1) + WORKERS * totals
}

fn generate_rows(case: &mut Case) {
    let rows = case.below(9);
    case.set("rows", rows);
}

/// Sums must be positive, and these are right for no particular row.
fn generate_moments(case: &mut Case) {
    let (rows, parts) = (case.below(9), 1 + case.below(40));
    case.set("rows", rows);
    case.set("parts", parts);
    case.set("moments", Vec::from_iter((0..2 * rows * parts).map(|at| (1 + at % 4) as f32)));
}
