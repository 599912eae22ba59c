//! Combines the elements along one axis.

use vertex_runtime::{prelude::*, sweep::Case};

use crate::{
    estimate::{LOOP, shared, vectors},
    row_share::RowShare,
};

/// What [`ReduceAxis`] computes.
#[vertex]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// The sum, in float.
    Sum,
    /// The greatest element that is not NaN, or minus infinity if there is none.
    Max,
    /// Whether any element is true.
    Any,
    /// Whether every element is true.
    All,
}

/// Reduces the middle axis of a tensor whose shape is `[outer, depth, inner]`.
#[vertex(
    instances([Sum, Max], [f32, Half], f32),
    instances([Any, All], bool, bool),
    cycles = cycles::<In>([outer, depth, inner]),
    generate = generate
)]
pub struct ReduceAxis<const OP: Reduction, In: Convert, Out: Convert> {
    /// The tensor.
    #[edge(layout = OnePtr, len = outer * depth * inner)]
    source: Input<[In]>,
    /// The results, of shape `[outer, inner]`. The maximum of a part of a masked row may well be minus infinity.
    #[edge(layout = OnePtr, align = 4, len = outer * inner, allow(non_finite))]
    destination: Output<[Out]>,
    /// The length of the first axis.
    outer: usize,
    /// The length of the axis that is reduced.
    depth: usize,
    /// The length of the last axis.
    inner: usize,
}

#[vertex]
impl<const OP: Reduction, In: Convert, Out: Convert> ReduceAxis<OP, In, Out> {
    fn compute(&self, worker: usize) {
        let identity = match OP {
            Reduction::Sum | Reduction::Any => 0.0,
            Reduction::Max => f32::NEG_INFINITY,
            Reduction::All => 1.0,
        };
        let own = RowShare::new(self.outer, self.inner, worker);
        for row in own.rows() {
            let source = self.source.skip(row * self.depth * self.inner);
            let destination = self.destination.skip(row * self.inner);
            // The lanes go along whichever axis is consecutive in memory.
            if self.inner == 1 {
                let kept = lanes(self.depth).fold(identity, |kept, i| self.combine(kept, source[i].cast()));
                destination[0] = kept.reduce(|a, b| self.combine(a, b)).cast();
                continue;
            }
            lanes(own.columns(row)).each(|i| {
                let mut kept = Lanes::splat(identity);
                for level in 0..self.depth {
                    kept = self.combine(kept, source[level * self.inner + i].cast());
                }
                destination[i] = kept.cast();
            });
        }
    }

    fn combine(&self, a: Lanes<f32>, b: Lanes<f32>) -> Lanes<f32> {
        match OP {
            Reduction::Sum => a + b,
            Reduction::Max | Reduction::Any => a.max(b),
            Reduction::All => a.min(b),
        }
    }
}

/// The estimate for a tensor of this shape. Each 64 bits take a load and an operation.
pub(crate) const fn cycles<In>([outer, depth, inner]: [usize; 3]) -> usize {
    if inner == 1 {
        // A worker's share is a multiple of four results.
        shared(outer.div_ceil(4), if outer < 4 { outer } else { 4 } * (LOOP + 2 * vectors::<In>(depth)))
    } else {
        shared(outer * vectors::<In>(inner), LOOP + 2 * depth)
    }
}

fn generate(case: &mut Case) {
    let inner = if case.flag() { 1 } else { case.below(70) };
    let (outer, depth) = (case.below(9), case.below(70));
    case.set("outer", outer);
    case.set("depth", depth);
    case.set("inner", inner);
}
