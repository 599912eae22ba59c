//! Comparing lanes, and choosing between them.

use std::{
    cmp::Ordering,
    marker::PhantomData,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use super::{
    Engine, Host, IntoLanes, Lanes,
    kernels::{self, operation},
};
use crate::numbers::{Element, Number};

/// One truth value a lane, from a comparison.
#[derive(Clone, Copy, Debug)]
pub struct Mask<M = Host>(u32, PhantomData<M>);

impl<M: Engine> Mask<M> {
    #[inline(always)]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits, PhantomData)
    }

    /// `yes` in the lanes that are true, and `no` in the others.
    #[inline(always)]
    pub fn select<T: Element>(self, yes: impl IntoLanes<T, M>, no: impl IntoLanes<T, M>) -> Lanes<T, M> {
        Lanes::from_raw(kernels::select::<M::Isa, _>(self.0, &yes.into_lanes().0, &no.into_lanes().0))
    }

    /// The truth values as elements, to store.
    #[inline(always)]
    pub fn to_lanes(self) -> Lanes<bool, M> {
        self.select(true, false)
    }

    /// How many lanes are true. In a tail, first `&` with [`LaneIndex::active`](super::LaneIndex::active).
    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl<M: Engine> Not for Mask<M> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_bits(!self.0)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<M: Engine> $operator for Mask<M> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_bits(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<M: Engine> Lanes<bool, M> {
    /// The truth values as a mask, to select with.
    #[inline(always)]
    pub fn to_mask(self) -> Mask<M> {
        Lanes::<u8, M>::from_raw(self.0).ne(0)
    }
}

impl<T: Number, M: Engine> Lanes<T, M> {
    /// `==`, lane by lane.
    #[inline(always)]
    pub fn eq(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        Mask::from_bits(T::compare::<M, { operation::EQUAL }>(&self.0, &other.into_lanes().0))
    }

    /// `!=`, lane by lane.
    #[inline(always)]
    pub fn ne(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        !self.eq(other)
    }

    /// `<`, lane by lane.
    #[inline(always)]
    pub fn lt(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        Mask::from_bits(T::compare::<M, { operation::LESS }>(&self.0, &other.into_lanes().0))
    }

    /// `<=`, lane by lane.
    #[inline(always)]
    pub fn le(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        Mask::from_bits(T::compare::<M, { operation::LESS_OR_EQUAL }>(&self.0, &other.into_lanes().0))
    }

    /// `>`, lane by lane.
    #[inline(always)]
    pub fn gt(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        other.into_lanes().lt(self)
    }

    /// `>=`, lane by lane.
    #[inline(always)]
    pub fn ge(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        other.into_lanes().le(self)
    }

    /// Which lanes are NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Mask<M> {
        if const { T::TYPE.is_float() } { self.ne(self) } else { Mask::from_bits(0) }
    }
}

/// Nothing implements this. It is how `lanes > x` gets an error that says what to write.
#[diagnostic::on_unimplemented(
    message = "lanes cannot be compared with an operator, which gives one `bool` for all 32",
    label = "each lane has its own answer",
    note = "`eq`, `ne`, `lt`, `le`, `gt` and `ge` give a mask: for `if a > b`, write `a.gt(b).select(yes, no)`"
)]
pub trait ComparesWithLanes {
    fn never(&self) -> !;
}

#[doc(hidden)]
impl<T: Element, M, Other: ComparesWithLanes> PartialEq<Other> for Lanes<T, M> {
    fn eq(&self, other: &Other) -> bool {
        other.never()
    }
}

#[doc(hidden)]
impl<T: Element, M, Other: ComparesWithLanes> PartialOrd<Other> for Lanes<T, M> {
    fn partial_cmp(&self, other: &Other) -> Option<Ordering> {
        other.never()
    }
}
