//! Half precision, as the tile computes it.

use std::{
    cmp::Ordering,
    fmt,
    ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign},
};

use half::f16;

use super::{minifloat::Minifloat, registers, rounding};

const SIGN: u16 = 0x8000;
const INFINITY: u32 = 0x7C00;

/// An IEEE binary16 number whose every operation rounds to half and saturates at 65504.
///
/// It has the bits of [`half::f16`], whose operators give infinity instead. Inside a launch, its operators
/// follow the launch's [`FloatEnvironment`](super::FloatEnvironment).
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Half(f16);

impl Half {
    pub(super) const FORMAT: Minifloat = Minifloat { mantissa_bits: 10, bias: 15, max: 65504.0 };
    pub(crate) const OVERFLOW_THRESHOLD: f32 = Self::FORMAT.overflow_threshold();

    /// The greatest finite value, 65504.
    pub const MAX: Self = Self(f16::MAX);
    /// Not a number.
    pub const NAN: Self = Self(f16::NAN);

    /// The number with this encoding.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(f16::from_bits(bits))
    }

    /// This number's encoding.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.to_bits()
    }

    /// Rounds to nearest and saturates, in any environment and with no warning or trap.
    ///
    /// It suits constants and host data. A body converts with [`Float::narrow`](super::Float::narrow).
    #[inline(always)]
    pub const fn from_f32(value: f32) -> Self {
        let finite = Self::FORMAT.narrow(value.abs());
        Self::with_sign_of(value, if value.is_nan() { Self::NAN.to_bits() as u32 } else { finite })
    }

    /// `Half::from_f32(value).to_f32()`, sooner.
    #[inline(always)]
    pub const fn nearest(value: f32) -> f32 {
        Self::FORMAT.round(value.abs()).copysign(value)
    }

    /// The same number as a float, exactly.
    #[inline(always)]
    pub const fn to_f32(self) -> f32 {
        let bits = self.to_bits() as u32;
        let magnitude = bits & !(SIGN as u32);
        let finite = Self::FORMAT.widen(magnitude).to_bits();
        let exponent = if magnitude >= INFINITY { f32::INFINITY.to_bits() } else { 0 };
        f32::from_bits(finite | exponent | (bits & SIGN as u32) << 16)
    }

    #[inline(always)]
    pub(super) const fn with_sign_of(value: f32, magnitude: u32) -> Self {
        Self::from_bits((magnitude | (value.to_bits() >> 16) & SIGN as u32) as u16)
    }

    /// Rounds the result of an operation as the running launch asks.
    ///
    /// A float has more than twice a half's precision, so rounding by way of it loses nothing.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn round(result: f32, divided_by_zero: bool) -> Self {
        let is_plain = || result.abs() < Self::OVERFLOW_THRESHOLD && registers::has_usual_environment();
        if registers::watched() && !is_plain() {
            rounding::scalar_half(result, divided_by_zero)
        } else {
            Self::from_f32(result)
        }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $assign:ident $assign_method:ident $divides:literal),*) => {$(
        impl $operator for Half {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                let other = other.to_f32();
                Self::round(self.to_f32().$method(other), $divides && other == 0.0)
            }
        }

        impl $assign for Half {
            #[inline(always)]
            #[track_caller]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators!(
    Add add AddAssign add_assign false, Sub sub SubAssign sub_assign false,
    Mul mul MulAssign mul_assign false, Div div DivAssign div_assign true
);

impl Neg for Half {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(self.to_bits() ^ SIGN)
    }
}

impl PartialEq for Half {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl PartialOrd for Half {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl From<f16> for Half {
    fn from(value: f16) -> Self {
        Self(value)
    }
}

impl From<Half> for f16 {
    fn from(value: Half) -> Self {
        value.0
    }
}

impl From<Half> for f32 {
    #[inline(always)]
    fn from(value: Half) -> Self {
        value.to_f32()
    }
}

impl fmt::Debug for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f32(), f)
    }
}

impl fmt::Display for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f32(), f)
    }
}
