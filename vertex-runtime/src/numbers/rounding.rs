//! Rounding that reports exceptions and follows the launch's environment: the slow path of every narrowing.

use super::{
    Half, Overflow, Quarter, QuarterMetadata, Rounding,
    control::{self, Exception},
    minifloat::Minifloat,
};
use crate::execution::Site;

/// One result on its way to a narrow format.
#[derive(Clone, Copy)]
pub(crate) struct Unrounded {
    pub value: f32,
    /// Whether an infinite value is exact, and so a division by zero.
    pub at_pole: bool,
    pub site: Site,
    /// `None` for scalar code.
    pub lane: Option<usize>,
}

impl Unrounded {
    #[inline]
    pub fn to_half(self) -> Half {
        let magnitude = self.round(Half::FORMAT, self.value.abs());
        magnitude.map_or(Half::NAN, |magnitude| Half::with_sign_of(self.value, magnitude))
    }

    pub fn to_quarter(self, metadata: QuarterMetadata) -> Quarter {
        let magnitude = self.round(metadata.minifloat(), metadata.unscale(self.value).abs());
        magnitude.map_or(Quarter::NAN, |magnitude| Quarter::with_sign_of(self.value, magnitude))
    }

    /// The encoding of `magnitude`, or `None` for NaN.
    #[inline(always)]
    fn round(self, format: Minifloat, magnitude: f32) -> Option<u32> {
        let (Self { value, at_pole, site, lane }, environment) = (self, control::environment());
        if magnitude.is_nan() {
            Exception::Invalid.raise(site, lane);
            return None;
        }
        if magnitude >= format.overflow_threshold() {
            if at_pole { Exception::DivisionByZero } else { Exception::Overflow(value) }.raise(site, lane);
            if environment.overflow == Overflow::Nan {
                Exception::OverflowToNan(value).trap(site, lane);
                return None;
            }
        }
        Some(match environment.rounding {
            Rounding::Nearest => format.narrow(magnitude),
            Rounding::Stochastic => format.narrow_stochastically(magnitude, control::draw(lane)),
        })
    }
}

#[inline(never)]
pub(crate) fn scalar_half(value: f32, at_pole: bool, site: Site) -> Half {
    if value.abs() < Half::OVERFLOW_THRESHOLD && control::has_default_environment() {
        return Half::from_f32(value);
    }
    Unrounded { value, at_pole, site, lane: None }.to_half()
}

#[inline(never)]
pub(super) fn scalar_quarter(value: f32, metadata: QuarterMetadata, site: Site) -> Quarter {
    Unrounded { value, at_pole: false, site, lane: None }.to_quarter(metadata)
}
