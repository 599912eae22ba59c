//! Where in a graph a finding arose.

use std::fmt::Write;

/// Where in a graph, and when, a finding first arose.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct InGraph {
    /// The name of the compute set.
    pub compute_set: String,
    /// How many vertices were added to the compute set before this one.
    pub vertex: usize,
    /// The iteration of each enclosing loop, outermost first, counted from 0.
    pub iterations: Vec<u64>,
    /// The variable that the finding's field is connected to. If it has no field, the first that the vertex writes.
    pub variable: Option<String>,
    /// The element of that variable, in row-major order. An access out of bounds has none.
    pub element: Option<usize>,
    /// The same element, as a position along each axis.
    pub index: Option<Vec<usize>>,
}

impl InGraph {
    /// One or two lines for the report of a finding, which concerns `field` if it has one.
    pub(super) fn describe(&self, field: Option<&str>) -> String {
        let mut text = format!("in vertex {} of compute set `{}`", self.vertex, self.compute_set);
        // Writing to a string cannot fail.
        let _ = match &self.iterations[..] {
            [] => Ok(()),
            [only] => write!(text, ", in iteration {only} of its loop"),
            nested => write!(text, ", in iterations {nested:?} of its loops, outermost first"),
        };
        let Some(variable) = &self.variable else { return text };
        let _ = match (field, self.element.zip(self.index.as_ref())) {
            (_, Some((element, index))) if index.len() > 1 => {
                write!(text, "\nthat is element {element} of `{variable}`, at {index:?}")
            }
            (_, Some((element, _))) => write!(text, "\nthat is element {element} of `{variable}`"),
            (Some(field), None) => write!(text, "\n`{field}` is connected to `{variable}`"),
            (None, None) => write!(text, "\nthe vertex writes `{variable}`"),
        };
        text
    }
}
