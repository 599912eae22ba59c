//! Scalar loads and stores: the bounds check, then a word to the checker, then the access.

use super::{
    Execution, Frame, OutOfBounds,
    mode::{Monitor, Screener},
    window::{Spot, Window},
};
use crate::{
    descriptor::Role,
    execution::{Site, doubt, state},
    finding::{Kind, Level},
    memory::POISON,
    numbers::{Part, Plain},
    shadow::Touch,
    simd::status,
};

/// The most bytes whose shadow is tested inline.
const INLINE_BYTES: usize = 32;

/// What a view knows of its field. All but `is_wary` are constants in each body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub field: u8,
    /// Whether the field can be written, so that the shadow memory follows it.
    pub is_tracked: bool,
    pub is_output: bool,
    /// Whether the checker itself must see every access: to an Input that may be unwritten or aliased, or at an
    /// alignment that the declaration does not promise. The screen has [reasons](crate::shadow::ScreenScope::wary) of its own.
    pub is_wary: bool,
    /// The bytes past the end that may be read.
    pub over_read: u8,
}

impl Traits {
    #[inline(always)]
    pub fn of<M: Execution>(mode: M, field: usize, role: Role, over_read: u8) -> Self {
        Self::unwatched(field, role, over_read).watched(mode)
    }

    /// The same, with the care that this launch needs.
    #[inline(always)]
    pub fn watched<M: Execution>(self, mode: M) -> Self {
        let wary = match (M::GENERAL, M::SCREENS) {
            (true, _) if !self.is_tracked => mode.monitor().checker.scope.watched_inputs,
            (_, true) if !self.is_output => mode.screener().wary,
            _ => 0,
        };
        Self { is_wary: wary >> self.field & 1 == 1, ..self }
    }

    #[inline(always)]
    pub fn unwatched(field: usize, role: Role, over_read: u8) -> Self {
        let (is_tracked, is_output) = (role.is_writable(), matches!(role, Role::Output));
        Self { field: field as u8, is_tracked, is_output, is_wary: false, over_read }
    }

    #[inline(always)]
    fn touch(self, width: usize, write: bool) -> Touch {
        Touch { width: width as u32, field: self.field, write }
    }
}

impl Monitor<'_> {
    /// Tells the checker of `bytes` from `offset`, which the tile moves `unit` at a time.
    #[inline(always)]
    pub(crate) fn note(self, traits: Traits, offset: usize, bytes: usize, unit: usize, write: bool, site: Site) {
        let Traits { is_tracked, is_wary, .. } = traits;
        if is_wary || is_tracked && bytes > INLINE_BYTES {
            std::hint::cold_path();
            self.checker.scalar(offset, traits.touch(bytes, write), site);
        } else if is_tracked {
            let (mut at, key) = (offset, state::key());
            while at.wrapping_sub(offset) < bytes {
                let is_settled = match write {
                    true => self.tables.try_write(at, unit, key, self.concurrent, site),
                    false => self.tables.try_read(at, unit, key, self.concurrent, site),
                };
                if !is_settled {
                    std::hint::cold_path();
                    return self.checker.scalar(at, traits.touch(bytes - at.wrapping_sub(offset), write), site);
                }
                at = at.wrapping_add(unit);
            }
        }
    }
}

/// An edge, a row or a part of one, whatever its elements and direction.
#[derive(Clone, Copy)]
pub(crate) struct View<M> {
    pub(super) window: Window<M>,
    pub(super) mode: M,
    pub(super) traits: Traits,
    pub(super) slot: u32,
}

impl<M: Execution> View<M> {
    /// Slot `at` of `frame`.
    #[inline(always)]
    pub(super) fn new(frame: Frame<M>, at: usize, traits: Traits) -> Option<Self> {
        Some(Self { window: frame.window(at)?, mode: frame.mode(), traits, slot: frame.position(at) })
    }

    /// The same bytes, to be accessed as `T`s.
    #[inline(always)]
    pub(crate) fn cast<T: Plain>(mut self) -> Self {
        if M::CHECKED && T::ALIGN > 1 {
            let plan =
                if M::SCREENS { self.mode.screener().scope.plan } else { self.mode.monitor().checker.scope.plan };
            let field = &plan.descriptor.fields[usize::from(self.traits.field)];
            let promised = field.data().align;
            let offset = self.offset_of(self.window.host_address());
            let may_be_misaligned = !(offset | promised | size_of::<T>()).is_multiple_of(T::ALIGN);
            if !M::SCREENS {
                self.traits.is_wary |= may_be_misaligned;
            } else if may_be_misaligned
                && !((offset | size_of::<T>()).is_multiple_of(T::ALIGN)
                    && field.levels.of(Kind::LuckyAlignment) == Level::Allow)
            {
                doubt();
            }
        }
        self
    }

