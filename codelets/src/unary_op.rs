//! A function of each element.

use vertex_runtime::prelude::*;

/// What [`UnaryOp1D`] computes.
#[vertex(name = "popops::expr::UnaryOpType")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `|x|`.
    Absolute,
    /// `-x`.
    Negate,
    /// `x * x`.
    Square,
    /// `max(x, 0)`.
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

/// Applies `OP` to each element.
#[vertex(
    name = "popops::UnaryOp1D",
    instances([Absolute, Negate, Square, Relu, Inverse, Sqrt, Exponent, Logarithm, Tanh], [f32, Half])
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
                UnaryOp::Negate => -x,
                UnaryOp::Square => x * x,
                UnaryOp::Relu => x.max(T::ZERO),
                UnaryOp::Inverse => Lanes::splat(T::ONE) / x,
                UnaryOp::Sqrt => x.sqrt(),
                UnaryOp::Exponent => x.exp(),
                UnaryOp::Logarithm => x.ln(),
                UnaryOp::Tanh => x.tanh(),
            };
        });
    }
}
