//! The methods of numbers that differ on a tile, or that can overflow.
//!
//! `#[vertex]` turns `x.pow(2)` into `Receiver(&x).__on_tile::<M>().pow(2)`. For a primitive that gives a wrapper with checked
//! methods of the same names. For anything else it gives `x` back, and the call is as it was written.

use std::{marker::PhantomData, ops::Deref};

use crate::{
    execution::{Engine, Site},
    numbers::{
        Float,
        float_check::Outcome,
        integer_check::{self, TileInteger},
    },
};

/// A primitive whose methods are the tile's. One that has no version here is reached through `Deref`.
#[derive(Clone, Copy, Debug)]
pub struct TileNumber<T, M>(T, PhantomData<M>);

impl<T, M> Deref for TileNumber<T, M> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// What a method is called on.
#[derive(Debug)]
pub struct Receiver<'a, T: ?Sized>(pub &'a T);

/// A primitive, or a reference to one.
pub trait IsPrimitive {
    /// The primitive.
    type Value;
    /// Whether it is `f64`.
    const IS_DOUBLE: bool = false;

    /// Its value.
    fn __value(&self) -> Self::Value;
}

macro_rules! primitives {
    ($($primitive:ty $(: $is_double:literal)?),*) => {$(
        impl IsPrimitive for $primitive {
            type Value = Self;
            $(const IS_DOUBLE: bool = $is_double;)?

            #[inline(always)]
            fn __value(&self) -> Self {
                *self
            }
        }
    )*};
}

primitives!(u8, i8, u16, i16, u32, i32, u64, i64, usize, isize, f32, f64: true);

impl<T: IsPrimitive> IsPrimitive for &T {
    type Value = T::Value;
    const IS_DOUBLE: bool = T::IS_DOUBLE;

    #[inline(always)]
    fn __value(&self) -> T::Value {
        T::__value(self)
    }
}

impl<T: IsPrimitive> Receiver<'_, T> {
    /// The wrapper. Being inherent, this is chosen before the method of [`NotPrimitive`].
    #[inline(always)]
    #[track_caller]
    pub fn __on_tile<M: Engine>(self) -> TileNumber<T::Value, M> {
        if T::IS_DOUBLE && M::is_checked() {
            super::operators::double_precision(Site::caller());
        }
        TileNumber(self.0.__value(), PhantomData)
    }
}

/// Every other receiver. The methods in question all take a `Copy` value or a reference.
pub trait NotPrimitive<'a, T: ?Sized> {
    /// The receiver itself.
    fn __on_tile<M>(self) -> &'a T;
}

impl<'a, T: ?Sized> NotPrimitive<'a, T> for Receiver<'a, T> {
    #[inline(always)]
    fn __on_tile<M>(self) -> &'a T {
        self.0
    }
}

impl<T: TileInteger, M: Engine> TileNumber<T, M> {
    /// `result`, if there is one. Otherwise a checked copy stops, and a fast one gives `wrapped`.
    #[inline(always)]
    #[track_caller]
    fn or_overflow<R>(self, method: &str, result: Option<R>, wrapped: R) -> R {
        if result.is_none() && M::is_checked() {
            integer_check::stop::<T>(&format!("`{method}` of {}", self.0), Site::caller(), None);
        }
        wrapped
    }
}

/// `$host` is computed as `$tile`.
macro_rules! integers {
    ($($host:ident as $tile:ident $(, $signed:ident)? $(: $unsigned:ident)?;)*) => {$(
        impl<M: Engine> TileNumber<$host, M> {
            integers!(overflowing $host $tile: pow checked_pow wrapping_pow (exponent: u32));
            $(integers!(overflowing $host $tile: $signed checked_abs wrapping_abs ());)?
            $(integers!(rounding $host $tile: $unsigned);)?
        }
    )*};
    (rounding $host:ident $tile:ident: $unsigned:ident) => {
        #[inline(always)]
        #[track_caller]
        pub fn next_power_of_two(self) -> $host {
            let result = (self.0 as $tile).checked_next_power_of_two();
            self.or_overflow("next_power_of_two", result, result.unwrap_or(0)) as $host
        }

        #[inline(always)]
        #[track_caller]
        pub fn next_multiple_of(self, other: $host) -> $host {
            let (multiples, other) = ((self.0 as $tile).div_ceil(other as $tile), other as $tile);
            self.or_overflow("next_multiple_of", multiples.checked_mul(other), multiples.wrapping_mul(other)) as $host
        }
    };
    (overflowing $host:ident $tile:ident: $method:ident $checked:ident $wrapping:ident ($($argument:ident: $type:ty)?)) => {
        #[inline(always)]
        #[track_caller]
        pub fn $method(self $(, $argument: $type)?) -> $host {
            let value = self.0 as $tile;
            self.or_overflow(stringify!($method), value.$checked($($argument)?), value.$wrapping($($argument)?)) as $host
        }
    };
}

integers! {
    u8 as u8: unsigned; u16 as u16: unsigned; u32 as u32: unsigned; u64 as u64: unsigned; usize as u32: unsigned;
    i8 as i8, abs; i16 as i16, abs; i32 as i32, abs; i64 as i64, abs; isize as i32, abs;
}

