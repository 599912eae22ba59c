//! The tile's short vectors, which it loads and stores in one aligned access.

use std::ops::{Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{Convert, Float, Half, Number, Part, Plain};
use crate::simd::kernels::operation::*;

/// `N` numbers that the tile moves as one, with element-wise arithmetic.
///
/// ```
/// use vertex_runtime::numbers::{Float2, Packed};
///
/// let sum: Float2 = Packed([1.0, 2.0]) + Float2::splat(0.5);
/// assert_eq!(sum.0, [1.5, 2.5]);
/// ```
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
        if const { T::TYPE.is_float() } {
            for (to, from) in converted.iter_mut().zip(T::packed_to_floats(self.0)) {
                *to = U::from_float(from);
            }
            return Packed(converted);
        }
        for (to, from) in converted.iter_mut().zip(self.0) {
            *to = Convert::cast(from);
        }
        Packed(converted)
    }
}

impl<T: Float, const N: usize> Packed<T, N> {
    /// The same numbers as floats, exactly.
    #[inline(always)]
    pub fn widen(self) -> Packed<f32, N> {
        self.cast()
    }

    /// Rounds each number to `U`.
    #[inline(always)]
    #[track_caller]
    pub fn narrow<U: Float>(self) -> Packed<U, N> {
        self.cast()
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
    fn for_each_part(&self, offset: usize, visit: impl Fn(usize, Part) + Copy) {
        if const { size_of::<T>() >= 4 || !size_of::<Self>().is_multiple_of(4) } {
            return self.0.for_each_part(offset, visit);
        }
        // The tile stores whole words of these, with no load and merge.
        for (word, numbers) in self.0.chunks_exact(4 / size_of::<T>()).enumerate() {
            let mut bytes = [0; 4];
            for (at, number) in numbers.iter().enumerate() {
                number.write(&mut bytes[at * size_of::<T>()..]);
            }
            visit(offset + 4 * word, Part::Bits { bits: u32::from_le_bytes(bytes), width: 4 });
        }
    }
}

impl<T: Number, const N: usize> From<[T; N]> for Packed<T, N> {
    #[inline(always)]
    fn from(numbers: [T; N]) -> Self {
        Self(numbers)
    }
}

impl<T: Number, const N: usize> From<Packed<T, N>> for [T; N] {
    #[inline(always)]
    fn from(packed: Packed<T, N>) -> Self {
        packed.0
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
    #[track_caller]
    fn neg(self) -> Self {
        if const { T::TYPE.is_float() } { Self(self.0.map(T::neg)) } else { Self::splat(T::ZERO) - self }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $assign:ident $assign_method:ident $operation:ident),*) => {$(
        impl<T: Number, const N: usize, Other: Into<Self>> $assign<Other> for Packed<T, N> {
            #[inline(always)]
            #[track_caller]
            fn $assign_method(&mut self, other: Other) {
                self.0 = T::apply_packed::<$operation, N>(self.0, other.into().0);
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

operators!(
    Add add AddAssign add_assign ADD, Sub sub SubAssign sub_assign SUBTRACT,
    Mul mul MulAssign mul_assign MULTIPLY, Div div DivAssign div_assign DIVIDE
);
