//! The planner, which cuts an operation's work into blocks for the tiles.
//!
//! An operation gives the axes of its work, and what one block would cost. The planner tries every way of cutting the
//! axes into equal parts, and takes the quickest whose blocks fit a tile. If there must be more blocks than tiles, they
//! run in rounds, each of which is a compute set.

use std::ops::Range;

use vertex_runtime::{
    graph::{AnyTensor, Graph, Program, Tensor},
    prelude::*,
};

use super::ShapeError;

/// The cycles that one more step is taken to cost, for its synchronisation and its vertices' starts.
pub(super) const STEP: usize = 300;
/// The most rounds that the planner tries.
const MOST_ROUNDS: usize = 64;
/// A block may take this fraction of a tile. The rest is for the operands themselves, and all else that is live.
const MEMORY_DIVISOR: usize = 4;

/// One axis of the work, which may be cut at multiples of `grain`.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub len: usize,
    pub grain: usize,
}

/// What one block takes on its tile.
pub(super) struct Cost {
    /// The cycles in which it computes, and those that later steps need on account of how the work is cut.
    pub cycles: usize,
    /// The bytes of its edges, all of which are taken to be exchanged.
    pub bytes: usize,
}

impl Cost {
    /// The cost of a way to cut the work that must not be chosen.
    pub const IMPOSSIBLE: Self = Self { cycles: 0, bytes: usize::MAX };
}

/// A way to cut work with `N` axes.
#[derive(Clone, Copy)]
pub(super) struct Plan<const N: usize> {
    lens: [usize; N],
    /// The shape of a block. The last along an axis may be shorter.
    pub block: [usize; N],
    /// How many blocks there are along each axis.
    pub parts: [usize; N],
}

/// One tile's work in one round.
pub(super) struct Block<const N: usize> {
    pub tile: usize,
    /// Its position among all the blocks, in row-major order, and among those along each axis.
    pub number: usize,
    pub part: [usize; N],
    pub ranges: [Range<usize>; N],
}

impl<const N: usize> Block<N> {
    /// Its part of `tensor`, whose first axes are these `axes` of the work.
    pub fn of<T: Element, const R: usize>(&self, tensor: &Tensor<T>, axes: [usize; R]) -> Tensor<T> {
        tensor.slice_axes(&axes.map(|axis| self.ranges[axis].clone()))
    }

    /// Maps a part of a result to its tile, and gives that part.
    pub fn claim<T: Element>(&self, graph: &mut Graph, part: Tensor<T>) -> Tensor<T> {
        graph.map(&part, self.tile);
        part
    }
}

impl<const N: usize> Plan<N> {
    /// The quickest plan for `axes`. `cost` is given the shape of a block, and the number of blocks along each axis.
    pub fn new(
        graph: &Graph,
        axes: [Axis; N],
        cost: impl Fn([usize; N], [usize; N]) -> Cost,
    ) -> Result<Self, ShapeError> {
        let (target, lens) = (graph.target(), axes.map(|axis| axis.len));
        let room = graph.room() / MEMORY_DIVISOR;
        let quickest = |rounds: usize| {
            let mut best: Option<(usize, Self)> = None;
            Self { lens, block: lens, parts: [1; N] }.for_each_cut(&axes, rounds * target.tiles(), &mut |plan| {
                let Cost { cycles, bytes } = cost(plan.block, plan.parts);
                if bytes > room {
                    return;
                }
                // A cycle for each block keeps small work from spreading over tiles that would hardly speed it up.
                let total = plan.blocks().div_ceil(target.tiles()) * (STEP + cycles + bytes / 4) + plan.blocks();
                if best.is_none_or(|(least, _)| total < least) {
                    best = Some((total, plan));
                }
            });
            best.map(|(_, plan)| plan)
        };
        let plan = (0..=MOST_ROUNDS.ilog2()).find_map(|doublings| quickest(1 << doublings));
        plan.ok_or_else(|| ShapeError(format!("work of shape {lens:?} is too large for the tiles of an {target}")))
    }

    fn blocks(&self) -> usize {
        self.parts.iter().product()
    }

    /// Visits every way to cut the last axes, which are `axes`, into at most `most` blocks.
    fn for_each_cut(mut self, axes: &[Axis], most: usize, visit: &mut impl FnMut(Self)) {
        let Some((&Axis { len, grain }, later)) = axes.split_first() else { return visit(self) };
        let (axis, grains, mut parts) = (N - axes.len(), len.div_ceil(grain).max(1), 1);
        while parts <= most {
            let each = grains.div_ceil(parts);
            (self.block[axis], self.parts[axis]) = (len.min(each * grain), parts);
            self.for_each_cut(later, most / parts, visit);
            if each == 1 {
                break;
            }
            // This is the fewest parts that make a block shorter.
            parts = grains.div_ceil(each - 1);
        }
    }

    /// Appends the steps called `name`, in which each block has the vertex that `vertex` gives for it.
    pub fn add_steps(
        &self,
        graph: &mut Graph,
        steps: &mut Vec<Program>,
        name: &str,
        mut vertex: impl FnMut(&mut Graph, &Block<N>) -> Binding<AnyTensor>,
    ) {
        let tiles = graph.target().tiles();
        for round in 0..self.blocks().div_ceil(tiles) {
            let set = graph.compute_set(name);
            for block in self.round(round, tiles) {
                let binding = vertex(graph, &block);
                graph.add_vertex(set, block.tile, binding);
            }
            steps.push(set.into());
        }
    }

    /// The blocks of one round, on a chip with so many `tiles`.
    pub fn round(self, round: usize, tiles: usize) -> impl Iterator<Item = Block<N>> {
        (0..tiles).zip(round * tiles..self.blocks()).map(move |(tile, number)| {
            let along = |axis: usize| number / self.parts[axis + 1..].iter().product::<usize>() % self.parts[axis];
            let part: [usize; N] = std::array::from_fn(along);
            let range =
                |axis: usize| part[axis] * self.block[axis]..self.lens[axis].min((part[axis] + 1) * self.block[axis]);
            Block { tile, number, part, ranges: std::array::from_fn(range) }
        })
    }
}

/// A variable that an operation needs only for itself.
pub(super) fn transient<T: Element>(graph: &mut Graph, name: &str, shape: impl AsRef<[usize]>) -> Tensor<T> {
    let variable = graph.variable(name, shape);
    graph.mark_transient(&variable);
    variable
}
