//! `A += scaleB * B` over rows.

use vertex_runtime::prelude::*;

/// Adds a multiple of one set of rows to another.
///
/// The product and the sum are taken in float, as the tile's accumulators take them, so a half is rounded only once.
#[vertex(
    name = "popops::ScaledAdd2D<T, T, T, CONSTRAINED>",
    instances([f32, Half], [false, true]),
    constraints(elem(a) != elem(b) if CONSTRAINED),
    assembly
)]
pub struct ScaledAdd2D<T: Float, const CONSTRAINED: bool> {
    /// The rows that are added to.
    #[edge(name = "A")]
    #[rows(layout = ShortSpan, align = 8)]
    a: Rows<InOut<[T]>>,
    /// The rows that are scaled.
    #[edge(name = "B", layout = OnePtr, len = a.len())]
    #[rows(layout = OnePtr, align = 8, len = a[row].len())]
    b: Rows<Input<[T]>>,
    /// The factor.
    scale_b: Input<T>,
}

#[vertex]
impl<T: Float, const CONSTRAINED: bool> ScaledAdd2D<T, CONSTRAINED> {
    fn compute(&self) {
        let scale = self.scale_b.get().widen();
        for row in 0..self.a.len() {
            let (sums, terms) = (self.a[row], self.b[row]);
            lanes(sums.len()).each(|i| sums[i] = (sums[i].widen() + terms[i].widen() * scale).narrow());
        }
    }
}
