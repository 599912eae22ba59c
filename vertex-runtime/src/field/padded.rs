//! A view that spreads packed groups out to a width that lanes can use.

use std::{fmt, marker::PhantomData};

use super::{Execution, Position, View};
use crate::{
    execution::{Host, Site, state},
    lanes::{LaneIndex, Lanes},
    numbers::Element,
    shadow::{Indexing, Run},
};

/// The view of [`Edge::padded`](super::Edge::padded). `TO` is 2 or 4.
///
/// Its index `i` is element `i % TO` of group `i / TO`. Lanes must start on a group, and a team must not split one.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct AddChannel {
///     rgb: Input<[u8]>,
///     #[edge(len = rgb.len() / 3 * 4)]
///     rgba: Output<[u8]>,
/// }
///
/// #[vertex]
/// impl AddChannel {
///     fn compute(&self) {
///         let padded = self.rgb.padded::<3, 4>();
///         lanes(self.rgba.len()).each(|i| self.rgba[i] = padded[i]);
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(AddChannel::binding().rgb([1_u8, 2, 3, 4, 5, 6]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.rgba), [1, 2, 3, 0, 4, 5, 6, 0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Padded<T, const FROM: usize, const TO: usize, M = Host>(View<M>, PhantomData<T>);

impl<T, const FROM: usize, const TO: usize, M> fmt::Debug for Padded<T, FROM, TO, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Padded<{FROM}, {TO}>")
    }
}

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
        at.load(self, Site::caller())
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
        if self.single.is_some() {
            return Lanes::splat(self.start.load(padded, site));
        }
        let (view, packed) = (&padded.0, Padded::<T, FROM, TO, M>::packed);
        let grain = if M::CHECKED && self.is_first { state::workers().grain as usize } else { 0 };
        assert!((self.start | grain).is_multiple_of(TO), "lanes and workers must take whole groups of a padded view");
        let spot = view.lane_spot::<T>(packed(self.start), packed(self.count), false, site);
        if view.is_noted(self) {
            let (offset, in_bounds) =
                (view.offset_of(spot.host_address()), view.window.len::<T>() - packed(self.start));
            let run = Run::of_padded(offset, packed, in_bounds, view.touch(size_of::<T>(), false), site);
            view.note_run(run, Indexing::Irregular);
        }
        self.with_tail_filled(
            Lanes::from_raw(spot.load_padded::<FROM, TO>()),
            #[inline(always)]
            || spot.first(),
        )
    }
}
