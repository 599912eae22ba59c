//! Conversions between `f32` and the magnitudes of narrower binary formats.
//!
//! They have no branch and no subnormal `f32` operand, so that a loop over them vectorises and keeps its speed.

/// The finite values of a narrow format, less the sign.
#[derive(Clone, Copy)]
pub(super) struct Minifloat {
    pub mantissa_bits: u32,
    pub bias: u32,
    pub max: f32,
}

impl Minifloat {
    /// The bits of `f32` that the format has no room for.
    #[inline(always)]
    const fn dropped_bits(self) -> u32 {
        23 - self.mantissa_bits
    }

    /// What turns the format's exponent into that of `f32`, in place.
    #[inline(always)]
    const fn rebias(self) -> u32 {
        (127 - self.bias) << 23
    }

    #[inline(always)]
    const fn least_normal(self) -> f32 {
        f32::from_bits(self.rebias() + (1 << 23))
    }

    #[inline(always)]
    pub const fn widen(self, magnitude: u32) -> f32 {
        let normal = (magnitude << self.dropped_bits()) + self.rebias();
        // Read with the least normal exponent, a subnormal is too big by exactly its hidden bit.
        let subnormal = f32::from_bits(normal + (1 << 23)) - self.least_normal();
        if magnitude < 1 << self.mantissa_bits { subnormal } else { f32::from_bits(normal) }
    }

    /// Rounds to nearest, ties to even, and saturates. NaN saturates too.
    #[inline(always)]
    pub const fn narrow(self, magnitude: f32) -> u32 {
        // The bits of floats that are not negative are in the same order as their values.
        let (bits, least, dropped) = (magnitude.to_bits(), self.least_normal().to_bits(), self.dropped_bits());
        let bits = if bits < self.max.to_bits() { bits } else { self.max.to_bits() };
        let power = bits & f32::INFINITY.to_bits();
        let anchor = if power > least { power } else { least } + (dropped << 23);
        // In this sum the last place is worth the format's, so the adder rounds, and leaves the mantissa in the low bits.
        let mantissa = (f32::from_bits(bits) + f32::from_bits(anchor)).to_bits() - anchor;
        mantissa + ((anchor - least - (dropped << 23)) >> dropped)
    }

    /// What [`narrow`](Self::narrow) and then [`widen`](Self::widen) give, without leaving floats. NaN stays NaN.
    #[inline(always)]
    pub const fn round(self, magnitude: f32) -> f32 {
        let magnitude = if self.max < magnitude { self.max } else { magnitude };
        let power = f32::from_bits(magnitude.to_bits() & f32::INFINITY.to_bits());
        let anchor =
            if power > self.least_normal() { power } else { self.least_normal() } * (1 << self.dropped_bits()) as f32;
        magnitude + anchor - anchor
    }

    /// The least magnitude that rounds to beyond the greatest value.
    #[inline(always)]
    pub const fn overflow_threshold(self) -> f32 {
        f32::from_bits(self.max.to_bits() + (1 << (self.dropped_bits() - 1)))
    }

    /// Rounds up with a chance in proportion to the distance from the value below. `chance` is uniform in `[0, 1)`.
    pub fn narrow_stochastically(self, magnitude: f32, chance: f32) -> u32 {
        let nearest = self.narrow(magnitude);
        let below = nearest - u32::from(self.widen(nearest) > magnitude);
        let (low, high) = (self.widen(below), self.widen(below + 1));
        below + u32::from(high <= self.max && chance * (high - low) < magnitude - low)
    }
}
