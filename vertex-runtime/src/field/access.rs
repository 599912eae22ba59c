//! Every load and store of a body: the bounds check, then a word to the checker, then the access.

use super::{
    Execution, Frame,
    window::{Spot, Window},
};
use crate::{
    lanes::{LANES, LaneIndex, Lanes, Strided, kernels},
    numbers::{
        Element, ElementType, Plain,
        registers::{self, Site},
    },
    shadow::{Sharing, Touch, Watch},
};

/// The payload that unwinds a body which has gone out of bounds.
pub(crate) enum OutOfBounds {
    Element {
        /// The position of the edge or row in the launch's table.
        slot: u32,
        /// The host address of the view's start, and how many elements it has of what width.
        view: usize,
        len: usize,
        width: usize,
        /// The first index that is outside, and its lane.
        index: usize,
        lane: usize,
        write: bool,
        site: Site,
    },
    Row {
        field: u8,
        row: usize,
        site: Site,
    },
}

impl OutOfBounds {
    #[cold]
    #[inline(never)]
    pub(super) fn row(field: u8, row: usize, site: Site) -> ! {
        std::panic::resume_unwind(Box::new(Self::Row { field, row, site }))
    }

    /// Lanes `step` apart from `start` have left a view. The arguments are those that a hot loop has at hand.
    #[cold]
    #[inline(never)]
    fn element(
        slot: u32,
        view: usize,
        len: usize,
        start: usize,
        step: usize,
        (width, write): (usize, bool),
        site: Site,
    ) -> ! {
        let lane = if start < len { (len - start).div_ceil(step.max(1)) } else { 0 };
        let index = start.wrapping_add(lane.wrapping_mul(step));
        std::panic::resume_unwind(Box::new(Self::Element { slot, view, len, width, index, lane, write, site }))
    }
}

/// An edge, a row or a part of one, whatever its elements and direction.
#[derive(Clone, Copy)]
pub(super) struct View<M> {
    pub window: Window<M>,
    pub mode: M,
    slot: u32,
    field: u8,
    watch: Watch,
    /// Whether its elements need an alignment that the declaration does not promise them.
    doubtful: bool,
}

impl<M: Execution> View<M> {
    /// Slot `at` of `frame`, which belongs to `field`.
    #[inline(always)]
    pub fn new(frame: Frame<M>, at: usize, field: u8, watch: Watch) -> Option<Self> {
        Some(Self {
            window: frame.window(at)?,
            mode: frame.mode(),
            slot: frame.position(at),
            field,
            watch,
            doubtful: false,
        })
    }

    #[inline(always)]
    pub fn watch(mode: M, field: usize) -> Watch {
        if M::CHECKED { mode.monitor().watch(field) } else { Watch::default() }
    }

    /// The same bytes, to be accessed as `T`s.
    #[inline(always)]
    pub fn cast<T: Plain>(self) -> Self {
        if !M::CHECKED {
            return self;
        }
        let monitor = self.mode.monitor();
        let promised = monitor.scene.plan.descriptor.fields[usize::from(self.field)].data().align;
        let offset = self.window.host_address().wrapping_sub(monitor.origin);
        Self { doubtful: !(offset | promised | size_of::<T>()).is_multiple_of(T::ALIGN), ..self }
    }

    #[inline(always)]
    fn out_of_bounds<T>(&self, start: usize, step: usize, write: bool, site: Site) -> ! {
        let (view, len) = (self.window.host_address(), self.window.len::<T>());
        OutOfBounds::element(self.slot, view, len, start, step, (size_of::<T>(), write), site)
    }

    /// Tells the checker of an access from `address`, if it wants to know.
    #[inline(always)]
    fn note<T: Plain>(&self, address: usize, write: bool, site: Site, spread: Spread) {
        let monitor = self.mode.monitor();
        let offset = address.wrapping_sub(monitor.origin);
        if T::ALIGN > 1 && self.doubtful {
            monitor.checker.doubt_alignment(monitor.scene, self.field, offset, T::ALIGN, site);
        }
        if if write { self.watch.writes } else { self.watch.reads } {
            let touch = Touch {
                width: size_of::<T>() as u32,
                count: spread.count as u8,
                field: self.field,
                write,
                lanes: spread.lanes,
            };
            let (sharing, verify) = (spread.sharing(offset, size_of::<T>()), !write && self.watch.verify);
            if spread.step == 1 {
                monitor.touch(offset, touch, sharing, verify, site);
            } else {
                monitor.touch_strided(offset, touch, spread.step, sharing, verify, site);
            }
        }
    }

    #[inline(always)]
    fn spot<T: Plain>(&self, at: usize, write: bool, site: Site) -> Spot<T, M> {
        let Some(spot) = self.window.element(at) else { self.out_of_bounds::<T>(at, 1, write, site) };
        if M::CHECKED {
            registers::spend(1, site);
            self.note::<T>(spot.host_address(), write, site, Spread::ONE);
        }
        spot
    }

    #[inline(always)]
    pub fn read<T: Plain>(&self, at: usize, site: Site) -> T {
        self.spot(at, false, site).read()
    }

