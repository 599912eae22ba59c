//! The range that `values = ..` declares.
//!
//! Elements are compared by *rank*. An integer is its own rank, and that of a float counts the floats from zero up to
//! it, so that neighbours differ by one. One kind of range then serves every type.

use std::{fmt, ops::RangeInclusive};

use half::f16;

use crate::numbers::{ElementType, Value};

/// The value of a `values = ..` contract, before it is fitted to the field's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueRange {
    /// The least value, if the range has one.
    pub start: Option<Value>,
    /// Its end, if it has one.
    pub end: Option<Value>,
    /// Whether `end` itself is allowed.
    pub inclusive: bool,
}

/// A number at one end of a `values = ..` range.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a range of values cannot end with `{Self}`",
    note = "each end is an integer or a float; for the length of an edge, write `edge.len()`"
)]
pub trait RangeEnd {
    fn into_value(self) -> Value;
}

macro_rules! range_ends {
    ($($variant:ident: $($number:ty),*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl RangeEnd for $number {
            fn into_value(self) -> Value {
                Value::$variant(self as _)
            }
        }
    )*)*};
}

range_ends! {
    Integer: u8, i8, u16, i16, u32, i32, u64, i64, usize, isize;
    Float: f32, f64;
}

impl ValueRange {
    /// The range with no ends.
    pub(crate) const FULL: Self = Self { start: None, end: None, inclusive: false };

    /// The elements that are in the range. For a float, each end is first rounded to its type, as a literal is.
    pub(crate) fn of(self, element: ElementType) -> Interval {
        let infinity = element.rank_near(f64::INFINITY);
        let (least, greatest) = element.integer_range().unwrap_or((-infinity, infinity));
        let rank = |end: Value, to_whole: fn(f64) -> f64| match end {
            Value::Integer(whole) if !element.is_float() => whole,
            _ if element.is_float() => element.rank_near(end.to_f64()),
            _ => element.rank_near(to_whole(end.to_f64())),
        };
        let start = self.start.map_or(least, |start| rank(start, f64::ceil));
        let end = match self.end {
            Some(end) if self.inclusive => rank(end, f64::floor),
            Some(end) => rank(end, f64::ceil).saturating_sub(1),
            None => greatest,
        };
        let is_closed = self.end.is_some() && (self.start.is_some() || least == 0);
        Interval { element, ranks: start.max(least)..=end.min(greatest), is_closed }
    }
}

/// The elements of one type that a contract allows. NaN is never among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub element: ElementType,
    pub ranks: RangeInclusive<i128>,
    /// Whether the contract limits the magnitude of the values, on both sides of zero.
    pub is_closed: bool,
}

impl Interval {
    /// The elements of `bytes` that are outside the interval, each with its position.
    pub fn outliers(&self, bytes: &[u8]) -> impl Iterator<Item = (usize, Value)> {
        let elements = bytes.chunks_exact(self.element.bytes()).enumerate();
        let outside = elements.filter(|(_, bytes)| !self.ranks.contains(&self.element.rank(bytes)));
        outside.map(|(at, bytes)| (at, Value::decode(self.element, bytes)))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.ranks.is_empty() {
            return f.write_str("empty");
        }
        write!(f, "{} to {}", self.element.value_of(*self.ranks.start()), self.element.value_of(*self.ranks.end()))
    }
}

impl ElementType {
    /// The rank of the element that `bytes` encode.
    pub(crate) fn rank(self, bytes: &[u8]) -> i128 {
        if !self.is_float() {
            return Value::decode(self, bytes).to_integer().expect("every other type is whole");
        }
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | i128::from(byte));
        if bits < self.sign_bit() { bits } else { self.sign_bit() - bits }
    }

    /// The rank of the float nearest to `number`, or of its whole part. The type may not hold that.
    pub(crate) fn rank_near(self, number: f64) -> i128 {
        match self {
            Self::Half => self.rank(&f16::from_f32(number as f32).to_le_bytes()),
            Self::F32 => self.rank(&(number as f32).to_le_bytes()),
            _ => number as i128,
        }
    }

    /// The encoding of the element of this rank, in the first bytes.
    pub(crate) fn encode_rank(self, rank: i128) -> [u8; 16] {
        if self.is_float() && rank < 0 { self.sign_bit() - rank } else { rank }.to_le_bytes()
    }

    /// The element of this rank.
    pub(crate) fn value_of(self, rank: i128) -> Value {
        Value::decode(self, &self.encode_rank(rank))
    }

    fn sign_bit(self) -> i128 {
        1 << (8 * self.bytes() - 1)
    }
}
