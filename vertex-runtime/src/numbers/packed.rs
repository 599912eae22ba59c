//! The tile's short vectors, which it loads and stores in one aligned access.

use std::ops::{Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{Convert, Half, Number, Plain};

/// `N` numbers that the tile moves as one, with element-wise arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Packed<T, const N: usize>(pub [T; N]);

/// Poplar's `float2`, aligned to 8 bytes.
pub type Float2 = Packed<f32, 2>;
/// Poplar's `float4`, aligned to 8 bytes.
pub type Float4 = Packed<f32, 4>;
/// Poplar's `half2`, aligned to 4 bytes.
pub type Half2 = Packed<Half, 2>;
/// Poplar's `half4`, aligned to 8 bytes.
pub type Half4 = Packed<Half, 4>;

impl<T: Number, const N: usize> Packed<T, N> {
    /// `value` in every place.
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; N])
    }

    /// Converts each number, as [`Convert::cast`] does.
    #[inline(always)]
    #[track_caller]
    pub fn cast<U: Number>(self) -> Packed<U, N> {
        let mut converted = [U::ZERO; N];
        for (to, from) in converted.iter_mut().zip(self.0) {
            *to = Convert::cast(from);
        }
        Packed(converted)
    }
}

impl<T: Number, const N: usize> Plain for Packed<T, N> {
    // The data path is 64 bits wide, so nothing needs more.
    const ALIGN: usize = if size_of::<Self>() < 8 { size_of::<Self>().next_power_of_two() } else { 8 };

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(Plain::read(bytes))
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    #[inline(always)]
    fn non_finite(self) -> Option<f32> {
        self.0.non_finite()
    }
}

impl<T: Number, const N: usize> From<T> for Packed<T, N> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self::splat(value)
    }
}

impl<T, const N: usize> Index<usize> for Packed<T, N> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, at: usize) -> &T {
        &self.0[at]
    }
}

impl<T, const N: usize> IndexMut<usize> for Packed<T, N> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.0[at]
    }
}

impl<T: Number + Neg<Output = T>, const N: usize> Neg for Packed<T, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.map(T::neg))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
        impl<T: Number, const N: usize, Other: Into<Self>> $assign<Other> for Packed<T, N> {
            #[inline(always)]
            #[track_caller]
            fn $assign_method(&mut self, other: Other) {
                for (mine, theirs) in self.0.iter_mut().zip(other.into().0) {
                    mine.$assign_method(theirs);
                }
            }
        }

        impl<T: Number, const N: usize, Other: Into<Self>> $operator<Other> for Packed<T, N> {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $method(mut self, other: Other) -> Self {
                self.$assign_method(other);
                self
            }
        }
    )*};
}

operators!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
