//! The rows of a table of steps. In a long program, one row stands for the same step of every layer.

use std::cmp::Reverse;

use crate::graph::{EdgeCopies, Step, Traffic, group_by_pattern};

/// A program with no more steps than this has a row for each.
pub(super) const MOST_UNGROUPED: usize = 20;

/// One step, or several whose names differ only in the numbers of their scopes. Its figures are for one run of each.
pub(super) struct StepRow<'a> {
    pub name: String,
    pub steps: Vec<&'a Step>,
}

/// The rows for `steps`, in the order of their first members.
pub(super) fn step_rows(steps: &[Step]) -> Vec<StepRow<'_>> {
    if steps.len() <= MOST_UNGROUPED {
        return steps.iter().map(|step| StepRow { name: step.name.clone(), steps: vec![step] }).collect();
    }
    let groups = group_by_pattern(steps, |&step| &step.name).into_iter().flat_map(|(name, mut steps)| {
        steps.sort_by_key(|step| (step.kind as u8, step.runs));
        let alike = steps.chunk_by(|a, b| (a.kind, a.runs) == (b.kind, b.runs));
        Vec::from_iter(alike.map(|steps| StepRow { name: name.clone(), steps: steps.to_vec() }))
    });
    groups.collect()
}

/// The `most` of `rows` that cost most, in their order. A row of unknown cost counts as the dearest.
pub(super) fn dearest<'r, 'a>(rows: &'r [StepRow<'a>], most: usize) -> Vec<&'r StepRow<'a>> {
    let mut order = Vec::from_iter(0..rows.len());
    let cost = |row: &StepRow<'_>| [row.all_cycles(), row.total(Step::cycles)].map(|it| it.unwrap_or(u64::MAX));
    order.sort_by_cached_key(|&at| Reverse((cost(&rows[at]), rows[at].vertices())));
    order.truncate(most);
    order.sort_unstable();
    order.into_iter().map(|at| &rows[at]).collect()
}

impl<'a> StepRow<'a> {
    /// The first of its steps, whose kind and number of runs the others have too.
    pub fn first(&self) -> &'a Step {
        self.steps[0]
    }

    /// Its name, with the number of its steps if there are several.
    pub fn title(&self) -> String {
        super::counted_name(&self.name, self.steps.len())
    }

    fn total(&self, figure: impl Fn(&Step) -> Option<u64>) -> Option<u64> {
        self.steps.iter().try_fold(0_u64, |sum, step| Some(sum.saturating_add(figure(step)?)))
    }

    pub fn vertices(&self) -> usize {
        self.steps.iter().map(|step| step.vertices()).sum()
    }

    pub fn compute_cycles(&self) -> Option<u64> {
        self.total(Step::compute_cycles)
    }

    pub fn traffic(&self) -> Traffic {
        self.steps.iter().fold(Traffic::default(), |sum, step| sum + step.traffic)
    }

    /// The most that is live on one tile in any of its steps.
    pub fn most_live(&self) -> usize {
        self.steps.iter().map(|step| step.most_live_on_a_tile).fold(0, usize::max)
    }

    /// The estimate for all of its runs.
    pub fn all_cycles(&self) -> Option<u64> {
        Some(self.total(Step::cycles)?.saturating_mul(self.first().runs))
    }

    /// The part of the whole chip's time in it that tiles spend computing, and not waiting for the slowest.
    pub fn balance(&self, tiles: usize) -> Option<f64> {
        let slowest = self.compute_cycles().filter(|&cycles| cycles > 0)?;
        let loads = self.steps.iter().flat_map(|step| &step.tiles).filter_map(|load| load.cycles);
        Some(loads.map(|cycles| cycles as f64).sum::<f64>() / (slowest as f64 * tiles as f64))
    }

    /// The edges that its steps copy, summed for each field and reason.
    pub fn copies(&self) -> Vec<EdgeCopies> {
        let mut sums: Vec<EdgeCopies> = Vec::new();
        for copies in self.steps.iter().flat_map(|step| &step.copies) {
            let key = (&copies.vertex, copies.field, copies.reason);
            match sums.iter_mut().find(|sum| (&sum.vertex, sum.field, sum.reason) == key) {
                Some(sum) => (sum.edges, sum.bytes) = (sum.edges + copies.edges, sum.bytes + copies.bytes),
                None => sums.push(copies.clone()),
            }
        }
        sums
    }
}
