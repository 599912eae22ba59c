//! A variable or a constant, and the tile that each of its elements is on.

use std::{collections::BTreeMap, ops::Range};

use super::interval::Interval;
use crate::numbers::{ElementType, Values};

#[derive(Debug)]
pub(super) struct Variable {
    pub name: String,
    pub element: ElementType,
    pub shape: Vec<usize>,
    /// The contents, if it is a constant.
    pub constant: Option<Values>,
    pub mapping: Mapping,
    /// Whether the host can do without it after a run, if the user has said so of this variable.
    pub is_transient: Option<bool>,
}

impl Variable {
    pub fn len(&self) -> u32 {
        self.shape.iter().product::<usize>() as u32
    }
}

/// `interval` as a message names it, by row-major positions in its variable.
pub(super) fn describe(variables: &[Variable], interval: Interval) -> String {
    let Interval { variable, start, end } = interval;
    let name = &variables[variable as usize].name;
    if interval.len() == 1 {
        format!("element {start} of `{name}`")
    } else {
        format!("elements {start}..{end} of `{name}`")
    }
}

/// The end and the tile of each mapped range of elements, by its start.
#[derive(Debug, Default)]
pub(super) struct Mapping(BTreeMap<u32, (u32, u32)>);

impl Mapping {
    /// Puts `elements` on `tile`, wherever they were before.
    pub fn assign(&mut self, elements: Range<u32>, tile: u32) {
        while let Some((&start, &(end, old))) = self.0.range(..elements.end).next_back()
            && end > elements.start
        {
            self.0.remove(&start);
            let remainders = [(start, elements.start), (elements.end, end)];
            self.0.extend(remainders.into_iter().filter(|(from, to)| from < to).map(|(from, to)| (from, (to, old))));
        }
        self.0.insert(elements.start, (elements.end, tile));
    }

    /// Passes all of `elements` to `visit`, in order and in ranges, each with its tile if it has one.
    pub fn visit(&self, elements: Range<u32>, mut visit: impl FnMut(Range<u32>, Option<u32>)) {
        let first = self.0.range(..=elements.start).next_back().map_or(0, |(&start, _)| start);
        let mut done = elements.start;
        let mut reach = |end: u32, tile| {
            let end = end.min(elements.end);
            if done < end {
                visit(std::mem::replace(&mut done, end)..end, tile);
            }
        };
        for (&start, &(end, tile)) in self.0.range(first..elements.end) {
            reach(start, None);
            reach(end, Some(tile));
        }
        reach(elements.end, None);
    }
}
