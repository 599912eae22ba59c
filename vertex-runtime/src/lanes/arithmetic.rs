//! The operators of lanes.

use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign, Mul, MulAssign,
    Neg, Not, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

use super::{Engine, IntoLanes, Lanes};
use crate::{
    execution::Site,
    numbers::{Half, Integer, Number},
    simd::kernels::operation,
};

macro_rules! operators {
    ($bound:ident: $($operator:ident $method:ident $assign:ident $assign_method:ident $operation:ident),*) => {$(
        impl<T: $bound, M: Engine, Other: IntoLanes<T, M>> $operator<Other> for Lanes<T, M> {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: Other) -> Self {
                Self::from_raw(T::binary::<M, { operation::$operation }>(&self.0, &other.into_lanes().0, Site::caller()))
            }
        }

        impl<T: $bound, M: Engine, Other: IntoLanes<T, M>> $assign<Other> for Lanes<T, M> {
            #[inline(always)]
            #[track_caller]
            fn $assign_method(&mut self, other: Other) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators!(Number:
    Add add AddAssign add_assign ADD, Sub sub SubAssign sub_assign SUBTRACT,
    Mul mul MulAssign mul_assign MULTIPLY, Div div DivAssign div_assign DIVIDE
);
operators!(Integer:
    BitAnd bitand BitAndAssign bitand_assign AND, BitOr bitor BitOrAssign bitor_assign OR,
    BitXor bitxor BitXorAssign bitxor_assign XOR,
    Shl shl ShlAssign shl_assign SHIFT_LEFT, Shr shr ShrAssign shr_assign SHIFT_RIGHT
);

macro_rules! wrapping {
    ($($(#[$doc:meta])* $method:ident $operation:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $method(self, other: impl IntoLanes<T, M>) -> Self {
            self.wrapping::<{ operation::$operation }>(other.into_lanes(), Site::caller())
        }
    )*};
}

impl<T: Number, M: Engine> Lanes<T, M> {
    #[inline(always)]
    pub(crate) fn wrapping<const OPERATION: u8>(self, other: Self, site: Site) -> Self {
        Self::from_raw(T::wrapping::<M, OPERATION>(&self.0, &other.0, site))
    }

    wrapping! {
        /// `+`, except that integers wrap.
        wrapping_add ADD;
        /// `-`, except that integers wrap.
        wrapping_sub SUBTRACT;
        /// `*`, except that integers wrap.
        wrapping_mul MULTIPLY;
    }
}

impl<T: Integer, M: Engine> Lanes<T, M> {
    wrapping! {
        /// `<<` by `other` modulo the type's bits.
        wrapping_shl SHIFT_LEFT;
        /// `>>` by `other` modulo the type's bits.
        wrapping_shr SHIFT_RIGHT;
    }

    /// Zero minus this, wrapping.
    #[inline(always)]
    pub fn wrapping_neg(self) -> Self {
        Self::splat(T::ZERO).wrapping_sub(self)
    }
}

macro_rules! scalar_on_the_left {
    ($($scalar:ty),*) => {$(
        scalar_on_the_left!($scalar: Add add, Sub sub, Mul mul, Div div);
    )*};
    ($scalar:ty: $($operator:ident $method:ident),*) => {$(
        impl<M: Engine> $operator<Lanes<$scalar, M>> for $scalar {
            type Output = Lanes<$scalar, M>;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: Lanes<$scalar, M>) -> Self::Output {
                Lanes::splat(self).$method(other)
            }
        }
    )*};
}

scalar_on_the_left!(u8, i8, u16, i16, u32, i32, u64, i64, f32, Half);

impl<T: Number + Neg, M: Engine> Neg for Lanes<T, M> {
    type Output = Self;

    #[inline(always)]
    #[track_caller]
    fn neg(self) -> Self {
        Self::from_raw(T::negate::<M>(&self.0, Site::caller()))
    }
}

impl<T: Integer, M: Engine> Not for Lanes<T, M> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ !T::ZERO
    }
}
