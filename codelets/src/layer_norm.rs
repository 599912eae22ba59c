//! Layer normalisation of rows of halves: first each row's moments, then the normalised values.
//!
//! The moments take three stages, with a barrier between, which pass partial sums through 24 floats of scratch:
//!
//! | Stage | Reads | Writes |
//! |---|---|---|
//! | 0 | the row | a pair of sums for each worker, in `scratch[0..12]` |
//! | 1 | the row and those sums | a pair of sums of centred squares for each worker, in `scratch[12..24]` |
//! | 2 or more | all of the scratch | the mean and the biased variance |

use vertex_runtime::{prelude::*, sweep::Case};

/// Floats in the scratch of the moments.
pub const SCRATCH: usize = 2 * PARTIALS;
/// Partial sums that one stage leaves.
const PARTIALS: usize = 2 * WORKERS;
/// Added to the variance.
const EPSILON: f32 = 1e-6;

/// One stage of the mean and variance of a row.
#[vertex(requires(width > 0, width % 4 == 0), cycles = stage_cycles(width, stage, false), generate = generate_stage)]
pub struct LayerNormMoments {
    /// The row.
    #[edge(layout = OnePtr, len = width)]
    source: Input<[Half]>,
    /// The mean and the variance, after the last stage.
    #[edge(layout = OnePtr, len = 2, allow(unwritten_output))]
    destination: Output<[f32]>,
    /// The length of the row.
    width: usize,
    /// Partial sums, kept from stage to stage.
    #[edge(layout = OnePtr, len = SCRATCH)]
    scratch: InOut<[f32]>,
    /// 0, 1 or 2.
    stage: usize,
}

#[vertex]
impl LayerNormMoments {
    fn compute(&self, team: Team) {
        let (row, scratch) = (self.source.slice(0..self.width), self.scratch.slice(0..SCRATCH));
        match self.stage {
            0 => sum(team, row, scratch),
            1 => sum_squares(team, row, scratch),
            _ => finish(team, self.width, scratch, self.destination),
        }
    }
}

/// One stage of the mean and variance of the sum of two rows, which stage 0 also stores.
#[vertex(requires(width > 0, width % 4 == 0), cycles = stage_cycles(width, stage, true), generate = generate_added_stage)]
pub struct AddLayerNormMoments {
    /// The first row.
    #[edge(layout = OnePtr, len = width)]
    source: Input<[Half]>,
    /// The mean and the variance, after the last stage.
    #[edge(layout = OnePtr, len = 2, allow(unwritten_output))]
    destination: Output<[f32]>,
    /// The length of each row.
    width: usize,
    /// Partial sums, kept from stage to stage.
    #[edge(layout = OnePtr, len = SCRATCH)]
    scratch: InOut<[f32]>,
    /// 0, 1 or 2.
    stage: usize,
    /// The second row.
    #[edge(layout = OnePtr, len = width)]
    right: Input<[Half]>,
    /// Their sum, which stage 0 writes and stage 1 reads.
    #[edge(layout = OnePtr, len = width, allow(unwritten_output, stale_output))]
    residual: Output<[Half]>,
}

#[vertex]
impl AddLayerNormMoments {
    fn compute(&self, team: Team) {
        let (residual, scratch) = (self.residual.slice(0..self.width), self.scratch.slice(0..SCRATCH));
        match self.stage {
            0 => add_and_sum(team, self.source, self.right, residual, scratch),
            1 => sum_squares(team, residual.as_input(), scratch),
            _ => finish(team, self.width, scratch, self.destination),
        }
    }
}

/// The mean and variance of each of many rows: all three stages, with the supervisor as the barrier.
#[vertex(requires(width > 0, width % 4 == 0), cycles = 126 + rows * row_cycles(width))]
pub struct LayerNormMomentsSupervisor {
    /// The rows, end to end.
    #[edge(layout = OnePtr, len = rows * width)]
    source: Input<[Half]>,
    /// A mean and a variance for each row.
    #[edge(layout = OnePtr, len = 2 * rows)]
    destination: Output<[f32]>,
    /// The number of rows.
    rows: usize,
    /// The length of each.
    width: usize,
    /// Partial sums. It needs no contents, and none are meant to be read.
    #[edge(layout = OnePtr, len = SCRATCH, allow(unwritten_output))]
    scratch: Output<[f32]>,
}

#[vertex]
impl LayerNormMomentsSupervisor {
    fn compute(&self, supervisor: Supervisor) {
        let scratch = self.scratch.slice(0..SCRATCH);
        for row in 0..self.rows {
            let values = self.source.slice(row * self.width..(row + 1) * self.width);
            supervisor.run_all(|team| sum(team, values, scratch));
            supervisor.run_all(|team| sum_squares(team, values, scratch));
            supervisor.run_all(|team| finish(team, self.width, scratch, self.destination.skip(2 * row)));
        }
    }
}

