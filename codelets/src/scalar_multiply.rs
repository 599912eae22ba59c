//! A tensor of halves times one float.
//!
//! If the float survives rounding to half within `tolerance`, the product is taken in half. Otherwise it is taken
//! in float and rounded once.

use vertex_runtime::prelude::*;

/// Multiplies a vector by a scalar.
#[vertex(name = "popops::ScalarMultiply1D<half, float>", cycles = cycles_1d(in1.len()), assembly)]
pub struct ScalarMultiply1D {
    /// The vector.
    #[edge(align = 8)]
    in1: Input<[Half]>,
    /// The scalar.
    #[edge(layout = OnePtr, len = 1)]
    in2: Input<[f32]>,
    /// The relative error below which the scalar is rounded to half.
    tolerance: f32,
    /// The products.
    #[edge(layout = OnePtr, align = 8, len = in1.len())]
    out: Output<[Half]>,
}

#[vertex]
impl ScalarMultiply1D {
    fn compute(&self, team: Team) {
        let scale = effective_scale(self.in2[0], self.tolerance);
        team.split(self.in1.len()).each(|i| self.out[i] = (self.in1[i].widen() * scale).narrow());
    }
}

/// Multiplies a vector by a scalar, in place. Unlike the other forms, it never rounds the scalar.
#[vertex(name = "popops::ScalarMultiply1DInplace<half, float>", cycles = cycles_1d(in1_out.len()), assembly)]
pub struct ScalarMultiply1DInplace {
    /// The vector, and then the products.
    #[edge(align = 8)]
    in1_out: InOut<[Half]>,
    /// The scalar.
    #[edge(layout = OnePtr, len = 1)]
    in2: Input<[f32]>,
    /// Has no effect on the result.
    tolerance: f32,
}

#[vertex]
impl ScalarMultiply1DInplace {
    fn compute(&self, team: Team) {
        let scale = self.in2[0];
        team.split(self.in1_out.len()).each(|i| self.in1_out[i] = (self.in1_out[i].widen() * scale).narrow());
    }
}

/// Multiplies rows by a scalar.
#[vertex(name = "popops::ScalarMultiply2D<half, float>", cycles = 37 + cycles_of_rows(in1.row_lens()), assembly)]
pub struct ScalarMultiply2D {
    /// The rows.
    #[rows(align = 8)]
    in1: Rows<Input<[Half]>>,
    /// The scalar.
    #[edge(layout = OnePtr, len = 1)]
    in2: Input<[f32]>,
    /// The relative error below which the scalar is rounded to half.
    tolerance: f32,
    /// The products.
    #[edge(layout = OnePtr, len = in1.len())]
    #[rows(layout = OnePtr, align = 8, len = in1[row].len())]
    out: Rows<Output<[Half]>>,
}

#[vertex]
impl ScalarMultiply2D {
    fn compute(&self) {
        let scale = effective_scale(self.in2[0], self.tolerance);
        for row in 0..self.in1.len() {
            let (values, products) = (self.in1[row], self.out[row]);
            lanes(values.len()).each(|i| products[i] = (values[i].widen() * scale).narrow());
        }
    }
}

/// Multiplies rows by a scalar, in place.
#[vertex(
    name = "popops::ScalarMultiply2DInplace<half, float>",
    cycles = 36 + cycles_of_rows(in1_out.row_lens()),
    assembly
)]
pub struct ScalarMultiply2DInplace {
    /// The rows, and then the products.
    #[rows(align = 8)]
    in1_out: Rows<InOut<[Half]>>,
    /// The scalar.
    #[edge(layout = OnePtr, len = 1)]
    in2: Input<[f32]>,
    /// The relative error below which the scalar is rounded to half.
    tolerance: f32,
}

#[vertex]
impl ScalarMultiply2DInplace {
    fn compute(&self) {
        let scale = effective_scale(self.in2[0], self.tolerance);
        for row in self.in1_out.iter() {
            lanes(row.len()).each(|i| row[i] = (row[i].widen() * scale).narrow());
        }
    }
}

/// `scale` rounded to half, if that is in range and loses strictly less than `tolerance` of it, and otherwise as it is.
///
/// The product of two halves is exact in float, so one loop in float serves both cases.
#[vertex]
fn effective_scale(scale: f32, tolerance: f32) -> f32 {
    let rounded = Half::nearest(scale);
    let accurate = scale.abs() <= Half::MAX.to_f32() && (rounded - scale).abs() < scale.abs() * tolerance;
    if accurate { rounded } else { scale }
}

/// A worker's cycles for so many groups of four, and then so many single elements.
fn cycles_of_span(groups: usize, singles: usize) -> usize {
    let of_groups = if groups == 0 { 1 } else { 5 * groups + 3 };
    of_groups + [1, 14, 13, 19][singles]
}

fn cycles_1d(len: usize) -> usize {
    let last_worker = (len % 24).checked_sub(1).map(|index| index / 4);
    let of_worker =
        |worker| cycles_of_span((len + 20 - 4 * worker) / 24, if Some(worker) == last_worker { len % 4 } else { 0 });
    WORKERS * (51 + (0..WORKERS).map(of_worker).fold(0, usize::max))
}

fn cycles_of_rows(lens: impl Iterator<Item = usize>) -> usize {
    lens.map(|len| 17 + cycles_of_span(len / 4, len % 4)).sum()
}
