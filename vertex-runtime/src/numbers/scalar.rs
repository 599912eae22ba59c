//! How each element type converts and computes, one value at a time.
//!
//! These traits cannot be named outside the crate, which seals [`Number`](super::Number).

use super::{Half, float_check::Outcome, integer_check, lanewise::Stored};
use crate::{
    execution::{Host, Site, state},
    simd::{isa::f16c, kernels::operation::*},
};

/// Conversion by way of a float, or of the widest integer.
pub trait Converted: Stored {
    fn to_float(self) -> f32;

    #[track_caller]
    fn from_float(value: f32) -> Self;

    /// The result of a function of [`Float`](super::Float), reporting what it raised.
    #[inline(always)]
    #[track_caller]
    fn from_outcome(outcome: Outcome) -> Self {
        Self::from_float(outcome.result)
    }

    /// Sign-extended or zero-extended. Floats do not come this way.
    #[inline(always)]
    fn to_integer(self) -> i64 {
        self.to_float() as i64
    }

    #[inline(always)]
    #[track_caller]
    fn from_integer(value: i64) -> Self {
        Self::from_float(value as f32)
    }

    /// [`to_float`](Self::to_float) of a short vector.
    #[inline(always)]
    fn packed_to_floats<const N: usize>(values: [Self; N]) -> [f32; N] {
        each(
            values,
            values,
            #[inline(always)]
            |value, _| value.to_float(),
        )
    }
}

/// Arithmetic that reports for itself, for the operators that `#[vertex]` cannot see into.
pub trait Computed: Converted {
    /// Adds, subtracts, multiplies or divides.
    #[track_caller]
    fn apply<const OPERATION: u8>(self, other: Self) -> Self;

    /// [`apply`](Self::apply) to short vectors.
    #[inline(always)]
    #[track_caller]
    fn apply_packed<const OPERATION: u8, const N: usize>(a: [Self; N], b: [Self; N]) -> [Self; N] {
        in_turn::<Self, OPERATION, N>(a, b)
    }

    #[track_caller]
    fn absolute(self) -> Self;
}

#[inline(always)]
fn each<T: Copy, U: Copy + Default, const N: usize>(a: [T; N], b: [T; N], function: impl Fn(T, T) -> U) -> [U; N] {
    let (mut results, mut at) = ([U::default(); N], 0);
    while at < N {
        results[at] = function(a[at], b[at]);
        at += 1;
    }
    results
}

/// This takes no closure, which would lose the caller's location.
#[inline(always)]
#[track_caller]
fn in_turn<T: Computed, const OPERATION: u8, const N: usize>(mut a: [T; N], b: [T; N]) -> [T; N] {
    let mut at = 0;
    while at < N {
        a[at] = a[at].apply::<OPERATION>(b[at]);
        at += 1;
    }
    a
}

macro_rules! operate {
    ($operation:expr, $a:expr, $b:expr) => {
        match $operation {
            ADD => $a + $b,
            SUBTRACT => $a - $b,
            MULTIPLY => $a * $b,
            REMAINDER => $a % $b,
            _ => $a / $b,
        }
    };
}

/// `a OPERATION b`, unchecked.
#[inline(always)]
pub(crate) fn operate_on_floats<const OPERATION: u8>(a: f32, b: f32) -> f32 {
    operate!(OPERATION, a, b)
}

impl Converted for f32 {
    #[inline(always)]
    fn to_float(self) -> f32 {
        self
    }

    #[inline(always)]
    fn from_float(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn from_outcome(outcome: Outcome) -> Self {
        if state::is_checked() {
            outcome.check::<Host>(Site::caller());
        }
        outcome.result
    }
}

impl Computed for f32 {
    #[inline(always)]
    fn apply<const OPERATION: u8>(self, other: Self) -> Self {
        Self::from_outcome(Outcome::of_operator(OPERATION, operate_on_floats::<OPERATION>(self, other), self, other))
    }

