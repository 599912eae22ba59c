//! Quarter precision: a storage format of one byte, whose meaning is given apart.

use super::{minifloat::Minifloat, rounding};
use crate::execution::{Site, state};

/// How a [`Quarter`] divides its bits among sign, exponent and mantissa.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuarterFormat {
    /// Four bits of exponent and three of mantissa, up to 240.
    F143,
    /// Five bits of exponent and two of mantissa, up to 57344.
    F152,
}

/// The format and scale that the quarters of one tensor share. A quarter `q` stands for `q * 2^scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuarterMetadata(u8);

impl QuarterMetadata {
    const F143: u8 = 0x80;
    const SCALE: u8 = 0x3F;

    /// `None` unless `scale` is from -31 to 31.
    pub const fn new(format: QuarterFormat, scale: i8) -> Option<Self> {
        let format = if matches!(format, QuarterFormat::F143) { Self::F143 } else { 0 };
        if scale.unsigned_abs() <= 31 { Some(Self(format | scale as u8 & Self::SCALE)) } else { None }
    }

    /// Decodes the tile's byte: bit 7 set for F143, and a signed scale in bits 0 to 5.
    #[inline(always)]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & (Self::F143 | Self::SCALE))
    }

    /// The tile's byte.
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// The format.
    #[inline(always)]
    pub const fn format(self) -> QuarterFormat {
        if self.0 & Self::F143 == 0 { QuarterFormat::F152 } else { QuarterFormat::F143 }
    }

    /// The power of two that scales each value.
    #[inline(always)]
    pub const fn scale(self) -> i8 {
        (self.0 << 2) as i8 >> 2
    }

    #[inline(always)]
    pub(super) const fn minifloat(self) -> Minifloat {
        match self.format() {
            QuarterFormat::F143 => Minifloat { mantissa_bits: 3, bias: 8, max: 240.0 },
            QuarterFormat::F152 => Minifloat { mantissa_bits: 2, bias: 16, max: 57344.0 },
        }
    }

    /// `value` with the scale taken out. An infinity gives NaN, because the tile saturates only finite values.
    #[inline(always)]
    pub(super) const fn unscale(self, value: f32) -> f32 {
        if value.is_finite() { value * power_of_two(-self.scale()) } else { f32::NAN }
    }

    /// The least magnitude that overflows.
    #[inline(always)]
    pub(crate) const fn overflow_threshold(self) -> f32 {
        self.minifloat().overflow_threshold() * power_of_two(self.scale())
    }
}

#[inline(always)]
const fn power_of_two(exponent: i8) -> f32 {
    f32::from_bits(((127 + exponent as i32) as u32) << 23)
}

/// An 8-bit float. It has no arithmetic, no infinity and no negative zero, and equality compares encodings.
///
/// ```
/// use vertex_runtime::numbers::{Quarter, QuarterFormat, QuarterMetadata};
///
/// let metadata = QuarterMetadata::new(QuarterFormat::F143, 0).unwrap();
/// assert_eq!(Quarter::from_f32(1.1, metadata).to_f32(metadata), 1.125);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Quarter(u8);

impl Quarter {
    const SIGN: u8 = 0x80;

    /// The only NaN, encoded where negative zero would be.
    pub const NAN: Self = Self(Self::SIGN);

    /// The number with this encoding.
    #[inline(always)]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// This number's encoding.
    #[inline(always)]
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// Rounds to nearest and saturates, in any environment and with no warning or trap. An infinity gives NaN.
    #[inline(always)]
    pub const fn from_f32(value: f32, metadata: QuarterMetadata) -> Self {
        let unscaled = metadata.unscale(value);
        let finite = Self::with_sign_of(value, metadata.minifloat().narrow(unscaled.abs()));
        if unscaled.is_nan() { Self::NAN } else { finite }
    }

    /// Rounds as the running launch asks, like [`Float::narrow`](super::Float::narrow).
    #[inline(always)]
    #[track_caller]
    pub fn narrow(value: f32, metadata: QuarterMetadata) -> Self {
        if state::is_checked() {
            rounding::scalar_quarter(value, metadata, Site::caller())
        } else {
            Self::from_f32(value, metadata)
        }
    }

    /// The number that this stands for, exactly.
    #[inline(always)]
    pub const fn to_f32(self, metadata: QuarterMetadata) -> f32 {
        let magnitude = metadata.minifloat().widen((self.0 & !Self::SIGN) as u32) * power_of_two(metadata.scale());
        let value = f32::from_bits(magnitude.to_bits() | ((self.0 & Self::SIGN) as u32) << 24);
        if self.0 == Self::NAN.0 { f32::NAN } else { value }
    }

    #[inline(always)]
    pub(super) const fn with_sign_of(value: f32, magnitude: u32) -> Self {
        let sign = (value.to_bits() >> 24) as u8 & Self::SIGN;
        Self(if magnitude == 0 { 0 } else { magnitude as u8 | sign })
    }
}
