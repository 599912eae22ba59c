//! A function of each element.

use std::f32::consts::FRAC_1_SQRT_2;

use vertex_runtime::prelude::*;

use crate::estimate::{shared, vectors};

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
    /// `x` times the normal distribution function of `x`, computed in float with the error function.
    GeluErf,
}

impl UnaryOp {
    /// Whether PopLibs has assembly for this operation.
    const fn has_assembly(self) -> bool {
        matches!(self, Self::Relu | Self::Tanh)
    }

    /// The instructions for 64 bits, with the load and the store. Any function beyond arithmetic takes 32 at a time.
    const fn instructions(self) -> usize {
        match self {
            Self::Absolute | Self::Negate | Self::Square | Self::Relu => 3,
            Self::Inverse | Self::Sqrt | Self::Exponent | Self::Logarithm | Self::Tanh => 4,
            // A tile has no instruction for the error function, so this allows for a polynomial and an exponential.
            Self::GeluErf => 20,
        }
    }
}

/// Applies `OP` to each element.
#[vertex(
    name = "popops::UnaryOp1D",
    instances([Absolute, Negate, Square, Relu, Inverse, Sqrt, Exponent, Logarithm, Tanh, GeluErf], [f32, Half]),
    cycles = shared(vectors::<T>(out.len()), OP.instructions()),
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
                UnaryOp::GeluErf => (x.widen() * (0.5 + 0.5 * (x.widen() * FRAC_1_SQRT_2).erf())).narrow(),
            };
        });
    }
}
