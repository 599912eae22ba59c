//! Finds which exception, if any, an operation on `f32` has raised.

use super::control::Exception;
use crate::{
    execution::{self, Engine, Site, doubt, state},
    finding::Kind,
    simd::kernels::operation::{DIVIDE, EQUAL, REMAINDER},
    simd::status,
};

/// One operation, with its result in float.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub(crate) result: f32,
    /// A function of one operand repeats it.
    pub(crate) operands: [f32; 2],
    /// Whether an infinite result is exact, as those of `1 / 0` and `ln(0)` are. IEEE 754 calls that a division by zero.
    pub(crate) at_pole: bool,
    /// Whether it comes from one instruction of the host, which raises a flag for whatever goes wrong.
    pub(crate) is_simple: bool,
}

impl Outcome {
    #[inline(always)]
    pub(crate) fn of_operator(operation: u8, result: f32, a: f32, b: f32) -> Self {
        Self { result, operands: [a, b], at_pole: operation == DIVIDE && b == 0.0, is_simple: operation != REMAINDER }
    }

    /// Each function of [`Float`](super::Float) that has a pole has it where its first operand is zero.
    #[inline(always)]
    pub(crate) fn of_function(result: f32, a: f32, b: f32) -> Self {
        Self { result, operands: [a, b], at_pole: a == 0.0, is_simple: false }
    }

    /// Reports what scalar code has raised. The caller knows that a checked copy is running.
    #[inline(always)]
    pub(crate) fn check<M: Engine>(self, site: Site) {
        if M::is_screening() {
            if self.is_simple {
                status::watch(self.result, self.result);
            } else if !self.result.is_normal() && self.result != 0.0 {
                doubt();
            }
        } else {
            self.report(site);
        }
    }

    #[inline(always)]
    fn report(self, site: Site) {
        // Doubling the bits drops the sign, and the subtraction wraps zero and the subnormals to the top.
        let (doubled, least) = (self.result.to_bits() << 1, f32::MIN_POSITIVE.to_bits() << 1);
        if doubled.wrapping_sub(least) >= (f32::INFINITY.to_bits() << 1) - least {
            std::hint::cold_path();
            let flags = state::flags();
            // Hidden, the second test is not merged into the first, which every result would then pay for.
            if std::hint::black_box(doubled) != 0 {
                raise_scalar(self.result, self.operands[0], self.operands[1], self.at_pole, site);
            }
            state::restate(flags);
        }
    }

    /// Reports the exception, if there is one. An infinity that only passes through is none.
    #[cold]
    pub(crate) fn raise(self, site: Site, lane: Option<usize>) {
        let Self { result, operands, at_pole, .. } = self;
        let exception = if result.is_subnormal() {
            Exception::Underflow(result)
        } else if operands.iter().any(|operand| operand.is_nan()) {
            // Every later operation on a NaN raises this too. Only the first says anything new.
            if execution::has_reported(Kind::InvalidOperation) {
                return;
            }
            Exception::NanOperand
        } else if result.is_nan() {
            Exception::Invalid
        } else if result.is_finite() || operands.iter().any(|operand| operand.is_infinite()) {
            return;
        } else if at_pole {
            Exception::DivisionByZero
        } else {
            Exception::Overflow(result)
        };
        exception.raise(site, lane);
    }
}

/// The arguments are apart so that they stay in registers.
#[cold]
#[inline(never)]
fn raise_scalar(result: f32, a: f32, b: f32, at_pole: bool, site: Site) {
    Outcome { at_pole, ..Outcome::of_function(result, a, b) }.raise(site, None);
}

/// Checks a comparison of scalars. The caller knows that a checked copy is running.
#[inline(always)]
pub(crate) fn check_comparison<M: Engine>(operation: u8, a: f32, b: f32, site: Site) {
    if M::is_screening() {
        if operation != EQUAL {
            status::watch(a, b);
        }
    } else if a.is_nan() || b.is_nan() {
        let flags = state::flags();
        compared_nan(operation, site, None);
        state::restate(flags);
    }
}

/// Reports a comparison with NaN. `==` and `!=` are how code asks for NaN, so they can only trap.
#[cold]
#[inline(never)]
pub(crate) fn compared_nan(operation: u8, site: Site, lane: Option<usize>) {
    if operation == EQUAL { Exception::NanCompared.trap(site, lane) } else { Exception::NanCompared.raise(site, lane) }
}
