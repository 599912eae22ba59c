//! Why a graph is refused.

use std::{collections::HashMap, fmt, panic::Location};

use super::{MemoryUse, Record, unusable::Unusable};
use crate::{binding::MistakeKind, text::debug_as_display};

/// What sort of problem a graph has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ProblemKind {
    /// A tensor has a flaw, or is another graph's.
    View,
    /// A tile is not on the chip.
    Tile,
    /// Elements of a variable are on no tile.
    Unmapped,
    /// A vertex has a field that is not connected, or that breaks its declaration.
    Binding,
    /// Two edges in one compute set write the same element.
    TwoWriters,
    /// A constant is written.
    Constant,
    /// A view that has an element twice is written.
    Broadcast,
    /// An edge that writes a shared tensor cannot be used in place.
    Sharing,
    /// A program's tensors have the wrong sizes, or it is nested too deeply, or a compute set is another graph's.
    Program,
    /// A tile cannot hold what is on it.
    Memory,
}

/// One thing that is wrong with a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Problem {
    /// What sort of problem it is.
    pub kind: ProblemKind,
    /// What is wrong, and where.
    pub message: String,
    /// How many times it arises. The message describes the first.
    pub count: u64,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.count > 1 { write!(f, " (and {} more like it)", self.count - 1) } else { Ok(()) }
    }
}

/// What a problem is about. Problems of one kind about one subject count as one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// A call in the user's code.
    Call(&'static Location<'static>),
    /// A variable, by its position in the graph.
    Variable(u32),
    /// A field of all the vertices of one family, in all the compute sets of one name.
    Field { set: String, family: &'static str, field: Option<String>, mistake: Option<MistakeKind> },
    /// All the tiles on which this takes the most memory.
    LargestItem(Option<(MemoryUse, String)>),
    /// A problem that has no other identity than its message.
    Message(String),
}

/// The problems so far. One mistake in a loop over tiles is one problem, with a count.
#[derive(Clone, Debug, Default)]
pub(super) struct Problems {
    pub list: Vec<Problem>,
    positions: HashMap<(ProblemKind, Subject), usize>,
}

impl Problems {
    /// Adds a problem, or counts it if there is one of this kind about `subject`.
    pub fn add(&mut self, kind: ProblemKind, subject: Subject, message: impl FnOnce() -> String) {
        let position = *self.positions.entry((kind, subject)).or_insert(self.list.len());
        match self.list.get_mut(position) {
            Some(earlier) => earlier.count += 1,
            None => self.list.push(Problem { kind, message: message(), count: 1 }),
        }
    }

    /// Adds that a tensor is unusable. All uses of the flawed views that one call made are one problem.
    pub fn add_unusable(&mut self, why: &Unusable, message: impl FnOnce() -> String) {
        let subject = match why {
            Unusable::Flawed(flaw) => Subject::Call(flaw.origin),
            Unusable::Foreign | Unusable::TooScattered => Subject::Message(why.to_string()),
        };
        self.add(ProblemKind::View, subject, message);
    }

    /// Adds a problem, or counts it if there is one with the same message.
    pub fn add_message(&mut self, kind: ProblemKind, message: String) {
        self.add(kind, Subject::Message(message.clone()), || message);
    }
}

/// A graph that was refused, with all of its problems.
///
/// ```
/// use vertex_runtime::{graph::{Graph, ProblemKind, Program}, prelude::*};
///
/// let mut graph = Graph::default();
/// graph.variable::<f32>("on no tile", [4]);
/// let error = graph.compile(Program::default(), Mode::Checked).unwrap_err();
/// assert_eq!(error.problems()[0].kind, ProblemKind::Unmapped);
/// ```
#[derive(Clone)]
pub struct CompileError(pub(super) Box<Record>);

impl CompileError {
    /// What is wrong.
    pub fn problems(&self) -> &[Problem] {
        &self.0.problems
    }

    /// The memory that the graph would need, for a profile. It has no steps.
    pub fn record(&self) -> &Record {
        &self.0
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST: usize = 20;
        f.write_str("cannot compile the graph:")?;
        self.problems().iter().take(MOST).try_for_each(|problem| write!(f, "\n  {problem}"))?;
        match self.problems().len().saturating_sub(MOST) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

impl std::error::Error for CompileError {}

debug_as_display!(CompileError);
