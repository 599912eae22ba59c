//! Element-wise sums of partial results.

use vertex_runtime::prelude::*;

/// Sums `numPartials` rows, element by element, in float.
#[vertex(
    name = "poplin::ReduceAdd<Out, Partial, false, CONSTRAINED>",
    instances([f32, Half], [f32, Half], false),
    cycles = cycles_of_rows::<Out, Partial>(num_elems, num_partials),
    assembly
)]
pub struct ReduceAdd<Out: Float, Partial: Float, const CONSTRAINED: bool> {
    /// The rows to add up.
    #[edge(layout = CompactPtr, align = 4, len = num_partials)]
    #[rows(layout = OnePtr, align = if CONSTRAINED { 16 } else { 8 }, interleaved = CONSTRAINED, len = num_elems)]
    partials: Rows<Input<[Partial]>>,
    /// Their sum.
    #[edge(layout = CompactPtr, align = 8, len = num_elems)]
    out: Output<[Out]>,
    /// The number of rows.
    #[state(stored = u16)]
    num_partials: usize,
    /// The length of each.
    #[state(stored = u16)]
    num_elems: usize,
}

#[vertex]
impl<Out: Float, Partial: Float, const CONSTRAINED: bool> ReduceAdd<Out, Partial, CONSTRAINED> {
    fn compute(&self, team: Team) {
        team.split(self.num_elems).each(|i| {
            let mut sum = Lanes::splat(0.0);
            for row in 0..self.num_partials {
                sum += self.partials[row][i].widen();
            }
            self.out[i] = sum.narrow();
        });
    }
}

/// Adds `numPartials` rows, which lie end to end in one edge, to an initial row, in float.
#[vertex(
    name = "poplin::ReduceAdd<Out, Partial, true, CONSTRAINED>",
    instances([f32, Half], [f32, Half], [false, true]),
    cycles = cycles_of_one_edge::<Out, Partial>(num_elems, num_partials, CONSTRAINED),
    assembly
)]
pub struct ReduceAddSingleInput<Out: Float, Partial: Float, const CONSTRAINED: bool> {
    /// The rows after the first.
    #[edge(layout = CompactPtr, align = if CONSTRAINED { 16 } else { 8 }, interleaved = CONSTRAINED,
           len = num_partials * num_elems)]
    partials: Input<[Partial]>,
    /// The sum of all the rows.
    #[edge(layout = CompactPtr, align = 8, len = num_elems)]
    out: Output<[Out]>,
    /// The number of rows, not counting the first.
    #[state(stored = u16)]
    num_partials: usize,
    /// The length of each.
    #[state(stored = u16)]
    num_elems: usize,
    /// The first row.
    #[edge(layout = CompactPtr, align = 8, len = num_elems)]
    initial_partial: Input<[Partial]>,
}

#[vertex]
impl<Out: Float, Partial: Float, const CONSTRAINED: bool> ReduceAddSingleInput<Out, Partial, CONSTRAINED> {
    fn compute(&self, team: Team) {
        team.split(self.num_elems).each(|i| {
            let mut sum = self.initial_partial[i].widen();
            for row in 0..self.num_partials {
                sum += self.partials[row * self.num_elems + i].widen();
            }
            self.out[i] = sum.narrow();
        });
    }
}

/// The elements in one of the assembly's 128-bit groups, and the cycles that it spends on a group apart from its rows.
const fn group_and_overhead<Out, Partial>() -> (usize, usize) {
    let overhead = 6 + (size_of::<Out>() == 4) as usize + 2 * (size_of::<Partial>() == 2) as usize;
    (16 / size_of::<Partial>(), overhead)
}

fn cycles_of_rows<Out, Partial>(elements: usize, rows: usize) -> usize {
    let (group, overhead) = group_and_overhead::<Out, Partial>();
    let loops = elements / group + (elements % group).count_ones() as usize;
    let (rounds, tail) = match (loops % WORKERS, elements % group) {
        (0, _) => (loops / WORKERS, 0),
        (_, 0) => (loops / WORKERS + 1, 0),
        _ => (loops / WORKERS, 2 * rows + if group == 4 { 13 } else { 11 }),
    };
    WORKERS * (32 + tail + rounds * (3 * rows + overhead))
}

fn cycles_of_one_edge<Out, Partial>(elements: usize, rows: usize, constrained: bool) -> usize {
    let (group, overhead) = group_and_overhead::<Out, Partial>();
    let each_group = if constrained { rows } else { 2 * rows } + overhead + 1;
    33 + WORKERS * (20 + (elements / group).div_ceil(WORKERS) * each_group)
}
