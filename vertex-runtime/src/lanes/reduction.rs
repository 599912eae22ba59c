//! Turning lanes into one value, which inside a lane loop would show that it takes 32 indices at once.

use std::{cell::Cell, marker::PhantomData, ops::Range};

use super::{Engine, LANES, Lanes};
use crate::{
    execution::{Chunk, Site, lane_loop, state},
    numbers::{Element, Number, integer_check},
    simd::kernels::{self, operation::ADD},
};

impl<T: Element, M: Engine> Lanes<T, M> {
    /// Combines neighbouring lanes of `self` followed by `other`, which halves their number.
    #[inline(always)]
    pub(crate) fn pair_up(self, other: Self, combine: impl Fn(Self, Self) -> Self) -> Self {
        let even = kernels::unzip::<M::Isa, _, false>(&self.0, &other.0);
        let odd = kernels::unzip::<M::Isa, _, true>(&self.0, &other.0);
        combine(Self::from_raw(even), Self::from_raw(odd))
    }

    /// Combines neighbours, then neighbouring pairs, and so on, down to one value.
    ///
    /// Inside a lane loop, it can only finish the [`fold`](super::LaneLoop::fold) of an inner loop.
    #[inline(always)]
    #[track_caller]
    pub fn reduce(self, combine: impl Fn(Self, Self) -> Self + Copy) -> T {
        if M::CHECKED {
            lane_loop::close_fold(Site::caller());
        }
        self.combine_all(combine)
    }

    #[inline(always)]
    pub(super) fn combine_all(mut self, combine: impl Fn(Self, Self) -> Self + Copy) -> T {
        // Every lane counts here, whichever index of an outer loop is executing.
        let outer = if M::GENERAL { state::replace_chunk(Chunk::WHOLE) } else { Chunk::WHOLE };
        for _ in 0..LANES.ilog2() {
            self = self.pair_up(self, combine);
        }
        if M::GENERAL {
            state::set_chunk(outer);
        }
        self.lane(0)
    }
}

impl<T: Number, M: Engine> Lanes<T, M> {
    /// The sum of all 32 lanes, in the order of [`reduce`](Self::reduce).
    #[inline(always)]
    #[track_caller]
    pub fn sum(self) -> T {
        let (site, exact) = (Site::caller(), ExactSum::new());
        if M::CHECKED {
            lane_loop::close_fold(site);
        }
        exact.add(self, 0..LANES);
        exact.check(site);
        self.wrapping_sum(site)
    }

    #[inline(always)]
    pub(super) fn wrapping_sum(self, site: Site) -> T {
        self.combine_all(
            #[inline(always)]
            |a, b| a.wrapping::<ADD>(b, site),
        )
    }
}

/// The true total of a sum of integers, in a checked copy. Partial sums in lanes may wrap where the plain loop's do not.
pub(crate) struct ExactSum<T, M>(Cell<i128>, PhantomData<(T, M)>);

impl<T: Number, M: Engine> ExactSum<T, M> {
    const IS_KEPT: bool = M::CHECKED && !T::TYPE.is_float();

    #[inline(always)]
    pub fn new() -> Self {
        Self(Cell::new(0), PhantomData)
    }

    #[inline(always)]
    pub fn add(&self, terms: Lanes<T, M>, lanes: Range<usize>) {
        if Self::IS_KEPT {
            let terms = terms.0[lanes].iter().map(|&raw| T::from_raw(raw).to_integer());
            let sum = match const { (size_of::<T>(), T::TYPE.integer_range()) } {
                (8, Some((0, _))) => terms.map(|term| i128::from(term as u64)).sum(),
                (8, _) => terms.map(i128::from).sum(),
                _ => i128::from(terms.sum::<i64>()),
            };
            self.0.set(self.0.get() + sum);
        }
    }

    /// Stops the launch if the total does not fit.
    #[inline(always)]
    pub fn check(&self, site: Site) {
        if Self::IS_KEPT
            && let Some((least, greatest)) = T::TYPE.integer_range()
            && !(least..=greatest).contains(&self.0.get())
        {
            integer_check::sum_overflowed(self.0.get(), std::any::type_name::<T>(), site);
        }
    }
}
