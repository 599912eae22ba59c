//! A finding, and the two ways in which a launch ends.

use std::fmt;

use super::{InGraph, Kind, Level, Location};

/// Whether a finding failed the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Severity {
    /// It did.
    Error,
    /// It did not.
    Warning,
}

impl Severity {
    pub(crate) fn at(level: Level) -> Option<Self> {
        match level {
            Level::Allow => None,
            Level::Warn => Some(Self::Warning),
            Level::Deny => Some(Self::Error),
        }
    }
}

/// Who did what, and on which line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Access {
    /// The worker. Fast mode does not keep track, and the supervisor is none.
    pub worker: Option<u8>,
    /// The place in the codelet.
    pub location: Option<Location>,
    /// What happened there, such as "worker 1 writes it".
    pub label: String,
}

impl Access {
    /// `worker` doing `what` at `location`.
    pub(crate) fn by(worker: Option<u8>, location: Location, what: &str) -> Self {
        let who = worker.map_or("this".to_owned(), |worker| format!("worker {worker}"));
        Self { worker, location: Some(location), label: format!("{who} {what}") }
    }
}

/// One thing that went wrong in a launch, or would on hardware.
///
/// `Display` renders it with a source excerpt and a hint, and the alternate form `{:#}` adds terminal colours.
///
/// ```
/// use vertex_runtime::{finding::Kind, prelude::*};
///
/// #[vertex]
/// struct PastTheEnd {
///     x: InOut<[f32]>,
/// }
///
/// #[vertex]
/// impl PastTheEnd {
///     fn compute(&self) {
///         self.x[self.x.len()] = 0.0;
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(PastTheEnd::binding().x([1.0, 2.0]))?;
/// let fault = tile.run(&launch).unwrap_err();
/// let finding = &fault.findings[0];
/// assert_eq!((finding.kind, finding.field, finding.element), (Kind::OutOfBounds, Some("x"), Some(2)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// What kind of thing it is.
    pub kind: Kind,
    /// Whether it failed the launch.
    pub severity: Severity,
    /// One line that says what happened.
    pub message: String,
    /// The name of the instantiation.
    pub vertex: String,
    /// The tile, in a graph.
    pub tile: Option<usize>,
    /// The compute set, the loops and the variable, in a graph.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub in_graph: Option<Box<InGraph>>,
    /// The field that it concerns.
    pub field: Option<&'static str>,
    /// The row of that field.
    pub row: Option<usize>,
    /// The element of that field or row. An access out of bounds can be before the first.
    pub element: Option<i64>,
    /// The tile address.
    pub address: Option<u32>,
    /// The access that raised it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub access: Access,
    /// The earlier access of a race.
    pub other: Option<Access>,
    /// How many times it happened. The rest describes the first.
    pub count: u64,
    /// The remedy, where it is not the usual one of its kind.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) hint: Option<&'static str>,
}

impl Finding {
    pub(crate) fn new(kind: Kind, severity: Severity, vertex: String, message: String, access: Access) -> Self {
        let (tile, field, row, element, address, other) = (None, None, None, None, None, None);
        Self {
            kind,
            severity,
            message,
            vertex,
            tile,
            in_graph: None,
            field,
            row,
            element,
            address,
            access,
            other,
            count: 1,
            hint: None,
        }
    }

    /// The same finding, as one of the vertex with this number in a compute set.
    #[cfg(feature = "graph")]
    pub(crate) fn of_vertex(self, number: u32) -> Self {
        Self { in_graph: Some(Box::new(InGraph { vertex: number as usize, ..InGraph::default() })), ..self }
    }

    /// Adds this to `findings`, or to the count of the one there that it repeats.
    pub fn collapse_into(self, findings: &mut Vec<Self>) {
        fn identity(finding: &Finding) -> impl PartialEq {
            let other = finding.other.as_ref().map(|other| other.location);
            (finding.kind, finding.field, finding.access.location, other, &finding.vertex)
        }
        match findings.iter().position(|earlier| identity(earlier) == identity(&self)) {
            Some(earlier) => findings[earlier].count += self.count,
            None => findings.push(self),
        }
    }
}

/// A launch that succeeded.
///
/// ```
/// use vertex_runtime::{finding::Kind, prelude::*};
///
/// # #[vertex(cycles = 10)]
/// # struct Grow { x: InOut<[f32]> }
/// # #[vertex]
/// # impl Grow { fn compute(&self) { for i in 0..self.x.len() { self.x[i] *= 2.0; } } }
/// // `Grow` doubles its one field, `x: InOut<[f32]>`.
/// let mut tile = Tile::default();
/// let launch = tile.bind(Grow::binding().x([f32::MAX]))?;
/// let report = tile.run(&launch)?;
/// assert!(report.warnings.iter().any(|warning| warning.kind == Kind::Overflow));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The findings, none of which is an error.
    pub warnings: Vec<Finding>,
    /// The vertex's own estimate of its cycles, if it declares one.
    pub cycles: Option<u64>,
}

/// A launch that failed. Memory holds whatever the body had written.
///
/// [`Finding`] has an example.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The findings, errors first.
    pub findings: Vec<Finding>,
}

impl Fault {
    /// The warnings alone if `findings` has no error.
    #[cold]
    pub(crate) fn sift(mut findings: Vec<Finding>) -> Result<Vec<Finding>, Self> {
        findings.sort_by_key(|finding| finding.severity);
        match findings.first() {
            Some(first) if first.severity == Severity::Error => Err(Self { findings }),
            _ => Ok(findings),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, finding) in self.findings.iter().enumerate() {
            f.write_str(if at == 0 { "" } else { "\n\n" })?;
            fmt::Display::fmt(finding, f)?;
        }
        Ok(())
    }
}

// A failing test prints `Debug`, and should show the rendered findings.
impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Fault {}
