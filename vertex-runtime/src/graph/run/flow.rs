//! Control flow among a program's steps.

use super::HostView;

/// The control flow of all an engine's programs.
pub(in crate::graph) struct Programs {
    pub(super) nodes: Vec<Flow<HostView>>,
    /// How many steps each node executes, unless the data decides that.
    pub(super) lengths: Vec<Option<u64>>,
    /// The node at which each program starts.
    pub(super) roots: Vec<usize>,
}

impl Programs {
    pub fn new(nodes: Vec<Flow<HostView>>, roots: Vec<usize>) -> Self {
        Self { lengths: Flow::lengths(&nodes), nodes, roots }
    }
}

/// A node of the control flow. It refers to other nodes by their positions in a list, where they come before it. `P`
/// is the type of a predicate, which changes as the graph is compiled.
#[derive(Debug)]
pub(in crate::graph) enum Flow<P> {
    Step(usize),
    Sequence(Vec<usize>),
    Repeat(u64, usize),
    /// The condition and the body.
    While(P, [usize; 2]),
    /// The branches for true and for false.
    If(P, [usize; 2]),
}

impl<P> Flow<P> {
    pub fn map_predicate<Q>(self, convert: impl FnOnce(P) -> Q) -> Flow<Q> {
        match self {
            Self::Step(step) => Flow::Step(step),
            Self::Sequence(nodes) => Flow::Sequence(nodes),
            Self::Repeat(times, body) => Flow::Repeat(times, body),
            Self::While(predicate, nodes) => Flow::While(convert(predicate), nodes),
            Self::If(predicate, nodes) => Flow::If(convert(predicate), nodes),
        }
    }

    /// How many steps each of `nodes` executes, where the data does not decide that.
    fn lengths(nodes: &[Self]) -> Vec<Option<u64>> {
        let mut lengths: Vec<Option<u64>> = Vec::with_capacity(nodes.len());
        for node in nodes {
            lengths.push(match *node {
                Self::Step(_) => Some(1),
                Self::Sequence(ref nodes) => {
                    nodes.iter().try_fold(0_u64, |sum, &node| Some(sum.saturating_add(lengths[node]?)))
                }
                Self::Repeat(times, body) => lengths[body].map(|each| each.saturating_mul(times)),
                Self::While(..) => None,
                Self::If(_, [then, otherwise]) => lengths[then].filter(|_| lengths[then] == lengths[otherwise]),
            });
        }
        lengths
    }
}
