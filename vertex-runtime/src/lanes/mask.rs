//! Comparing lanes, and choosing between them.

use std::{
    cmp::Ordering,
    fmt,
    marker::PhantomData,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use super::{Engine, Host, IntoLanes, LANES, Lanes};
use crate::{
    execution::{Site, lane_loop, state},
    numbers::{Element, Number, float_check},
    simd::{Truths, isa::Isa, kernels::operation::*},
};

/// One truth value a lane, from a comparison.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct LeakyRelu {
///     x: InOut<[f32]>,
/// }
///
/// #[vertex]
/// impl LeakyRelu {
///     fn compute(&self) {
///         lanes(self.x.len()).each(|i| {
///             let x = self.x[i];
///             self.x[i] = x.lt(0.0).select(x * 0.25, x);
///         });
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(LeakyRelu::binding().x([-2.0, 3.0]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.x), [-0.5, 3.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Mask<M = Host>(Truths, PhantomData<M>);

impl<M: Engine> Mask<M> {
    #[inline(always)]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(Truths::from_bits::<M::Isa>(bits), PhantomData)
    }

    /// `yes` in the lanes that are true, and `no` in the others.
    #[inline(always)]
    pub fn select<T: Element>(self, yes: impl IntoLanes<T, M>, no: impl IntoLanes<T, M>) -> Lanes<T, M> {
        Lanes::from_raw(self.0.select::<M::Isa, _>(&yes.into_lanes().0, &no.into_lanes().0))
    }

    /// The truth values as elements, to store.
    #[inline(always)]
    pub fn to_lanes(self) -> Lanes<bool, M> {
        self.select(true, false)
    }

    /// How many lanes are true. Inside a lane loop it is 1 or 0, for the index that is executing.
    #[inline(always)]
    #[track_caller]
    pub fn count(self) -> usize {
        if lane_loop::single_index().is_some() {
            return (self.0.bits >> lane_loop::current().lane & 1) as usize;
        }
        if M::CHECKED {
            lane_loop::refuse_in_chunks(Site::caller(), "`count` makes one scalar of 32 indices");
        }
        self.0.bits.count_ones() as usize
    }
}

impl<M> fmt::Debug for Mask<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..LANES).map(|lane| self.0.bits >> lane & 1 == 1)).finish()
    }
}

impl<M: Engine> Not for Mask<M> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.not::<M::Isa>(), PhantomData)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<M: Engine> $operator for Mask<M> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method::<M::Isa>(other.0), PhantomData)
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
    /// A comparison that does not report NaN.
    #[inline(always)]
    pub(super) fn compare<const OPERATION: u8>(self, other: Self) -> Mask<M> {
        Mask(T::compare::<M, OPERATION>(&self.0, &other.0), PhantomData)
    }

    #[inline(always)]
    #[track_caller]
    fn compare_checked<const OPERATION: u8>(self, other: Self) -> Mask<M> {
        // Equality can only trap, and only the general copy has traps.
        if const { M::SCREENS && T::TYPE.is_float() && OPERATION != EQUAL } {
            M::Isa::watch(&T::to_floats::<M>(&self.0));
            M::Isa::watch(&T::to_floats::<M>(&other.0));
        } else if const { M::GENERAL && T::TYPE.is_float() } {
            let unordered = (self.is_nan() | other.is_nan()).0.bits;
            if unordered != 0 {
                report_nan(OPERATION, unordered, Site::caller());
            }
        }
        self.compare::<OPERATION>(other)
    }

    /// `==`, lane by lane.
    #[inline(always)]
    #[track_caller]
    pub fn eq(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        self.compare_checked::<EQUAL>(other.into_lanes())
    }

    /// `!=`, lane by lane.
    #[inline(always)]
    #[track_caller]
    pub fn ne(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        !self.eq(other)
    }

    /// `<`, lane by lane.
    #[inline(always)]
    #[track_caller]
    pub fn lt(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        self.compare_checked::<LESS>(other.into_lanes())
    }

    /// `<=`, lane by lane.
    #[inline(always)]
    #[track_caller]
    pub fn le(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        self.compare_checked::<LESS_OR_EQUAL>(other.into_lanes())
    }

    /// `>`, lane by lane.
    #[inline(always)]
    #[track_caller]
    pub fn gt(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        other.into_lanes().lt(self)
    }

    /// `>=`, lane by lane.
    #[inline(always)]
    #[track_caller]
    pub fn ge(self, other: impl IntoLanes<T, M>) -> Mask<M> {
        other.into_lanes().le(self)
    }

    /// Which lanes are NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Mask<M> {
        if const { T::TYPE.is_float() } { !self.compare::<EQUAL>(self) } else { Mask::from_bits(0) }
    }
}

#[cold]
#[inline(never)]
fn report_nan(operation: u8, unordered: u32, site: Site) {
    let lanes = state::chunk().lanes().filter(|lane| unordered >> lane & 1 == 1);
    lanes.for_each(|lane| float_check::compared_nan(operation, site, Some(lane)));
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
