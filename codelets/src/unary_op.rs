//! A function of each element.

use vertex_runtime::prelude::*;

/// What [`UnaryOp1D`] computes.
#[vertex(name = "popops::expr::UnaryOpType")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `|x|`.
    Absolute,
    /// `-x`. Either zero gives +0, except after the last whole 64 bits of the vector.
    Negate,
    /// `x * x`.
    Square,
    /// `x` if it is positive, and otherwise +0, even for NaN.
    Relu,
    /// `1 / x`.
    Inverse,
    /// The square root.
    Sqrt,
    /// `e^x`.
    Exponent,
    /// The natural logarithm.
    Logarithm,
    /// The hyperbolic tangent.
    Tanh,
}

impl UnaryOp {
    /// Whether PopLibs has assembly for this operation.
    const fn has_assembly(self) -> bool {
        matches!(self, Self::Relu | Self::Tanh)
    }
}

/// Applies `OP` to each element.
#[vertex(
    name = "popops::UnaryOp1D",
    instances([Absolute, Negate, Square, Relu, Inverse, Sqrt, Exponent, Logarithm, Tanh], [f32, Half]),
    assembly = OP.has_assembly()
)]
pub struct UnaryOp1D<const OP: UnaryOp, T: Float> {
    /// The operands.
    #[edge(layout = OnePtr, align = 8, len = out.len())]
    r#in: Input<[T]>,
    /// The results.
    #[edge(align = 8)]
    out: Output<[T]>,
}

#[vertex]
impl<const OP: UnaryOp, T: Float> UnaryOp1D<OP, T> {
    fn compute(&self, team: Team) {
        team.split(self.out.len()).each(|i| {
            let x = self.r#in[i];
            self.out[i] = match OP {
                UnaryOp::Absolute => x.abs(),
                UnaryOp::Negate => {
                    // PopLibs subtracts 64 bits at a time from zero, and negates only the elements that are left over.
                    let subtracted = self.out.len() - self.out.len() % (8 / size_of::<T>());
                    (x.eq(T::ZERO) & i.values().lt(subtracted as u32)).select(T::ZERO, -x)
                }
                UnaryOp::Square => x * x,
                UnaryOp::Relu => x.gt(T::ZERO).select(x, T::ZERO),
                UnaryOp::Inverse => Lanes::splat(T::ONE) / x,
                UnaryOp::Sqrt => x.sqrt(),
                UnaryOp::Exponent => x.exp(),
                UnaryOp::Logarithm => x.ln(),
                UnaryOp::Tanh => x.tanh(),
            };
        });
    }
}