    /// As much as it has of `count` elements from `first` on.
    #[inline(always)]
    pub(crate) fn part<T>(mut self, first: usize, count: usize) -> Self {
        if self.traits.over_read > 0 {
            // The permission reaches a fixed way past the end of the edge, and no further than the part does.
            let (start, end) =
                (first.saturating_mul(size_of::<T>()), first.saturating_add(count).saturating_mul(size_of::<T>()));
            let bytes = self.window.len::<u8>();
            self.traits.over_read =
                end.min(bytes + usize::from(self.traits.over_read)).saturating_sub(start.max(bytes)) as u8;
        }
        Self { window: self.window.part::<T>(first, count), ..self }
    }

    #[inline(always)]
    pub(super) fn offset_of(&self, host_address: usize) -> usize {
        host_address.wrapping_sub(self.mode.origin())
    }

    #[inline(always)]
    pub(super) fn touch(&self, width: usize, write: bool) -> Touch {
        self.traits.touch(width, write)
    }

    #[inline(always)]
    pub(super) fn out_of_bounds<T>(&self, start: usize, step: usize, write: bool, site: Site) -> ! {
        if M::SCREENS {
            doubt();
        }
        let (view, len) = (self.window.host_address(), self.window.len::<T>());
        OutOfBounds::element(self.slot, view, len, start, step, (size_of::<T>(), write), site)
    }

    #[inline(always)]
    pub(super) fn spot<T: Plain>(&self, at: usize, write: bool, site: Site) -> Spot<T, M> {
        let Some(spot) = self.window.element(at) else { self.out_of_bounds::<T>(at, 1, write, site) };
        spot
    }

    #[inline(always)]
    fn note(&self, offset: usize, bytes: usize, unit: usize, write: bool, site: Site) {
        let Traits { is_tracked, is_output, is_wary, .. } = self.traits;
        if !M::SCREENS {
            self.mode.monitor().note(self.traits, offset, bytes, unit, write, site);
        } else if is_tracked {
            let Screener { screen, style, .. } = self.mode.screener();
            screen.scalar(offset, self.touch(bytes, write), is_output || is_wary, style, self.slot);
        } else if is_wary {
            doubt();
        }
    }

    #[inline(always)]
    fn note_whole<T: Plain>(&self, offset: usize, write: bool, site: Site) {
        self.note(offset, size_of::<T>(), const { if T::ALIGN < 4 { T::ALIGN } else { 4 } }, write, site);
    }

    #[inline(always)]
    pub(super) fn check_alignment<T: Plain>(&self, offset: usize, site: Site) {
        if M::GENERAL && T::ALIGN > 1 && self.traits.is_wary {
            std::hint::cold_path();
            self.mode.monitor().checker.check_alignment(self.traits.field, offset, T::ALIGN, site);
        }
    }

    #[inline(always)]
    pub(crate) fn read<T: Plain>(&self, at: usize, site: Site) -> T {
        if self.traits.over_read > 0 && at >= self.window.len::<T>() {
            return self.read_past_end(at, site);
        }
        let spot = self.spot::<T>(at, false, site);
        if M::CHECKED {
            let offset = spot.offset(self.mode);
            self.check_alignment::<T>(offset, site);
            if T::IS_DENSE {
                self.note_whole::<T>(offset, false, site);
            } else if self.traits.is_tracked || self.traits.is_wary {
                // Padding need not have been written.
                spot.read().for_each_part(
                    offset,
                    #[inline(always)]
                    |offset, part| match part {
                        Part::Bits { width, .. } => self.note(offset, width, width, false, site),
                        Part::Float(_) => self.note(offset, 4, 4, false, site),
                    },
                );
            }
        }
        spot.read()
    }

    /// Reads an element that the field's `over_read` may cover. The bytes past the end hold poison.
    #[cold]
    #[inline(never)]
    fn read_past_end<T: Plain>(self, at: usize, site: Site) -> T {
        let part = self.part::<T>(at, 1);
        let inside = part.window.len::<u8>();
        if inside + usize::from(part.traits.over_read) < size_of::<T>() {
            self.out_of_bounds::<T>(at, 1, false, site);
        }
        let address = part.window.host_address();
        if M::CHECKED {
            self.check_alignment::<T>(self.offset_of(address), site);
        }
        let byte =
            |at: usize| if at < inside { part.read::<u8>(at, site) } else { POISON[(address + at) % POISON.len()] };
        T::read(&(0..size_of::<T>()).map(byte).collect::<Vec<_>>())
    }

    #[inline(always)]
    pub(crate) fn write<T: Plain>(&self, at: usize, value: T, site: Site) {
        let spot = self.spot::<T>(at, true, site);
        if M::CHECKED {
            let offset = spot.offset(self.mode);
            self.check_alignment::<T>(offset, site);
            self.note_whole::<T>(offset, true, site);
            self.check_finite(offset, value, 0, site);
        }
        spot.write(value);
    }

    #[inline(always)]
    pub(super) fn check_finite<T: Plain>(&self, offset: usize, value: T, lane: usize, site: Site) {
        value.for_each_part(
            offset,
            #[inline(always)]
            |offset, part| {
                let Part::Float(value) = part else { return };
                if M::SCREENS {
                    status::watch_finite(value);
                } else if !value.is_finite() {
                    self.mode.monitor().checker.non_finite(self.traits.field, offset, value, lane, site);
                }
            },
        );
    }
}
