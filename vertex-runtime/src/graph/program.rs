//! What a graph is to do, and in what order.

use std::{
    fmt,
    io::{self, Write},
    sync::{Arc, Mutex},
};

use super::{
    AnyTensor, ComputeSet, Snapshot, StepKind, Tensor,
    run::{Chip, TileRange},
};
use crate::numbers::Element;

/// How deeply programs may nest, which keeps every walk over one within the stack.
pub(super) const MAX_DEPTH: usize = 200;

/// Moves a tensor's data between the chip and the user's closure.
pub(super) type HostCallback = Arc<Mutex<dyn FnMut(&mut Chip, &[TileRange]) + Send>>;

/// A step, or steps with their control flow. A clone is cheap, and is the same steps in a profile.
///
/// ```
/// use vertex_runtime::{graph::{Graph, Program}, prelude::*};
///
/// let mut graph = Graph::default();
/// let queue = graph.variable::<u32>("queue", [4]);
/// graph.map(&queue, 0);
/// let advance = Program::copy(&queue.slice(1..4), &queue.slice(0..3));
///
/// let mut engine = graph.compile(Program::repeat(2, advance), Mode::Checked)?;
/// engine.write(&queue, &[1_u32, 2, 3, 4])?;
/// engine.run()?;
/// assert_eq!(engine.read(&queue)?, [3, 4, 4, 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "a program does nothing until a graph is compiled with it"]
pub struct Program {
    pub(super) node: Arc<Node>,
    depth: usize,
}

pub(super) enum Node {
    Sequence(Vec<Program>),
    Execute(ComputeSet),
    Copy { from: AnyTensor, to: AnyTensor },
    Repeat(u64, Program),
    While { condition: Program, predicate: AnyTensor, body: Program },
    If { predicate: AnyTensor, then: Program, otherwise: Program },
    Host(StepKind, AnyTensor, HostCallback),
    TooDeep,
}

impl Program {
    fn new(node: Node) -> Self {
        let depth = match &node {
            Node::Sequence(programs) => programs.iter().map(|program| program.depth).max().unwrap_or(0),
            Node::Repeat(_, body) => body.depth,
            Node::While { condition: first, body: second, .. } | Node::If { then: first, otherwise: second, .. } => {
                first.depth.max(second.depth)
            }
            _ => 0,
        };
        Self { node: Arc::new(if depth < MAX_DEPTH { node } else { Node::TooDeep }), depth: depth + 1 }
    }

    /// Runs `programs`, or compute sets, one after another.
    pub fn sequence(programs: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::new(Node::Sequence(programs.into_iter().map(Into::into).collect()))
    }

    /// Brings the vertices of `set` their inputs, runs them, and sends their outputs home.
    pub fn execute(set: ComputeSet) -> Self {
        Self::new(Node::Execute(set))
    }

    /// Copies `from` to `to`, which has as many elements. All are read before any is written, so the two may overlap.
    pub fn copy<T: Element>(from: &Tensor<T>, to: &Tensor<T>) -> Self {
        Self::new(Node::Copy { from: from.0.clone(), to: to.0.clone() })
    }

    /// Runs `body` so many times.
    pub fn repeat(times: u64, body: impl Into<Self>) -> Self {
        Self::new(Node::Repeat(times, body.into()))
    }

    /// Runs `condition`, and for as long as that leaves `predicate` true, `body` and `condition` again.
    ///
    /// [`Options::loop_limit`](super::Options::loop_limit) stops a loop that does not end.
    pub fn repeat_while_true(condition: impl Into<Self>, predicate: &Tensor<bool>, body: impl Into<Self>) -> Self {
        Self::new(Node::While { condition: condition.into(), predicate: predicate.0.clone(), body: body.into() })
    }

    /// Runs `then` if `predicate` is true, and `otherwise` if not.
    pub fn if_else(predicate: &Tensor<bool>, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        Self::new(Node::If { predicate: predicate.0.clone(), then: then.into(), otherwise: otherwise.into() })
    }

    /// Passes the contents of `tensor` to `receive`, each time that this step runs.
    pub fn host_read<T: Element>(tensor: &Tensor<T>, mut receive: impl FnMut(&[T]) + Send + 'static) -> Self {
        let mut values = Vec::new();
        Self::host(StepKind::HostRead, tensor, move |chip, ranges| {
            values.clear();
            chip.read(ranges, &mut values);
            receive(&values);
        })
    }

    /// Passes a [`Snapshot`] of `tensor` to `look`, each time that this step runs. The tensor may be partly unwritten.
    pub fn inspect<T: Element>(tensor: &Tensor<T>, mut look: impl FnMut(Snapshot<T>) + Send + 'static) -> Self {
        let shape = tensor.shape().to_vec();
        Self::host(StepKind::Inspect, tensor, move |chip, ranges| look(chip.snapshot(ranges, &shape)))
    }

    /// Prints `title` and a [`Snapshot`] of `tensor` to the standard error, each time that this step runs.
    pub fn print<T: Element>(title: impl Into<String>, tensor: &Tensor<T>) -> Self {
        let title = title.into();
        Self::inspect(tensor, move |snapshot| {
            let gap = if snapshot.shape().len() > 1 { '\n' } else { ' ' };
            // A run does not fail because nobody is listening.
            let _ = io::stderr().write_all(format!("{title}:{gap}{snapshot}\n").as_bytes());
        })
    }

    /// Has `fill` give the contents of `tensor`, each time that this step runs. It sees what it gave last, or zeros.
    pub fn host_write<T: Element>(tensor: &Tensor<T>, mut fill: impl FnMut(&mut [T]) + Send + 'static) -> Self {
        let (mut values, len) = (Vec::new(), tensor.len());
        Self::host(StepKind::HostWrite, tensor, move |chip, ranges| {
            values.resize(len, T::default());
            fill(&mut values);
            chip.write::<T>(ranges, &values);
        })
    }

    fn host<T>(kind: StepKind, tensor: &Tensor<T>, link: impl FnMut(&mut Chip, &[TileRange]) + Send + 'static) -> Self {
        Self::new(Node::Host(kind, tensor.0.clone(), Arc::new(Mutex::new(link))))
    }
}

impl Default for Program {
    /// Does nothing.
    fn default() -> Self {
        Self::new(Node::Sequence(Vec::new()))
    }
}

impl From<ComputeSet> for Program {
    fn from(set: ComputeSet) -> Self {
        Self::execute(set)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("depth", &self.depth).finish_non_exhaustive()
    }
}

// `Program::sequence` takes items of any type that converts, so it cannot tell `Into::into` what to convert to. An
// inherent method is chosen before the trait's, and lets `sequence([a.into(), b.into()])` compile.
impl ComputeSet {
    /// The program that executes this compute set.
    pub fn into(self) -> Program {
        Program::execute(self)
    }
}

impl Program {
    /// This program, so that `.into()` gives a program for every step of a [`sequence`](Self::sequence).
    pub fn into(self) -> Self {
        self
    }
}