/// The methods whose result depends on the width of the type.
macro_rules! pointer_sized {
    ($($host:ident as $tile:ident),*) => {$(
        impl<M: Engine> TileNumber<$host, M> {
            pointer_sized!($tile: $host, |result| result as $host;
                wrapping_add(other: $host => $tile) wrapping_sub(other: $host => $tile) wrapping_mul(other: $host => $tile)
                saturating_add(other: $host => $tile) saturating_sub(other: $host => $tile) saturating_mul(other: $host => $tile)
                wrapping_pow(exponent: u32 => u32) saturating_pow(exponent: u32 => u32) wrapping_shl(places: u32 => u32)
                wrapping_shr(places: u32 => u32) rotate_left(places: u32 => u32) rotate_right(places: u32 => u32)
                wrapping_div(other: $host => $tile) wrapping_neg() reverse_bits() swap_bytes()
            );
            pointer_sized!($tile: Option<$host>, |result| result.map(|result| result as $host);
                checked_add(other: $host => $tile) checked_sub(other: $host => $tile) checked_mul(other: $host => $tile)
                checked_div(other: $host => $tile) checked_rem(other: $host => $tile)
                checked_pow(exponent: u32 => u32) checked_shl(places: u32 => u32) checked_shr(places: u32 => u32)
            );
            pointer_sized!($tile: ($host, bool), |result| (result.0 as $host, result.1);
                overflowing_add(other: $host => $tile) overflowing_sub(other: $host => $tile) overflowing_mul(other: $host => $tile)
            );
            pointer_sized!($tile: u32, |result| result; leading_zeros() leading_ones() trailing_zeros() trailing_ones() count_ones() count_zeros());
        }
    )*};
    ($tile:ident: $output:ty, |$result:ident| $convert:expr; $($method:ident($($argument:ident: $given:ty => $taken:ty)?))*) => {$(
        #[inline(always)]
        pub fn $method(self $(, $argument: $given)?) -> $output {
            let $result = (self.0 as $tile).$method($($argument as $taken)?);
            $convert
        }
    )*};
}

pointer_sized!(usize as u32, isize as i32);

impl<M: Engine> TileNumber<isize, M> {
    pointer_sized!(i32: isize, |result| result as isize; wrapping_abs() saturating_abs() saturating_neg());
}

impl<M: Engine> TileNumber<usize, M> {
    pointer_sized!(u32: Option<usize>, |result| result.map(|result| result as usize); checked_add_signed(other: isize => i32));

    #[inline(always)]
    pub fn wrapping_add_signed(self, other: isize) -> usize {
        self.wrapping_add(other as usize)
    }
}

/// Each function of `f32` that is not exact, with the same bits on every host and with its exceptions reported.
macro_rules! floats {
    ($($method:ident($($argument:ident: $type:ty),*) => |$x:ident| $result:expr;)*) => {
        impl<M: Engine> TileNumber<f32, M> {$(
            #[inline(always)]
            #[track_caller]
            pub fn $method(self $(, $argument: $type)*) -> f32 {
                let $x = self.0;
                $result
            }
        )*}
    };
}

floats! {
    sqrt() => |x| Float::sqrt(x);
    recip() => |x| Float::recip(x);
    exp() => |x| Float::exp(x);
    ln() => |x| Float::ln(x);
    sin() => |x| Float::sin(x);
    cos() => |x| Float::cos(x);
    tanh() => |x| Float::tanh(x);
    powf(exponent: f32) => |x| Float::powf(x, exponent);
    powi(exponent: i32) => |x| checked::<M>(x.powi(exponent), x, x);
    mul_add(factor: f32, addend: f32) => |x| checked::<M>(x.mul_add(factor, addend), 1.0, x.abs().max(factor.abs()).max(addend.abs()));
    exp2() => |x| checked::<M>(libm::exp2f(x), x, x);
    exp_m1() => |x| checked::<M>(libm::expm1f(x), x, x);
    ln_1p() => |x| checked::<M>(libm::log1pf(x), x + 1.0, x);
    log2() => |x| checked::<M>(libm::log2f(x), x, x);
    log10() => |x| checked::<M>(libm::log10f(x), x, x);
    tan() => |x| checked::<M>(libm::tanf(x), x, x);
    asin() => |x| checked::<M>(libm::asinf(x), x, x);
    acos() => |x| checked::<M>(libm::acosf(x), x, x);
    atan() => |x| checked::<M>(libm::atanf(x), x, x);
    atan2(other: f32) => |x| checked::<M>(libm::atan2f(x, other), x, other);
    sinh() => |x| checked::<M>(libm::sinhf(x), x, x);
    cosh() => |x| checked::<M>(libm::coshf(x), x, x);
    cbrt() => |x| checked::<M>(libm::cbrtf(x), x, x);
    hypot(other: f32) => |x| checked::<M>(libm::hypotf(x, other), x, other);
}

/// `result`, once any exception has been reported. An infinity is exact if `a` is zero.
#[inline(always)]
#[track_caller]
fn checked<M: Engine>(result: f32, a: f32, b: f32) -> f32 {
    if M::is_checked() {
        Outcome::of_function(result, a, b).check::<M>(Site::caller());
    }
    result
}
