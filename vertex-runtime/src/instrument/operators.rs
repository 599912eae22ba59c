//! The checks before Rust's own operators. Halves and lanes check theirs for themselves.

use super::{
    Probe,
    types::{as_primitive, downcast},
};
use crate::{
    execution::{Engine, Incident, Site, report},
    finding::Kind,
    numbers::{
        float_check::{self, Outcome},
        integer_check::{self, TileInteger},
        scalar::operate_on_floats,
    },
    simd::kernels::operation::*,
};

macro_rules! operators {
    ($($method:ident $check:ident $operation:ident),*) => {$(
        #[inline(always)]
        #[track_caller]
        pub fn $method<L, R>(self, left: &L, right: &R) {
            if const { Self::CAN_CHECK && size_of::<L>() <= 16 && size_of::<R>() <= 16 } && Self::is_on() {
                $check::<$operation, TILE, M, L, R>(left, right, Site::caller());
            }
        }
    )*};
}

#[expect(missing_docs, reason = "each checks the operator that it is named after")]
impl<M: Engine, const TILE: bool> Probe<M, TILE> {
    operators!(
        plus arithmetic ADD, minus arithmetic SUBTRACT, times arithmetic MULTIPLY, divide arithmetic DIVIDE,
        remainder arithmetic REMAINDER, negate negation NEGATE, shift_right shift SHIFT_RIGHT, shift_left shift SHIFT_LEFT,
        equal comparison EQUAL, order comparison LESS
    );

    /// Cuts the result of `!`, `<<` or `as` down to 32 bits, if it is a `usize` or an `isize`. Every mode does this.
    #[inline(always)]
    pub fn fit<T>(self, mut value: T) -> T {
        self.fit_in_place(&mut value);
        value
    }

    /// Whether the operand of a cast is a float.
    #[inline(always)]
    pub fn is_float<T>(self, value: &T) -> bool {
        as_primitive::<f32, T>(value).is_some() || as_primitive::<f64, T>(value).is_some()
    }

    /// [`fit`](Self::fit) after `as`, which saturates if it is `of_float`.
    #[inline(always)]
    pub fn fit_cast<T>(self, of_float: bool, mut value: T) -> T {
        if TILE {
            super::types::narrow(&mut value, of_float);
        }
        value
    }

    /// [`fit`](Self::fit) after `<<=`.
    #[inline(always)]
    pub fn fit_in_place<T>(self, value: &mut T) {
        if const { TILE && size_of::<T>() == 8 } {
            super::types::narrow(value, false);
        }
    }

    /// Takes the result of `as f64`.
    #[inline(always)]
    #[track_caller]
    pub fn double(self, value: f64) -> f64 {
        if TILE && Self::is_on() {
            double_precision(Site::caller());
        }
        value
    }
}

#[inline]
fn arithmetic<const OPERATION: u8, const TILE: bool, M: Engine, L, R>(a: &L, b: &R, site: Site) {
    #[inline(always)]
    fn integers<const OPERATION: u8, T: TileInteger, R>(a: T, b: &R, site: Site) {
        if let Some(b) = as_primitive::<T, R>(b) {
            integer_check::check::<OPERATION, T>(a, b, site);
        }
    }

    if TILE {
        downcast!(a: L as f32 => if let Some(b) = as_primitive::<f32, R>(b) {
            Outcome::of_operator(OPERATION, operate_on_floats::<OPERATION>(a, b), a, b).check::<M>(site);
        });
        downcast!(a: L as usize, isize => integers::<OPERATION, _, R>(a, b, site));
        downcast!(a: L as f64 => { _ = a; double_precision(site) });
    } else {
        downcast!(a: L as usize => if let Some(b) = as_primitive::<usize, R>(b) { integer_check::check::<OPERATION, _>(a as u64, b as u64, site) });
        downcast!(a: L as isize => if let Some(b) = as_primitive::<isize, R>(b) { integer_check::check::<OPERATION, _>(a as i64, b as i64, site) });
    }
    downcast!(a: L as u32, i32, u64, i64, u16, i16, u8, i8, u128, i128 => integers::<OPERATION, _, R>(a, b, site));
}

#[inline]
#[expect(clippy::extra_unused_type_parameters, reason = "all the checks are called alike")]
fn negation<const OPERATION: u8, const TILE: bool, M: Engine, L, R>(a: &L, _: &R, site: Site) {
    downcast!(a: L as i32, isize, i64, i16, i8, i128 => integer_check::check::<OPERATION, _>(a, 0, site));
}

#[inline]
#[expect(clippy::extra_unused_type_parameters, reason = "all the checks are called alike")]
fn shift<const OPERATION: u8, const TILE: bool, M: Engine, L, R>(a: &L, b: &R, site: Site) {
    #[inline(always)]
    fn places<R>(b: &R) -> i128 {
        downcast!(b: R as i32, u32, usize, isize, u64, i64, u16, i16, u8, i8, u128, i128 => b as i128);
        0
    }

    #[inline(always)]
    fn check<T: TileInteger>(operation: u8, a: T, places: i128, bits: u32, site: Site) {
        if !(0..bits.into()).contains(&places) {
            integer_check::overflowed(operation, a, places, site, None);
        }
    }

    downcast!(a: L as u32, i32, usize, isize, u64, i64, u16, i16, u8, i8, u128, i128 => {
        check(OPERATION, a, places(b), if TILE { bits_on_tile(a) } else { 8 * size_of_val(&a) as u32 }, site)
    });
}

#[inline(always)]
fn bits_on_tile<T: TileInteger>(_: T) -> u32 {
    T::TILE_BITS
}

#[inline]
fn comparison<const OPERATION: u8, const TILE: bool, M: Engine, L, R>(a: &L, b: &R, site: Site) {
    if TILE {
        downcast!(a: L as f32 => {
            float_check::check_comparison::<M>(OPERATION, a, as_primitive::<f32, R>(b).unwrap_or(a), site)
        });
    }
}

#[cold]
#[inline(never)]
pub(super) fn double_precision(site: Site) {
    report(Kind::DoublePrecision, site, || {
        Incident::new(Kind::DoublePrecision, site, "arithmetic in `f64`", "computes it")
    });
}
