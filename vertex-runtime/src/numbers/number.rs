//! The bounds that a generic body puts on its element types.

use std::{
    cell::Cell,
    fmt::Display,
    iter::Sum,
    ops::{
        Add, AddAssign, BitAnd, BitOr, BitXor, Div, DivAssign, Mul, MulAssign, Neg, Not, Rem, Shl, Shr, Sub, SubAssign,
    },
};

use super::{
    Element, Half,
    float_check::Outcome,
    lanewise::{ComputedLanes, ConvertedLanes},
    transcendental,
};
use crate::{execution::Site, simd::kernels::operation::DIVIDE};

/// An element with a value of its own: any but [`Quarter`](super::Quarter), which needs its metadata.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not convert to other element types",
    note = "use `bool`, an integer of 8 to 64 bits, `f32` or `Half`; a `Quarter` converts with its metadata"
)]
pub trait Convert: Element + ConvertedLanes + PartialOrd + Display {
    /// Converts as `as` does: integers wrap, and floats truncate and saturate. Any value but zero is `true`.
    #[inline(always)]
    #[track_caller]
    fn cast<U: Convert>(self) -> U {
        if const { Self::TYPE.is_float() || U::TYPE.is_float() } {
            U::from_float(self.to_float())
        } else {
            U::from_integer(self.to_integer())
        }
    }
}

impl<T: Element + ConvertedLanes + PartialOrd + Display> Convert for T {}

/// An element with arithmetic: an integer, `f32` or [`Half`].
///
/// Besides its operators it has the `min`, `max` and `abs` of [`Ordered`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no arithmetic on a tile",
    note = "use an integer of 8 to 64 bits, `f32` or `Half`"
)]
pub trait Number:
    Convert
    + ComputedLanes
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + Sum
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The least finite value.
    const MIN: Self;
    /// The greatest finite value.
    const MAX: Self;
    /// The least and the greatest value, which for a float are infinite.
    #[doc(hidden)]
    const EXTREMES: [Self; 2] = [Self::MIN, Self::MAX];
}

/// `min`, `max` and `abs` for a generic [`Number`].
///
/// It is implemented for references, so that the methods of `Ord` and [`Float`] are chosen first where a type has them.
pub trait Ordered<T> {
    /// The lesser of the two, or the one that is not NaN.
    fn min(self, other: T) -> T;

    /// The greater of the two, or the one that is not NaN.
    fn max(self, other: T) -> T;

    /// The magnitude.
    #[track_caller]
    fn abs(self) -> T;
}

impl<T: Number> Ordered<T> for &T {
    #[inline(always)]
    fn min(self, other: T) -> T {
        if is_less(other, *self) || is_nan(*self) { other } else { *self }
    }

    #[inline(always)]
    fn max(self, other: T) -> T {
        if is_less(*self, other) || is_nan(*self) { other } else { *self }
    }

    #[inline(always)]
    fn abs(self) -> T {
        self.absolute()
    }
}

/// `a < b`, with no report of a NaN.
#[inline(always)]
fn is_less<T: Convert>(a: T, b: T) -> bool {
    if const { T::TYPE.is_float() } { a.to_float() < b.to_float() } else { a < b }
}

#[inline(always)]
fn is_nan<T: Convert>(value: T) -> bool {
    T::TYPE.is_float() && value.to_float().is_nan()
}

macro_rules! wrapping {
    ($($method:ident $operator:literal),*) => {$(
        #[doc = concat!("`self ", $operator, " other`, wrapping where the operator would overflow.")]
        fn $method(self, other: Self) -> Self;
    )*};
}

/// An integer of 8 to 64 bits.
#[diagnostic::on_unimplemented(message = "`{Self}` is not one of the tile's integers")]
pub trait Integer:
    Number
    + Ord
    + Rem<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    wrapping!(wrapping_add "+", wrapping_sub "-", wrapping_mul "*");
}

macro_rules! integers {
    (forward $($method:ident)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            self.$method(other)
        }
    )*};
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MIN: Self = <$integer>::MIN;
            const MAX: Self = <$integer>::MAX;
        }

        impl Integer for $integer {
            integers!(forward wrapping_add wrapping_sub wrapping_mul);
        }
    )*};
}

integers!(u8, i8, u16, i16, u32, i32, u64, i64);

impl Number for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const MIN: Self = f32::MIN;
    const MAX: Self = f32::MAX;
    const EXTREMES: [Self; 2] = [Self::NEG_INFINITY, Self::INFINITY];
}

