//! Intervals: consecutive elements of one variable. Every view is a list of them.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Interval {
    pub variable: u32,
    pub start: u32,
    pub end: u32,
}

impl Interval {
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// The elements at `range`, counted from its start.
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start as u32, end: self.start + range.end as u32, ..self }
    }

    /// The elements that it has in common with `other`.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let common = Self { start: self.start.max(other.start), end: self.end.min(other.end), ..self };
        (self.variable == other.variable && common.start < common.end).then_some(common)
    }

    /// Appends it to the list `intervals[first..]`, or extends the last of that list if this continues it.
    pub fn append_to(self, intervals: &mut Vec<Self>, first: usize) {
        match intervals[first..].last_mut() {
            Some(last) if (last.variable, last.end) == (self.variable, self.start) => last.end = self.end,
            _ => intervals.push(self),
        }
    }
}

/// A sequence of intervals in which an element can be found by its position.
#[derive(Debug)]
pub(super) struct IntervalList(Vec<(usize, Interval)>);

impl IntervalList {
    pub fn new(intervals: Vec<Interval>) -> Self {
        let mut end = 0;
        let with_start = |interval: Interval| {
            end += interval.len();
            (end - interval.len(), interval)
        };
        Self(intervals.into_iter().map(with_start).collect())
    }

    /// The intervals that hold the elements at `positions`.
    pub fn cut(&self, positions: Range<usize>) -> impl Iterator<Item = Interval> {
        let Range { start: from, end: to } = positions;
        let first = self.0.partition_point(|&(start, interval)| start + interval.len() <= from);
        let touched = self.0[first..].iter().take_while(move |&&(start, _)| start.max(from) < to);
        touched.map(move |&(start, interval)| interval.part(from.saturating_sub(start)..interval.len().min(to - start)))
    }
}

/// A set of elements, as sorted intervals of which no two touch.
#[derive(Clone, Default)]
pub(super) struct IntervalSet(Vec<Interval>);

impl IntervalSet {
    pub fn new(mut intervals: Vec<Interval>) -> Self {
        intervals.sort_unstable();
        intervals.dedup_by(|next, kept| {
            let touches = next.variable == kept.variable && next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(intervals)
    }

    /// The variables that have elements in the set. One may come several times.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|interval| interval.variable as usize)
    }

    /// The elements of the variables that are `chosen`.
    pub fn of_variables(&self, chosen: impl Fn(usize) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|interval| chosen(interval.variable as usize)).collect())
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new([&self.0[..], &other.0].concat())
    }

    /// The elements that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &(mut rest) in &self.0 {
            for hole in other.overlaps_of(rest) {
                left.push(Interval { end: hole.start, ..rest });
                rest.start = hole.end;
            }
            left.push(rest);
        }
        left.retain(|interval| interval.len() > 0);
        Self(left)
    }

    /// The parts of `interval` that are in the set, in order.
    fn overlaps_of(&self, interval: Interval) -> impl Iterator<Item = Interval> {
        let at = self.0.partition_point(|own| (own.variable, own.end) <= (interval.variable, interval.start));
        self.0[at..].iter().map_while(move |own| own.overlap(interval))
    }

    pub fn overlaps(&self, intervals: &[Interval]) -> bool {
        !self.0.is_empty() && intervals.iter().any(|&interval| self.overlaps_of(interval).next().is_some())
    }

    pub fn contains(&self, intervals: &[Interval]) -> bool {
        intervals.iter().all(|&interval| self.overlaps_of(interval).next() == Some(interval))
    }
}

/// Passes each interval that is written twice to `visit`, with its two writers in the order of their starts.
pub(super) fn for_each_overlap<W: Copy + Ord>(mut writes: Vec<(Interval, W)>, mut visit: impl FnMut(Interval, [W; 2])) {
    writes.sort_unstable();
    let Some((&(mut furthest), rest)) = writes.split_first() else { return };
    for &(interval, writer) in rest {
        if let Some(overlap) = interval.overlap(furthest.0) {
            visit(overlap, [furthest.1, writer]);
        }
        if (interval.variable, interval.end) > (furthest.0.variable, furthest.0.end) {
            furthest = (interval, writer);
        }
    }
}
