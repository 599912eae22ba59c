//! Rounding that reports exceptions and follows the launch's environment: the slow path of every narrowing.

use std::panic::Location;

use super::{
    Half, Overflow, Quarter, QuarterMetadata, Rounding,
    minifloat::Minifloat,
    registers::{self, Exception, Registers, Site},
};

/// One result on its way to a narrow format.
#[derive(Clone, Copy)]
pub(crate) struct Unrounded {
    pub value: f32,
    pub divided_by_zero: bool,
    pub site: Site,
    pub lane: usize,
}

impl Unrounded {
    #[track_caller]
    fn scalar(value: f32, divided_by_zero: bool) -> Self {
        let lane = registers::with(|registers| registers.chunk.get().active().trailing_zeros() as usize);
        Self { value, divided_by_zero, site: Location::caller(), lane }
    }

    #[inline]
    pub fn to_half(self) -> Half {
        let magnitude = registers::with(|registers| self.round(registers, Half::FORMAT, self.value.abs()));
        magnitude.map_or(Half::NAN, |magnitude| Half::with_sign_of(self.value, magnitude))
    }

    pub fn to_quarter(self, metadata: QuarterMetadata) -> Quarter {
        let unscaled = metadata.unscale(self.value).abs();
        let magnitude = registers::with(|registers| self.round(registers, metadata.minifloat(), unscaled));
        magnitude.map_or(Quarter::NAN, |magnitude| Quarter::with_sign_of(self.value, magnitude))
    }

    /// The encoding of `magnitude`, or `None` for NaN.
    #[inline(always)]
    fn round(self, registers: &Registers, format: Minifloat, magnitude: f32) -> Option<u32> {
        let environment = registers.environment.get();
        let raise = |exception| registers.raise(exception, self.value, self.site, self.lane);
        if magnitude.is_nan() {
            raise(Exception::Invalid);
            return None;
        }
        if magnitude >= format.overflow_threshold() {
            raise(if self.divided_by_zero { Exception::DivisionByZero } else { Exception::Overflow });
            if environment.overflow == Overflow::Nan {
                registers.trap(Exception::Invalid, self.value, self.site, self.lane);
                return None;
            }
        }
        Some(match environment.rounding {
            Rounding::Nearest => format.narrow(magnitude),
            Rounding::Stochastic => format.narrow_stochastically(magnitude, self.draw(registers)),
        })
    }

    fn draw(self, registers: &Registers) -> f32 {
        let cell = &registers.generators[usize::from(registers.worker_of(self.lane).unwrap_or(0))];
        let mut generator = cell.get();
        let chance = generator.uniform();
        cell.set(generator);
        chance
    }
}

#[inline(never)]
#[track_caller]
pub(super) fn scalar_half(value: f32, divided_by_zero: bool) -> Half {
    Unrounded::scalar(value, divided_by_zero).to_half()
}

#[inline(never)]
#[track_caller]
pub(super) fn scalar_quarter(value: f32, metadata: QuarterMetadata) -> Quarter {
    Unrounded::scalar(value, false).to_quarter(metadata)
}
