//! A function of each pair of elements.
//!
//! PopLibs has one enum of operations. Here those that give a number and those that give a `bool` are two, under
//! the one name, so that each `match` is complete.

use vertex_runtime::prelude::*;

use crate::estimate::{shared, vectors};

/// The instructions for 64 bits: two loads, the operation and a store.
const INSTRUCTIONS: usize = 4;

/// What [`BinaryOp1D`] computes. Integers wrap.
#[vertex(name = "popops::expr::BinaryOpType")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`.
    Divide,
    /// The greater, or the one that is not NaN.
    Maximum,
    /// The lesser, or the one that is not NaN.
    Minimum,
}

impl BinaryOp {
    /// Whether PopLibs has assembly for this operation on floats and halves.
    const fn has_assembly(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }
}

/// Applies `OP` to each pair of elements.
#[vertex(
    name = "popops::BinaryOp1D",
    instances([Add, Subtract, Multiply, Divide, Maximum, Minimum], [f32, Half]),
    instances([Add, Subtract, Multiply], i32),
    cycles = shared(vectors::<T>(out.len()), INSTRUCTIONS),
    assembly = OP.has_assembly() && T::TYPE.is_float()
)]
pub struct BinaryOp1D<const OP: BinaryOp, T: Number> {
    /// The left operands.
    #[edge(layout = OnePtr, align = 8, len = out.len())]
    in1: Input<[T]>,
    /// The right operands.
    #[edge(layout = OnePtr, align = 8, len = out.len())]
    in2: Input<[T]>,
    /// The results.
    #[edge(align = 8)]
    out: Output<[T]>,
}

#[vertex]
impl<const OP: BinaryOp, T: Number> BinaryOp1D<OP, T> {
    fn compute(&self, team: Team) {
        team.split(self.out.len()).each(|i| {
            let (a, b) = (self.in1[i], self.in2[i]);
            // Integers wrap, as the tile's instructions do.
            self.out[i] = match OP {
                BinaryOp::Add => a.wrapping_add(b),
                BinaryOp::Subtract => a.wrapping_sub(b),
                BinaryOp::Multiply => a.wrapping_mul(b),
                BinaryOp::Divide => a / b,
                BinaryOp::Maximum => a.max(b),
                BinaryOp::Minimum => a.min(b),
            };
        });
    }
}

/// What [`Comparison1D`] tests.
#[vertex(name = "popops::expr::BinaryOpType")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `a == b`.
    Equal,
    /// `a < b`.
    LessThan,
    /// `a <= b`.
    LessThanEqual,
}

/// Compares each pair of elements by `OP`.
#[vertex(
    name = "popops::BinaryOp1D",
    instances([Equal, LessThan, LessThanEqual], [f32, Half]),
    cycles = shared(vectors::<T>(out.len()), INSTRUCTIONS)
)]
pub struct Comparison1D<const OP: Comparison, T: Number> {
    /// The left operands.
    #[edge(layout = OnePtr, align = 8, len = out.len())]
    in1: Input<[T]>,
    /// The right operands.
    #[edge(layout = OnePtr, align = 8, len = out.len())]
    in2: Input<[T]>,
    /// The results.
    #[edge(align = 8)]
    out: Output<[bool]>,
}

#[vertex]
impl<const OP: Comparison, T: Number> Comparison1D<OP, T> {
    fn compute(&self, team: Team) {
        team.split(self.out.len()).each(|i| {
            let (a, b) = (self.in1[i], self.in2[i]);
            let holds = match OP {
                Comparison::Equal => a.eq(b),
                Comparison::LessThan => a.lt(b),
                Comparison::LessThanEqual => a.le(b),
            };
            self.out[i] = holds.to_lanes();
        });
    }
}
