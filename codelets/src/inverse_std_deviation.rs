//! The reciprocal of a standard deviation, from its moments.

use vertex_runtime::prelude::*;

/// Computes `1 / sqrt((variance + eps) * scaleVar)` for each element, in float.
///
/// If `STABLE`, `power` is the variance, and `mean` gives only the shape. Otherwise the variance is
/// `power - mean^2`, or zero if rounding has made that negative.
#[vertex(
    name = "poplin::InverseStdDeviation",
    instances(f32, f32, [f32, Half], [true, false]),
    instances(Half, [f32, Half], Half, [true, false]),
    cycles = 6 + mean.row_lens().map(|len| 4 + 5 * len.div_ceil(2)).sum::<usize>()
)]
pub struct InverseStdDeviation<Mean: Float, Power: Float, Out: Float, const STABLE: bool> {
    /// The means.
    #[rows(align = 2 * size_of::<Mean>())]
    mean: Rows<Input<[Mean]>>,
    /// The mean squares, or the variances.
    #[edge(layout = OnePtr, len = mean.len())]
    #[rows(layout = OnePtr, align = 2 * size_of::<Power>(), len = mean[row].len())]
    power: Rows<Input<[Power]>>,
    /// The results.
    #[edge(layout = OnePtr, len = mean.len())]
    #[rows(layout = OnePtr, align = 4, len = mean[row].len())]
    i_std_dev: Rows<Output<[Out]>>,
    /// `m / (m - 1)` for an unbiased estimate over `m` samples, and otherwise 1.
    scale_var: f32,
    /// Keeps the divisor from zero.
    eps: f32,
}

#[vertex]
impl<Mean: Float, Power: Float, Out: Float, const STABLE: bool> InverseStdDeviation<Mean, Power, Out, STABLE> {
    fn compute(&self) {
        for row in 0..self.mean.len() {
            let (means, powers, results) = (self.mean[row], self.power[row], self.i_std_dev[row]);
            lanes(means.len()).each(|i| {
                let mut variance = powers[i].widen();
                if !STABLE {
                    let mean = means[i].widen();
                    variance -= mean * mean;
                    // Not `max`, which would hide a NaN.
                    variance = variance.lt(0.0).select(0.0, variance);
                }
                results[i] = ((variance + self.eps) * self.scale_var).rsqrt().narrow();
            });
        }
    }
}