    #[inline(always)]
    fn absolute(self) -> Self {
        self.abs()
    }
}

impl Converted for Half {
    #[inline(always)]
    fn to_float(self) -> f32 {
        self.widened()
    }

    #[inline(always)]
    fn from_float(value: f32) -> Self {
        Self::round(value, false, Site::caller())
    }

    #[inline(always)]
    fn from_outcome(outcome: Outcome) -> Self {
        Self::round(outcome.result, outcome.at_pole, Site::caller())
    }

    #[inline(always)]
    fn packed_to_floats<const N: usize>(values: [Self; N]) -> [f32; N] {
        match f16c::widen(bits_of(values)) {
            Some(floats) => first(floats),
            None => each(
                values,
                values,
                #[inline(always)]
                |value, _| value.to_f32(),
            ),
        }
    }
}

#[inline(always)]
fn bits_of<const N: usize>(halves: [Half; N]) -> [u16; N] {
    each(
        halves,
        halves,
        #[inline(always)]
        |half, _| half.to_bits(),
    )
}

/// The first `N` of `four`. No caller reaches it with more than four.
#[inline(always)]
fn first<T: Copy, const N: usize>(four: [T; 4]) -> [T; N] {
    *four.first_chunk().expect("at most four")
}

impl Computed for Half {
    #[inline(always)]
    fn apply<const OPERATION: u8>(self, other: Self) -> Self {
        let (a, b) = (self.to_float(), other.to_float());
        Self::from_outcome(Outcome::of_operator(OPERATION, operate_on_floats::<OPERATION>(a, b), a, b))
    }

    #[inline(always)]
    fn apply_packed<const OPERATION: u8, const N: usize>(a: [Self; N], b: [Self; N]) -> [Self; N] {
        #[inline(never)]
        #[track_caller]
        fn one_by_one<const OPERATION: u8, const N: usize>(a: [Half; N], b: [Half; N]) -> [Half; N] {
            in_turn::<Half, OPERATION, N>(a, b)
        }

        if let (Some(a), Some(b)) = (f16c::widen(bits_of(a)), f16c::widen(bits_of(b)))
            && let results = each(a, b, operate_on_floats::<OPERATION>)
            && let Some(bits) = match state::is_screening() {
                true => f16c::narrow_watched(results),
                false => f16c::narrow(results),
            }
        {
            return first(each(
                bits,
                bits,
                #[inline(always)]
                |bits, _| Self::from_bits(bits),
            ));
        }
        let flags = state::flags();
        let results = one_by_one::<OPERATION, N>(a, b);
        state::restate(flags);
        results
    }

    #[inline(always)]
    fn absolute(self) -> Self {
        Self::from_bits(self.to_bits() & 0x7FFF)
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Converted for $integer {
            #[inline(always)]
            fn to_float(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn from_float(value: f32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn to_integer(self) -> i64 {
                self as i64
            }

            #[inline(always)]
            fn from_integer(value: i64) -> Self {
                value as Self
            }
        }

        impl Computed for $integer {
            #[inline(always)]
            fn apply<const OPERATION: u8>(self, other: Self) -> Self {
                if state::is_checked() {
                    integer_check::check::<OPERATION, _>(self, other, Site::caller());
                }
                operate!(OPERATION, self, other)
            }

            #[inline(always)]
            fn absolute(self) -> Self {
                if Self::MIN != 0 && self.leading_zeros() == 0 { Self::apply::<SUBTRACT>(0, self) } else { self }
            }
        }
    )*};
}

integers!(u8, i8, u16, i16, u32, i32, u64, i64);

impl Converted for bool {
    #[inline(always)]
    fn to_float(self) -> f32 {
        u8::from(self).into()
    }

    #[inline(always)]
    fn from_float(value: f32) -> Self {
        value != 0.0
    }

    #[inline(always)]
    fn to_integer(self) -> i64 {
        self.into()
    }

    #[inline(always)]
    fn from_integer(value: i64) -> Self {
        value != 0
    }
}