impl Number for Half {
    const ZERO: Self = Half::from_f32(0.0);
    const ONE: Self = Half::from_f32(1.0);
    const MIN: Self = Half::from_f32(-65504.0);
    const MAX: Self = Half::MAX;
    const EXTREMES: [Self; 2] = [Self::NEG_INFINITY, Self::INFINITY];
}

/// Adds in order, and rounds each step to half. Widen first for a sum in float.
impl Sum for Half {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        // `Iterator::sum` does not pass its caller on, so `#[vertex]` leaves the site here.
        let site = SITE_OF_SUM.take().unwrap_or(Site::caller());
        terms.reduce(|sum, term| Self::round(sum.widen() + term.widen(), false, site)).unwrap_or(Self::ZERO)
    }
}

thread_local! {
    pub(crate) static SITE_OF_SUM: Cell<Option<Site>> = const { Cell::new(None) };
}

/// Compares exactly, so no half equals `0.1`.
impl PartialEq<f32> for Half {
    #[inline(always)]
    fn eq(&self, other: &f32) -> bool {
        self.to_f32() == *other
    }
}

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident => $in_float:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        fn $name(self) -> Self {
            let x = self.widen();
            Self::from_outcome(Outcome::of_function($in_float(x), x, x))
        }
    )*};
}

/// `f32` or [`Half`], with maths that gives the same bits on every host.
///
/// Each function computes in float and rounds once. Outside a function marked `#[vertex]`, `x.exp()` of a value known
/// to be `f32` is the standard library's, which varies by host: write `Float::exp(x)`.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// fn sigmoid<T: Float>(x: T) -> T {
///     (T::ONE + (-x).exp()).recip()
/// }
///
/// assert_eq!(sigmoid(0.0_f32), 0.5);
/// assert_eq!(sigmoid(Half::ZERO), Half::from_f32(0.5));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not one of the tile's floats", note = "use `f32` or `Half`")]
pub trait Float: Number + Neg<Output = Self> {
    /// Greater than every finite value.
    const INFINITY: Self;
    /// Less than every finite value.
    const NEG_INFINITY: Self;

    /// A constant, rounded to nearest with no warning or trap. Convert a result with [`narrow`](Self::narrow).
    fn from_f32(value: f32) -> Self;

    /// The same number as a float, exactly.
    #[inline(always)]
    fn widen(self) -> f32 {
        self.to_float()
    }

    /// Rounds to `U`.
    #[inline(always)]
    #[track_caller]
    fn narrow<U: Float>(self) -> U {
        self.cast()
    }

    /// Whether this is NaN.
    #[inline(always)]
    fn is_nan(self) -> bool {
        self.widen().is_nan()
    }

    /// The lesser of the two, or the one that is not NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Ordered::min(&self, other)
    }

    /// The greater of the two, or the one that is not NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Ordered::max(&self, other)
    }

    /// `low` if this is less, `high` if this is greater, and otherwise this, even if it is NaN.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        let raised = if is_less(self, low) { low } else { self };
        if is_less(high, raised) { high } else { raised }
    }

    /// One divided by this.
    #[inline(always)]
    #[track_caller]
    fn recip(self) -> Self {
        Self::ONE.apply::<DIVIDE>(self)
    }

    /// The magnitude.
    #[inline(always)]
    fn abs(self) -> Self {
        self.absolute()
    }

    /// This to the power `exponent`.
    #[inline(always)]
    #[track_caller]
    fn powf(self, exponent: Self) -> Self {
        let (x, y) = (self.widen(), exponent.widen());
        Self::from_outcome(Outcome::of_function(libm::powf(x, y), x, y))
    }

    functions! {
        /// The square root.
        sqrt => f32::sqrt;
        /// `1.0 / x.sqrt()`, with both steps in float.
        rsqrt => |x: f32| 1.0 / x.sqrt();
        /// The greatest whole number that is not greater.
        floor => f32::floor;
        /// The least whole number that is not less.
        ceil => f32::ceil;
        /// e to this power.
        exp => transcendental::exp;
        /// The natural logarithm.
        ln => transcendental::ln;
        /// The sine, of radians.
        sin => libm::sinf;
        /// The cosine, of radians.
        cos => libm::cosf;
        /// The hyperbolic tangent.
        tanh => transcendental::tanh;
        /// The error function.
        erf => libm::erff;
    }
}

impl Float for f32 {
    const INFINITY: Self = f32::INFINITY;
    const NEG_INFINITY: Self = f32::NEG_INFINITY;

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value
    }
}

impl Float for Half {
    const INFINITY: Self = Self::from_bits(half::f16::INFINITY.to_bits());
    const NEG_INFINITY: Self = Self::from_bits(half::f16::NEG_INFINITY.to_bits());

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        Half::from_f32(value)
    }
}
