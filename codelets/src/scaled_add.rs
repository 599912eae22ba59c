//! `A += scaleB * B` over rows, with the product and the sum each rounded to the element type.

use vertex_runtime::prelude::*;

/// Adds a multiple of one set of rows to another. The factor is a constant.
#[vertex(
    name = "popops::ScaledAdd2D<T, T, T, true, CONSTRAINED>",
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
    #[rows(layout = CompactPtr, align = 8, len = a[row].len())]
    b: Rows<Input<[T]>>,
    /// The factor.
    scale_b: T,
}

#[vertex]
impl<T: Float, const CONSTRAINED: bool> ScaledAdd2D<T, CONSTRAINED> {
    fn compute(&self) {
        add_scaled(self.a, self.b, self.scale_b);
    }
}

/// Adds a multiple of one set of rows to another. The factor is in a tensor.
#[vertex(name = "popops::ScaledAdd2D<T, T, T, false, false>", instances([f32, Half]), assembly)]
pub struct ScaledAdd2DByTensor<T: Float> {
    /// The rows that are added to.
    #[edge(name = "A")]
    #[rows(layout = ShortSpan, align = 8)]
    a: Rows<InOut<[T]>>,
    /// The rows that are scaled.
    #[edge(name = "B", layout = OnePtr, len = a.len())]
    #[rows(layout = CompactPtr, align = 8, len = a[row].len())]
    b: Rows<Input<[T]>>,
    /// The factor.
    scale_b: Input<T>,
}

#[vertex]
impl<T: Float> ScaledAdd2DByTensor<T> {
    fn compute(&self) {
        add_scaled(self.a, self.b, self.scale_b.get());
    }
}

#[vertex]
fn add_scaled<T: Float>(a: Rows<InOut<[T]>>, b: Rows<Input<[T], OnePtr>, OnePtr>, scale: T) {
    for row in 0..a.len() {
        let (sums, terms) = (a[row], b[row]);
        lanes(sums.len()).each(|i| sums[i] += terms[i] * scale);
    }
}
