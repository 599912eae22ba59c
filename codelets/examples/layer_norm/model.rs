//! Layer normalisation in `f64`, and data to try it on.

use vertex_runtime::numbers::Half;

/// What three roundings to half can add up to, relative to one plus the sizes of the terms.
pub const TOLERANCE: f64 = 1.5e-3;

/// Values between -1.5 and 2.5, whose mean is not zero.
pub fn wave(len: usize, frequency: f64) -> Vec<Half> {
    (0..len).map(|at| Half::from_f32((0.5 + 2.0 * (frequency * at as f64).sin()) as f32)).collect()
}

/// The largest error in `results`, relative to one plus the sizes of its terms. NaN counts as the largest.
pub fn worst_error(results: &[Half], input: &[Half], scale: &[Half], bias: &[Half]) -> f64 {
    let (wide, width) = (|value: &Half| f64::from(value.to_f32()), scale.len());
    let errors = input.chunks(width).zip(results.chunks(width)).flat_map(|(row, results)| {
        let mean = row.iter().map(wide).sum::<f64>() / width as f64;
        let variance = row.iter().map(|value| (wide(value) - mean).powi(2)).sum::<f64>() / width as f64;
        (0..width).map(move |at| {
            let (scaled, shift) =
                ((wide(&row[at]) - mean) / (variance + 1e-6).sqrt() * wide(&scale[at]), wide(&bias[at]));
            ((wide(&results[at]) - scaled - shift) / (1.0 + scaled.abs() + shift.abs())).abs()
        })
    });
    errors.max_by(f64::total_cmp).unwrap_or(0.0)
}
