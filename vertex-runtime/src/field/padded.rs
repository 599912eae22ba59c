//! A view that spreads packed groups out to a width that lanes can use.

use std::{marker::PhantomData, panic::Location};

use super::{Execution, Position, access::View};
use crate::{
    lanes::{Host, LaneIndex, Lanes},
    numbers::{Element, registers::Site},
};

/// The view of [`Edge::padded`](super::Edge::padded). `TO` is 2 or 4.
///
/// Its index `i` is element `i % TO` of group `i / TO`. Lanes must start on a group, and a team must not split one.
#[derive(Clone, Copy)]
pub struct Padded<T, const FROM: usize, const TO: usize, M = Host>(View<M>, PhantomData<T>);

impl<T: Element, const FROM: usize, const TO: usize, M: Execution> Padded<T, FROM, TO, M> {
    #[inline(always)]
    pub(super) fn new(view: View<M>) -> Self {
        const { assert!(0 < FROM && FROM <= TO && matches!(TO, 2 | 4), "groups are padded to 2 or 4 elements") };
        Self(view, PhantomData)
    }

    /// The element at a `usize`, or the lanes at a lane index.
    #[inline(always)]
    #[track_caller]
    pub fn get<I: Position<Self>>(&self, at: I) -> I::Value {
        at.load(self, Location::caller())
    }

    /// How many real elements come before padded index `at`.
    #[inline(always)]
    fn packed(at: usize) -> usize {
        at / TO * FROM + (at % TO).min(FROM)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, const FROM: usize, const TO: usize, M: Execution> Position<Padded<T, FROM, TO, M>> for usize {
    type Value = T;

    #[inline(always)]
    fn load(self, padded: &Padded<T, FROM, TO, M>, site: Site) -> T {
        if self % TO < FROM { padded.0.read(Padded::<T, FROM, TO, M>::packed(self), site) } else { T::default() }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, const FROM: usize, const TO: usize, M: Execution> Position<Padded<T, FROM, TO, M>> for LaneIndex<M> {
    type Value = Lanes<T, M>;

    #[inline(always)]
    #[track_caller]
    fn load(self, padded: &Padded<T, FROM, TO, M>, site: Site) -> Lanes<T, M> {
        assert!(
            (self.start | self.grain).is_multiple_of(TO),
            "lanes and workers must take whole groups of a padded view"
        );
        let packed = Padded::<T, FROM, TO, M>::packed;
        let real = LaneIndex {
            start: packed(self.start),
            base: packed(self.base),
            first: packed(self.first),
            end: packed(self.end),
            grain: packed(self.grain),
            ..self
        };
        self.zero_inactive(Lanes::from_raw(padded.0.lane_spot::<T>(real, false, site).load_padded::<FROM, TO>()))
    }
}
