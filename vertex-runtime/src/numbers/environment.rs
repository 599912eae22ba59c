//! The floating-point behaviour that a launch runs under.

/// What a half or a quarter becomes when it is too big.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    /// The greatest finite value, with its sign.
    #[default]
    Saturate,
    /// NaN, which also counts as an invalid operation.
    Nan,
}

/// How a result rounds to half or quarter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    /// To nearest, ties to even.
    #[default]
    Nearest,
    /// Up or down at random and right on average, from the worker's generator.
    Stochastic,
}

/// The exceptions that fail a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traps {
    /// A result that is NaN.
    pub invalid: bool,
    /// A number other than zero divided by zero.
    pub division_by_zero: bool,
    /// A result that is too big for its type.
    pub overflow: bool,
}

impl Traps {
    /// Every trap enabled.
    pub const ALL: Self = Self { invalid: true, division_by_zero: true, overflow: true };
}

/// The workers' floating-point control register. Anything but the default runs a slower copy of the body.
///
/// ```
/// use vertex_runtime::{numbers::{FloatEnvironment, Traps}, prelude::*};
///
/// let environment = FloatEnvironment { traps: Traps::ALL, ..FloatEnvironment::default() };
/// let tile = Tile::default().with(Settings { environment, ..Settings::default() });
/// assert!(tile.settings().environment.traps.overflow);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatEnvironment {
    /// What overflow gives.
    pub overflow: Overflow,
    /// How results round.
    pub rounding: Rounding,
    /// Which exceptions fail the launch.
    pub traps: Traps,
}

impl FloatEnvironment {
    pub(crate) const DEFAULT: Self = Self {
        overflow: Overflow::Saturate,
        rounding: Rounding::Nearest,
        traps: Traps { invalid: false, division_by_zero: false, overflow: false },
    };
}
