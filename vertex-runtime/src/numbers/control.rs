//! The workers' floating-point state during a checked launch, and the raising of exceptions under it.

use std::cell::Cell;

use super::{FloatEnvironment, Generator, Value};
use crate::{
    execution::{self, Incident, Site, state},
    finding::Kind,
    target::WORKERS,
};

/// One generator for each worker.
pub(crate) type Generators = [Cell<Generator>; WORKERS];

pub(crate) fn generators_of(seed: u32, tile: usize) -> Generators {
    Generator::for_workers(seed, tile).map(Cell::new)
}

thread_local! {
    static ENVIRONMENT: Cell<FloatEnvironment> = const { Cell::new(FloatEnvironment::DEFAULT) };
    /// Stochastic rounding cannot reach the tile's generators, so a launch that uses it lends them to the thread.
    static LENT: Generators = const { [const { Cell::new(Generator::new(0)) }; WORKERS] };
}

#[inline]
pub(crate) fn environment() -> FloatEnvironment {
    ENVIRONMENT.get()
}

#[inline]
pub(crate) fn set_environment(environment: FloatEnvironment) {
    ENVIRONMENT.set(environment);
}

#[inline]
pub(crate) fn has_default_environment() -> bool {
    environment() == FloatEnvironment::DEFAULT
}

/// Runs `launch` with `generators` lent to the thread. It must draw from those that it is given.
pub(crate) fn lending<R>(generators: &Generators, launch: impl FnOnce(&Generators) -> R) -> R {
    LENT.with(|lent| {
        let exchange = || lent.iter().zip(generators).for_each(|(lent, own)| lent.swap(own));
        exchange();
        let result = launch(lent);
        exchange();
        result
    })
}

/// A uniform number in `[0, 1)` from the lent generator of the worker that has `lane`.
pub(super) fn draw(lane: Option<usize>) -> f32 {
    let worker = usize::from(state::worker_of(lane.unwrap_or(0)).unwrap_or(0));
    LENT.with(|lent| {
        let mut generator = lent[worker].get();
        let chance = generator.uniform();
        lent[worker].set(generator);
        chance
    })
}

/// What a floating-point operation can raise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exception {
    /// With the result before it is rounded.
    Overflow(f32),
    /// The same, where the environment makes the result NaN.
    OverflowToNan(f32),
    Underflow(f32),
    Invalid,
    NanOperand,
    NanCompared,
    DivisionByZero,
}

impl Exception {
    fn kind(self) -> Kind {
        match self {
            Self::Overflow(_) => Kind::Overflow,
            Self::Underflow(_) => Kind::Underflow,
            Self::OverflowToNan(_) | Self::Invalid | Self::NanOperand | Self::NanCompared => Kind::InvalidOperation,
            Self::DivisionByZero => Kind::DivisionByZero,
        }
    }

    fn message(self) -> String {
        let shown = |value: f32| Value::Float(value.into());
        match self {
            Self::Overflow(value) if value.is_infinite() => "a result overflows its type".to_owned(),
            Self::Overflow(value) => format!("a result of {} overflows its type", shown(value)),
            Self::OverflowToNan(value) => format!("a result of {} overflows to NaN", shown(value)),
            Self::Underflow(value) => format!("{} is a subnormal float", shown(value)),
            Self::Invalid => "a result is NaN".to_owned(),
            Self::NanOperand => "an operand is NaN".to_owned(),
            Self::NanCompared => "a comparison with NaN".to_owned(),
            Self::DivisionByZero => "a division by zero".to_owned(),
        }
    }

    /// Stops the launch if the environment traps this exception.
    #[cold]
    pub fn trap(self, site: Site, lane: Option<usize>) {
        let traps = environment().traps;
        let is_trapped = match self.kind() {
            Kind::Overflow => traps.overflow,
            Kind::InvalidOperation => traps.invalid,
            Kind::DivisionByZero => traps.division_by_zero,
            _ => false,
        };
        if is_trapped {
            Incident::new(Kind::Trap, site, format!("trapped: {}", self.message()), "raises it").in_lane(lane).stop();
        }
    }

    /// Traps, or else reports. `lane` is `None` for scalar code.
    #[cold]
    pub fn raise(self, site: Site, lane: Option<usize>) {
        self.trap(site, lane);
        execution::report(self.kind(), site, || {
            Incident::new(self.kind(), site, self.message(), "computes it").in_lane(lane)
        });
    }
}
