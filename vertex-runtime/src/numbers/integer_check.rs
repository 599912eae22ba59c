//! Integer operators that stop the launch when their result does not fit.

use std::fmt::Display;

use crate::{
    execution::{Incident, Site},
    finding::Kind,
    simd::kernels::operation::*,
};

/// An integer as a tile has it.
pub trait TileInteger: Copy + Display + 'static {
    /// Its name in messages.
    const NAME: &'static str;
    /// Its bits on a tile.
    const TILE_BITS: u32;

    /// Whether `self OPERATION other` is outside the type. `NEGATE` takes no notice of `other`.
    fn overflows<const OPERATION: u8>(self, other: Self) -> bool;
}

macro_rules! tile_integers {
    ($($integer:ident)*) => {$(
        impl TileInteger for $integer {
            const NAME: &'static str = concat!("`", stringify!($integer), "`");
            const TILE_BITS: u32 = Self::BITS;

            #[inline(always)]
            fn overflows<const OPERATION: u8>(self, other: Self) -> bool {
                match OPERATION {
                    ADD => self.checked_add(other).is_none(),
                    SUBTRACT => self.checked_sub(other).is_none(),
                    MULTIPLY => self.checked_mul(other).is_none(),
                    DIVIDE | REMAINDER => other != 0 && self.checked_div(other).is_none(),
                    SHIFT_LEFT | SHIFT_RIGHT => other as u128 >= Self::BITS.into(),
                    NEGATE => self.checked_neg().is_none(),
                    _ => false,
                }
            }
        }
    )*};
}

tile_integers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128);

/// The host's types are wider than the tile's, so the exact result is taken in the host's and then tried in the tile's.
macro_rules! pointer_sized {
    ($($host:ident as $tile:ident)*) => {$(
        impl TileInteger for $host {
            const NAME: &'static str = concat!("`", stringify!($host), "`, which has 32 bits on a tile");
            const TILE_BITS: u32 = 32;

            #[inline(always)]
            fn overflows<const OPERATION: u8>(self, other: Self) -> bool {
                let is_beyond = |value: Self| $tile::try_from(value).is_err();
                match OPERATION {
                    ADD => is_beyond(self.wrapping_add(other)),
                    SUBTRACT => is_beyond(self.wrapping_sub(other)),
                    MULTIPLY => is_beyond(self.wrapping_mul(other)),
                    // A constant from outside the body may be too big already, and these would hide that.
                    DIVIDE | REMAINDER => is_beyond(self) || (self as $tile).overflows::<OPERATION>(other as $tile),
                    SHIFT_LEFT | SHIFT_RIGHT => is_beyond(self) || other as usize >= 32,
                    NEGATE => is_beyond(self.wrapping_neg()),
                    _ => false,
                }
            }
        }
    )*};
}

pointer_sized!(usize as u32 isize as i32);

/// Stops the launch if `a OPERATION b` overflows.
#[inline(always)]
pub(crate) fn check<const OPERATION: u8, T: TileInteger>(a: T, b: T, site: Site) {
    if a.overflows::<OPERATION>(b) {
        overflowed(OPERATION, a, b, site, None);
    }
}

#[cold]
#[inline(never)]
pub(crate) fn overflowed<T: TileInteger>(operation: u8, a: T, b: impl Display, site: Site, lane: Option<usize>) -> ! {
    stop::<T>(&written(operation, &a, &b), site, lane)
}

/// An operation with its operands, as source would have it.
pub(crate) fn written(operation: u8, a: &dyn Display, b: &dyn Display) -> String {
    let operator = match operation {
        NEGATE => return format!("-({a})"),
        ADD => "+",
        SUBTRACT => "-",
        MULTIPLY => "*",
        DIVIDE => "/",
        REMAINDER => "%",
        SHIFT_LEFT => "<<",
        _ => ">>",
    };
    format!("{a} {operator} {b}")
}

/// Stops the launch, because the result of `expression` does not fit a `T`.
#[cold]
#[inline(never)]
pub(crate) fn stop<T: TileInteger>(expression: &str, site: Site, lane: Option<usize>) -> ! {
    let message = format!("{expression} overflows {}", T::NAME);
    Incident::new(Kind::IntegerOverflow, site, message, "computes it").in_lane(lane).stop()
}

/// Stops the launch, because the true `total` of a sum does not fit the type of that `name`.
#[cold]
#[inline(never)]
pub(crate) fn sum_overflowed(total: i128, name: &str, site: Site) -> ! {
    Incident::new(Kind::IntegerOverflow, site, format!("a sum of {total} overflows `{name}`"), "computes it").stop()
}
