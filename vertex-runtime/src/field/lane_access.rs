//! Loads and stores at a lane index.

use super::{Execution, View, bounds::steps_inside, mode::Screener, window::Spot};
use crate::{
    execution::{Site, doubt, lane_loop},
    lanes::{LANES, LaneIndex, Lanes, Strided},
    numbers::{Element, ElementType},
    shadow::{Indexing, Run},
    simd::kernels,
};

impl<M: Execution> View<M> {
    /// Whether the checker must hear of an access at `index`. It hears of the whole loop's in the first chunk.
    #[inline(always)]
    pub(super) fn is_noted(&self, index: LaneIndex<M>) -> bool {
        M::CHECKED && (self.traits.is_tracked || self.traits.is_wary) && index.is_first
    }

    /// Tells the checker of a loop's accesses, from the element `index.start`, which is in bounds.
    #[inline(always)]
    fn note_lanes<T: Element>(&self, index: LaneIndex<M>, step: usize, write: bool, site: Site) {
        if self.is_noted(index) {
            if M::GENERAL {
                std::hint::cold_path();
            }
            let offset = self.offset_of(self.window.host_address()) + index.start * size_of::<T>();
            let in_bounds = steps_inside(index.start, step, self.window.len::<T>());
            self.check_alignment::<T>(offset, site);
            let run = Run::of_lanes(offset, step as isize, in_bounds, self.touch(size_of::<T>(), write), site);
            self.note_run(run, Indexing::Lanes);
        }
    }

    #[inline(always)]
    pub(super) fn note_run(&self, run: Run, indexing: Indexing) {
        if M::SCREENS {
            let Screener { screen, scope, .. } = self.mode.screener();
            screen.lanes(scope, run, indexing, self.traits.is_output || self.traits.is_wary, self.slot);
        } else {
            self.mode.monitor().checker.lanes(&run, indexing);
        }
    }

    /// The place of `count` lanes from element `start`.
    #[inline(always)]
    pub(super) fn lane_spot<T: Element>(
        &self,
        start: usize,
        count: usize,
        write: bool,
        site: Site,
    ) -> Spot<[T; LANES], M> {
        let Some(spot) = self.window.lanes(start, count) else { self.out_of_bounds::<T>(start, 1, write, site) };
        spot
    }

    #[inline(always)]
    pub(super) fn load<T: Element>(&self, index: LaneIndex<M>, site: Site) -> Lanes<T, M> {
        if index.single.is_some() {
            return Lanes::splat(self.read_single(index.start, site));
        }
        if self.traits.over_read > 0 && self.window.lanes::<T>(index.start, index.count).is_none() {
            return self.gather(Strided { index, step: 1 }, site);
        }
        let spot = self.lane_spot::<T>(index.start, index.count, false, site);
        self.note_lanes::<T>(index, 1, false, site);
        index.with_tail_filled(
            Lanes::from_raw(spot.load()),
            #[inline(always)]
            || spot.first(),
        )
    }

    #[inline(always)]
    pub(super) fn store<T: Element>(&self, index: LaneIndex<M>, lanes: Lanes<T, M>, site: Site) {
        if let Some(lane) = index.single {
            return self.write_single(index.start, lanes.lane(lane), site);
        }
        let spot = self.lane_spot::<T>(index.start, index.count, true, site);
        self.note_lanes::<T>(index, 1, true, site);
        // One thread has the tile, so storing the neighbours back unchanged is as good as a masked store.
        spot.store(index.or_past_tail(lanes, Lanes::from_raw(spot.load())).0);
        if const { M::CHECKED && matches!(T::TYPE, ElementType::F32) }
            && let Some(floats) = T::as_floats(&lanes.0)
            && kernels::may_be_non_finite::<M::Isa>(floats)
        {
            if M::SCREENS {
                doubt();
            }
            self.mode.monitor().checker.non_finite_lanes(
                self.traits.field,
                self.offset_of(spot.host_address()),
                index.bits(),
                site,
            );
        }
    }

    // A loop that goes one index at a time is slow anyway, and every loop over a range has a path for it. These two
    // are kept out of line so that the path is short.

    #[inline(never)]
    fn read_single<T: Element>(self, at: usize, site: Site) -> T {
        self.read(at, site)
    }

    #[inline(never)]
    fn write_single<T: Element>(self, at: usize, value: T, site: Site) {
        if M::CHECKED {
            lane_loop::refuse_in_chunks(site, "an inner lane loop stores at the index of the outer one");
        }
        self.write(at, value, site);
    }

    #[inline]
    pub(super) fn gather<T: Element>(self, Strided { index, step }: Strided<M>, site: Site) -> Lanes<T, M> {
        if index.single.is_some() {
            return Lanes::splat(self.read_single(index.start, site));
        }
        if index.start < self.window.len::<T>() {
            self.note_lanes::<T>(index, step, false, site);
        }
        Lanes::build(|lane| {
            // Past a tail, this does as `LaneIndex::with_tail_filled` does.
            let lane = if M::SCREENS && lane >= index.count { 0 } else { lane };
            let at = index.start.wrapping_add(lane.wrapping_mul(step));
            match self.window.element::<T>(at) {
                _ if lane >= index.count => T::default(),
                Some(spot) => spot.read(),
                None if self.traits.over_read > 0 => self.read_single(at, site),
                None => self.out_of_bounds::<T>(index.start, step, false, site),
            }
        })
    }

    #[inline]
    pub(super) fn scatter<T: Element>(self, Strided { index, step }: Strided<M>, lanes: Lanes<T, M>, site: Site) {
        if let Some(lane) = index.single {
            return self.write_single(index.start, lanes.lane(lane), site);
        }
        if index.start < self.window.len::<T>() {
            self.note_lanes::<T>(index, step, true, site);
        }
        for lane in 0..index.count {
            let Some(spot) = self.window.element::<T>(index.start.wrapping_add(lane.wrapping_mul(step))) else {
                self.out_of_bounds::<T>(index.start, step, true, site)
            };
            spot.write(lanes.lane(lane));
            if M::CHECKED {
                self.check_finite(self.offset_of(spot.host_address()), lanes.lane(lane), lane, site);
            }
        }
    }
}