    #[inline(always)]
    pub fn write<T: Plain>(&self, at: usize, value: T, site: Site) {
        let spot = self.spot(at, true, site);
        spot.write(value);
        self.check_finite(spot.host_address(), value, 0, site);
    }

    #[inline(always)]
    fn check_finite<T: Plain>(&self, address: usize, value: T, lane: usize, site: Site) {
        if M::CHECKED
            && let Some(value) = value.non_finite()
        {
            let monitor = self.mode.monitor();
            monitor.checker.non_finite(monitor.scene, self.field, address - monitor.origin, value, lane, site);
        }
    }

    /// The place of lanes `first..end` from element `start`, which is index `base` of a loop shared in `grain`s.
    #[inline(always)]
    pub fn lane_spot<T: Element>(&self, index: LaneIndex<M>, write: bool, site: Site) -> Spot<[T; LANES], M> {
        let Some(spot) = self.window.lanes(index.start, index.end) else {
            self.out_of_bounds::<T>(index.start, 1, write, site)
        };
        if M::CHECKED && (!M::GENERAL || index.first < index.end) {
            let address = spot.host_address() + index.first * size_of::<T>();
            self.note::<T>(address, write, site, Spread::of(index, 1));
        }
        spot
    }

    #[inline(always)]
    pub fn load<T: Element>(&self, index: LaneIndex<M>, site: Site) -> Lanes<T, M> {
        index.zero_inactive(Lanes::from_raw(self.lane_spot::<T>(index, false, site).load()))
    }

    #[inline(always)]
    pub fn store<T: Element>(&self, index: LaneIndex<M>, lanes: Lanes<T, M>, site: Site) {
        let spot = self.lane_spot::<T>(index, true, site);
        // One thread has the tile, so storing the neighbours back unchanged is as good as a masked store.
        spot.store(if index.is_whole() {
            lanes.0
        } else {
            kernels::select::<M::Isa, _>(index.bits(), &lanes.0, &spot.load())
        });
        if const { M::CHECKED && matches!(T::TYPE, ElementType::F32) }
            && let Some(floats) = T::as_floats(&lanes.0)
            && kernels::may_be_non_finite::<M::Isa>(floats)
        {
            let monitor = self.mode.monitor();
            let offset = spot.host_address() - monitor.origin;
            monitor.checker.non_finite_lanes(monitor.scene, self.field, offset, index.bits(), site);
        }
    }

    /// The place of each active lane of `strided`.
    #[inline(always)]
    fn strided_spots<T: Element>(self, strided: Strided<M>, write: bool, site: Site) -> impl Fn(usize) -> Spot<T, M> {
        let Strided { index, step } = strided;
        let spot_of = move |lane: usize| {
            let spot = self.window.element::<T>(index.start.wrapping_add(lane.wrapping_mul(step)));
            spot.unwrap_or_else(|| self.out_of_bounds::<T>(index.start, step, write, site))
        };
        if M::CHECKED {
            // Only once both ends are inside is the step known to be small.
            let (first, last) = (spot_of(index.first), spot_of(index.end - 1));
            let step = if first.host_address() == last.host_address() { step.min(1 << 16) } else { step };
            self.note::<T>(first.host_address(), write, site, Spread::of(index, step));
        }
        spot_of
    }

    #[inline]
    pub fn gather<T: Element>(self, strided: Strided<M>, site: Site) -> Lanes<T, M> {
        let spot_of = self.strided_spots::<T>(strided, false, site);
        Lanes::from_fn(|lane| if strided.index.lanes().contains(&lane) { spot_of(lane).read() } else { T::default() })
    }

    #[inline]
    pub fn scatter<T: Element>(self, strided: Strided<M>, lanes: Lanes<T, M>, site: Site) {
        let spot_of = self.strided_spots::<T>(strided, true, site);
        for lane in strided.index.lanes() {
            let (spot, value) = (spot_of(lane), T::from_raw(lanes.0[lane]));
            spot.write(value);
            self.check_finite(spot.host_address(), value, lane, site);
        }
    }
}

/// How many elements an access covers, and whose they are.
#[derive(Clone, Copy)]
struct Spread {
    count: usize,
    step: usize,
    lanes: bool,
    /// The indices of their loop before the first of the lanes, and how many go to each worker in turn.
    before: usize,
    grain: usize,
}

impl Spread {
    const ONE: Self = Self { count: 1, step: 1, lanes: false, before: 0, grain: 0 };

    #[inline(always)]
    fn of<M>(index: LaneIndex<M>, step: usize) -> Self {
        Self { count: index.end - index.first, step, lanes: true, before: index.base + index.first, grain: index.grain }
    }

    #[inline(always)]
    fn sharing(self, offset: usize, width: usize) -> Sharing {
        let stride = self.step * width;
        // A grain beyond the size of memory gives everything to the first worker, however big it is.
        let grain = (self.grain.min(1 << 21) * stride).min(1 << 30) as u32;
        Sharing {
            origin: if self.grain != 0 { offset.wrapping_sub(self.before.wrapping_mul(stride)) as u32 } else { 0 },
            grain,
        }
    }
}