/// Normalises rows, and then scales and shifts each column in half.
#[vertex(
    requires(width > 0, width % 4 == 0, parts >= 1),
    cycles = 774 + rows * (402 + 54 * parts + 72 * width.div_ceil(24))
)]
pub struct LayerNormApply {
    /// The rows, end to end.
    #[edge(layout = OnePtr, len = rows * width)]
    source: Input<[Half]>,
    /// The factor for each column.
    #[edge(layout = OnePtr, len = width)]
    scale: Input<[Half]>,
    /// The shift for each column.
    #[edge(layout = OnePtr, len = width)]
    bias: Input<[Half]>,
    /// For each row, the mean and the variance of each of its parts, which must be equally wide.
    #[edge(layout = OnePtr, len = 2 * rows * parts)]
    moments: Input<[f32]>,
    /// The results.
    #[edge(layout = OnePtr, len = rows * width)]
    destination: Output<[Half]>,
    /// The number of rows.
    rows: usize,
    /// The length of each, on this tile.
    width: usize,
    /// The number of parts in which the whole row's moments were taken.
    parts: usize,
}

#[vertex]
impl LayerNormApply {
    fn compute(&self, team: Team) {
        let team = team.word_safe_for(self.destination);
        // Each row's statistics are a long chain of divisions. Taken for several rows first, the chains overlap.
        let mut statistics = [(0.0, 0.0); 8];
        for row in 0..self.rows {
            if row % statistics.len() == 0 {
                for (ahead, row) in statistics.iter_mut().zip(row..self.rows) {
                    *ahead = self.statistics(row);
                }
            }
            let (mean, inverse_deviation) = statistics[row % statistics.len()];
            let (source, destination) = (self.source.skip(row * self.width), self.destination.skip(row * self.width));
            team.split(self.width).each(|i| {
                let normal: Lanes<Half> = ((source[i].widen() - mean) * inverse_deviation).narrow();
                destination[i] = normal * self.scale[i] + self.bias[i];
            });
        }
    }

    /// The mean and the inverse deviation of a whole row, from those of its parts.
    fn statistics(&self, row: usize) -> (f32, f32) {
        let moments = self.moments.skip(2 * row * self.parts).cast::<[f32; 2]>().slice(0..self.parts);
        let (mut mean, mut variance) = (0.0, 0.0);
        for [part_mean, _] in moments {
            mean += part_mean;
        }
        mean /= self.parts as f32;
        for [part_mean, part_variance] in moments {
            variance += part_variance + (part_mean - mean) * (part_mean - mean);
        }
        (mean, Float::rsqrt(variance / self.parts as f32 + EPSILON))
    }
}

#[vertex]
fn sum<const KEPT: bool>(team: Team, row: Input<[Half]>, scratch: InOutIf<KEPT, [f32]>) {
    team.sum(row.len(), |i| row[i].widen()).store::<2>(scratch);
}

#[vertex]
fn add_and_sum(
    team: Team,
    left: Input<[Half], OnePtr>,
    right: Input<[Half], OnePtr>,
    row: Output<[Half]>,
    scratch: InOut<[f32]>,
) {
    let sums = team.word_safe_for(row).sum(row.len(), |i| {
        let rounded = left[i] + right[i];
        row[i] = rounded;
        rounded.widen()
    });
    sums.store::<2>(scratch);
}

#[vertex]
fn sum_squares<const KEPT: bool>(team: Team, row: Input<[Half]>, scratch: InOutIf<KEPT, [f32]>) {
    let mean = average(scratch.as_input(), row.len());
    let squares = team.sum(row.len(), |i| {
        let centred = row[i].widen() - mean;
        centred * centred
    });
    squares.store::<2>(scratch.skip(PARTIALS));
}

#[vertex]
fn finish<const KEPT: bool>(team: Team, width: usize, scratch: InOutIf<KEPT, [f32]>, moments: Output<[f32], OnePtr>) {
    team.leader(|| {
        moments[0] = average(scratch.as_input(), width);
        moments[1] = average(scratch.skip(PARTIALS).as_input(), width);
    });
}

/// The total of one stage's partial sums, over `width`.
#[vertex]
fn average(partials: Input<[f32]>, width: usize) -> f32 {
    let pairs = partials.cast::<[f32; PARTIALS]>()[0];
    let (mut even, mut odd) = (0.0, 0.0);
    for worker in 0..WORKERS {
        (even, odd) = (even + pairs[2 * worker], odd + pairs[2 * worker + 1]);
    }
    (even + odd) / width as f32
}

/// The cycles of all three stages for one row.
fn row_cycles(width: usize) -> usize {
    let is_wide = width >= 96 && width.is_multiple_of(8);
    1080 + if is_wide { 24 + 12 * width.div_ceil(48) + 30 * width.div_ceil(24) } else { 48 * width.div_ceil(12) }
}

/// The estimate is for the three stages together, so the first carries all of it.
fn stage_cycles(width: usize, stage: usize, adds: bool) -> usize {
    let adding = if adds { 108 + 24 * width.div_ceil(48) } else { 0 };
    if stage == 0 { 126 + row_cycles(width) + adding } else { 0 }
}

fn generate_stage(case: &mut Case) {
    let stage = case.below(3);
    case.set("stage", stage);
}

/// Stage 1 reads what stage 0 left in `residual`.
fn generate_added_stage(case: &mut Case) {
    generate_stage(case);
    let width = 4 * (1 + case.size());
    case.set("width", width);
    case.fill("residual", width);
}
