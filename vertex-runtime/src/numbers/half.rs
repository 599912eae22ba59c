//! Half precision, as the tile computes it.

use std::{
    cmp::Ordering,
    fmt,
    ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign},
};

use half::f16;

use super::{float_check, minifloat::Minifloat, rounding, scalar::Computed};
use crate::{
    execution::{
        Host, Site,
        state::{self, Checking},
    },
    simd::{isa::f16c, kernels::operation::*},
};

const SIGN: u16 = 0x8000;
const INFINITY: u32 = 0x7C00;

/// An IEEE binary16 number whose every operation rounds to half and saturates at 65504.
///
/// It has the bits of [`half::f16`], whose operators give infinity instead. Inside a launch, its operators
/// follow the launch's [`FloatEnvironment`](super::FloatEnvironment).
///
/// ```
/// # use vertex_runtime::prelude::*;
/// let big = Half::from_f32(2048.0);
/// assert_eq!(big + Half::from_f32(1.0), big);
/// assert_eq!(big * big, Half::MAX);
/// assert_eq!(big.widen() + 1.0, 2049.0);
/// ```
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

    /// [`to_f32`](Self::to_f32), with the host's own instruction where a launch has it.
    #[inline(always)]
    pub(super) fn widened(self) -> f32 {
        if let Some(float) = f16c::widen_one(self.to_bits()) { float } else { self.to_f32() }
    }

    /// Rounds the result of an operation as the running launch asks. `at_pole` makes an infinity a division by zero.
    ///
    /// A float has more than twice a half's precision, so rounding by way of it loses nothing.
    #[inline(always)]
    pub(crate) fn round(result: f32, at_pole: bool, site: Site) -> Self {
        let checking = state::checking();
        if matches!(checking, Checking::Screening)
            && let Some([bits, ..]) = f16c::narrow_watched([result])
        {
            Self::from_bits(bits)
        } else if let Some(bits) = f16c::narrow_one(result) {
            Self::from_bits(bits)
        } else if matches!(checking, Checking::Off) {
            Self::from_f32(result)
        } else {
            let (flags, half) = (state::flags(), rounding::scalar_half(result, at_pole, site));
            state::restate(flags);
            half
        }
    }

    /// The two as floats, once a checked launch has been told of any NaN among them.
    #[inline(always)]
    #[track_caller]
    fn compared<const OPERATION: u8>(self, other: Self) -> (f32, f32) {
        let (a, b) = (self.widened(), other.widened());
        if state::is_checked() {
            float_check::check_comparison::<Host>(OPERATION, a, b, Site::caller());
        }
        (a, b)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $assign:ident $assign_method:ident $operation:ident),*) => {$(
        impl $operator for Half {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                self.apply::<$operation>(other)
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
    Add add AddAssign add_assign ADD, Sub sub SubAssign sub_assign SUBTRACT,
    Mul mul MulAssign mul_assign MULTIPLY, Div div DivAssign div_assign DIVIDE
);

impl Neg for Half {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(self.to_bits() ^ SIGN)
    }
}

macro_rules! comparisons {
    ($operation:ident: $($method:ident),*) => {$(
        #[inline(always)]
        #[track_caller]
        fn $method(&self, other: &Self) -> bool {
            let (a, b) = self.compared::<$operation>(*other);
            a.$method(&b)
        }
    )*};
}

#[expect(clippy::partialeq_ne_impl, reason = "the default `ne` would lose the caller's location")]
impl PartialEq for Half {
    comparisons!(EQUAL: eq, ne);
}

impl PartialOrd for Half {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.widened().partial_cmp(&other.widened())
    }

    comparisons!(LESS: lt, le, gt, ge);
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
        value.widened()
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
