//! Pointers into tile memory, behind bounds checks.
//!
//! Its `unsafe` rests on these invariants:
//!
//! 1. Every pointer here comes from a [`Context`], whose memory is shared cells that reach [`PADDING`] bytes beyond
//!    the end of every slot. A [`Window`] that is not empty lies within one slot.
//! 2. Every value here has the type parameter `M`, which is only ever a type that borrows the context. So none
//!    outlives the memory, and since they hold raw pointers, none leaves its thread.
//! 3. A reference to the bytes lasts for one call of `Plain::read` or `Plain::write`, or of a lane kernel. `Plain` is
//!    `'static`, so that code has no window through which to make another.
#![expect(unsafe_code, reason = "edges may overlap, so they cannot be slices, and cells cannot be loaded as vectors")]

use std::{any::Any, cell::Cell, marker::PhantomData, ptr, slice};

use super::mode::{Execution, Fast, General, Monitor, Screener, Screening};
use crate::{
    execution::{
        Engine,
        state::{self, Checking},
    },
    memory::{PADDING, Slot, SlotTable},
    numbers::{Element, Half, Plain, control::Generators, lanewise::Raw},
    shadow::{Checker, Screen, ScreenScope, Style},
    simd::{
        LANES,
        isa::{Isa, f16c},
    },
};

/// Everything that one launch lends to a body.
pub(crate) struct Context<'t> {
    memory: &'t [Cell<u8>],
    slots: &'t [Slot],
    generators: &'t Generators,
    checker: Option<&'t Checker<'t>>,
}

impl<'t> Context<'t> {
    #[inline(always)]
    pub(crate) fn new(
        memory: &'t [Cell<u8>],
        slots: &'t SlotTable,
        generators: &'t Generators,
        checker: Option<&'t Checker<'t>>,
    ) -> Self {
        assert!(slots.end() + PADDING <= memory.len(), "binding grows memory to hold the launch");
        Self { memory, slots: slots.padded(), generators, checker }
    }

    /// That of a launch with no checker, which has memory to itself.
    #[inline(always)]
    pub(crate) fn without_checker(memory: &'t mut [u8], slots: &'t SlotTable, generators: &'t Generators) -> Self {
        Self::new(Cell::from_mut(memory).as_slice_of_cells(), slots, generators, None)
    }

    #[inline(always)]
    fn frame<M: Engine>(&self, mode: M) -> Frame<M> {
        f16c::set_conversions(M::CONVERSIONS);
        Frame {
            memory: self.memory.as_ptr().cast::<u8>().cast_mut(),
            slots: self.slots,
            first: 0,
            len: self.slots.len(),
            mode,
        }
    }

    /// The thread must be ready for this copy: see [`Spot::assume_copy`].
    #[inline(always)]
    pub(crate) fn fast<I: Isa, const IS_VECTORISED: bool>(&self) -> Frame<Fast<'t, I, IS_VECTORISED>> {
        self.frame(Fast { generators: self.generators, isa: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn screening<I: Isa>(
        &self,
        screen: &'t Screen,
        scope: &'t ScreenScope<'t>,
        style: Style,
    ) -> Frame<Screening<'t, I>> {
        let (screener, origin) = (Screener { screen, scope, wary: scope.wary(), style }, self.memory.as_ptr().addr());
        self.frame(Screening { generators: self.generators, screener, origin, isa: PhantomData })
    }

    /// `concurrent` is whether more than one worker runs the vertex.
    #[inline(always)]
    pub(crate) fn general(&self, concurrent: bool) -> Frame<General<'t>> {
        let checker = self.checker.expect("the general copy runs with a checker");
        let (monitor, origin) = (Monitor { checker, tables: checker.tables, concurrent }, self.memory.as_ptr().addr());
        self.frame(General { generators: self.generators, monitor, origin })
    }
}

/// For a body that makes its own accesses.
#[cfg(feature = "cpp")]
impl<'t> Context<'t> {
    pub(crate) fn memory(&self) -> &'t [Cell<u8>] {
        self.memory
    }

    pub(crate) fn generators(&self) -> &'t Generators {
        self.generators
    }

    pub(crate) fn is_checked(&self) -> bool {
        self.checker.is_some()
    }
}

/// The slots of a launch's fields, or of one field's rows.
#[derive(Clone, Copy, Debug)]
pub struct Frame<M> {
    memory: *mut u8,
    /// The whole table, whose length is a power of two.
    slots: *const [Slot],
    /// The position in that of this frame's first slot, and how many it has.
    first: usize,
    len: usize,
    mode: M,
}

impl<M: Execution> Frame<M> {
    /// The copy of the body that is running.
    #[inline(always)]
    pub fn mode(self) -> M {
        self.mode
    }

    /// Tests once that there are `count` fields, which spares each of them its own test.
    #[inline(always)]
    pub(crate) fn with_fields(self, count: usize) -> Self {
        assert!(self.len >= count, "each field has a slot");
        self
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.len
    }

    /// The position in the whole table of slot `at`.
    #[inline(always)]
    pub(super) fn position(self, at: usize) -> u32 {
        self.first.wrapping_add(at) as u32
    }

    /// Slot `at`, or any other if there is none. With no branch before it, one such load can stand for a later one.
    #[inline(always)]
    fn slot(self, at: usize) -> Slot {
        // Only the frame of the fields starts the table, and its positions are constants.
        let position =
            if self.first == 0 && at < self.len { at } else { self.first.wrapping_add(at) & (self.slots.len() - 1) };
        // SAFETY: the position is within the context's table, which is still borrowed (2).
        unsafe { *self.slots.cast::<Slot>().add(position) }
    }

    /// Loads slot `at`, and makes the compiler keep the load.
    #[inline(always)]
    pub(super) fn load_ahead(self, at: usize) {
        let Slot { start, len } = self.slot(at);
        // SAFETY: there is no instruction.
        unsafe {
            std::arch::asm!("/* {} {} */", in(reg) start as usize, in(reg) len as usize, options(nomem, nostack, preserves_flags))
        };
    }

    #[inline(always)]
    pub(super) fn window(self, at: usize) -> Option<Window<M>> {
        let Slot { start, len } = self.slot(at);
        let window = Window { start: self.memory.wrapping_add(start as usize), bytes: len as usize, mode: PhantomData };
        if at < self.len { Some(window) } else { None }
    }

    #[inline(always)]
    pub(super) fn rows(self, field: usize) -> Self {
        let rows = self.slot(field);
        assert!(rows.start > 0, "rows come after the fields");
        Self { first: rows.start as usize, len: rows.len as usize, ..self }
    }
}

/// Bytes that may be accessed.
#[derive(Clone, Copy)]
pub(super) struct Window<M> {
    start: *mut u8,
    bytes: usize,
    mode: PhantomData<M>,
}

impl<M: Engine> Window<M> {
    /// The host address of its start, which may be anywhere if it is empty.
    #[inline(always)]
    pub fn host_address(self) -> usize {
        self.start.addr()
    }

    #[inline(always)]
    pub fn len<T>(self) -> usize {
        self.bytes / size_of::<T>()
    }

    /// As much as it has of `count` elements from `first` on.
    #[inline(always)]
    pub fn part<T>(self, first: usize, count: usize) -> Self {
        Self {
            start: self.start.wrapping_add(first.wrapping_mul(size_of::<T>())),
            bytes: count
                .saturating_mul(size_of::<T>())
                .min(self.bytes.saturating_sub(first.saturating_mul(size_of::<T>()))),
            ..self
        }
    }

    /// Lends the bytes of `windows` to a lane kernel, which is a plain function and so can have captured no edge.
    #[inline(always)]
    pub fn with_bytes<A, R, const N: usize>(windows: [Self; N], argument: A, kernel: fn([&[u8]; N], A) -> R) -> R
    where
        A: 'static,
    {
        let bytes = windows.map(|Self { start, bytes, .. }| match bytes {
            0 => &[][..],
            // SAFETY: the bytes are initialised memory (1, 2), and nothing writes them while this reference lives (3).
            _ => unsafe { slice::from_raw_parts(start, bytes) },
        });
        kernel(bytes, argument)
    }

    #[inline(always)]
    pub fn element<T: Plain>(self, at: usize) -> Option<Spot<T, M>> {
        // SAFETY: the element is inside the window, and so inside the memory (1).
        (at < self.len::<T>()).then(|| Spot(unsafe { self.start.cast::<T>().add(at).cast() }, PhantomData))
    }

    /// The lanes from element `at`, if the first `count` are inside. Lane 0 must be, even if `count` is 0.
    #[inline(always)]
    pub fn lanes<T: Element>(self, at: usize, count: usize) -> Option<Spot<[T; LANES], M>> {
        let inside = at < self.len::<T>().saturating_sub(count.max(1) - 1);
        // SAFETY: lane 0 is inside the window, and the padding covers the others (1).
        inside.then(|| Spot(unsafe { self.start.cast::<T>().add(at).cast() }, PhantomData))
    }
}

/// A place that holds a whole `T` within memory or its padding.
pub(super) struct Spot<T, M>(*mut u8, PhantomData<(T, M)>);

impl<T: Plain, M: Engine> Spot<T, M> {
    #[inline(always)]
    pub fn host_address(&self) -> usize {
        self.0.addr()
    }

    /// Its offset in the memory of a checked copy. The compiler is told how small that is, which spares the shadow
    /// memory its own test.
    #[inline(always)]
    pub fn offset(&self, mode: M) -> usize
    where
        M: Execution,
    {
        let offset = self.0.addr().wrapping_sub(mode.origin());
        if !cfg!(debug_assertions) {
            // SAFETY: it starts within a slot (1), and no slot reaches beyond this.
            unsafe { std::hint::assert_unchecked(offset < SlotTable::MOST_BYTES) };
        }
        offset
    }

    /// Scalar halves and unmarked helpers ask the thread which copy is running. Told the answer, the compiler drops
    /// their other paths. A store could change it for all that the compiler knows, so each access tells it again.
    #[inline(always)]
    fn assume_copy() {
        if !cfg!(debug_assertions) {
            let checking = const {
                if M::GENERAL {
                    Checking::General
                } else if M::CHECKED {
                    Checking::Screening
                } else {
                    Checking::Off
                }
            };
            // SAFETY: a spot exists only inside a body. Both flags are set for its copy before it starts,
            // and the executor refuses to start another launch on the thread until it ends.
            unsafe {
                std::hint::assert_unchecked(state::checking() == checking);
                std::hint::assert_unchecked(f16c::conversions() == M::CONVERSIONS);
            }
        }
    }

    #[inline(always)]
    pub fn read(&self) -> T {
        Self::assume_copy();
        // SAFETY: the bytes are initialised memory (1, 2), and nothing writes them while this reference lives (3).
        let mut value = T::read(unsafe { slice::from_raw_parts(self.0, size_of::<T>()) });
        if const { !cfg!(debug_assertions) && size_of::<T>() == size_of::<Half>() && M::CONVERSIONS.are_scalar() }
            && let Some(half) = (&mut value as &mut dyn Any).downcast_mut::<Half>()
        {
            *half = Half::from_bits(f16c::as_integer(half.to_bits()));
        }
        value
    }

    #[inline(always)]
    pub fn write(&self, value: T) {
        // SAFETY: the bytes are in cells (1, 2), and nothing else uses them while this reference lives (3).
        value.write(unsafe { slice::from_raw_parts_mut(self.0, size_of::<T>()) });
        Self::assume_copy();
    }
}

impl<T: Element, M: Engine> Spot<[T; LANES], M> {
    #[inline(always)]
    pub fn load(&self) -> Raw<T> {
        const { assert!(cfg!(target_endian = "little") && size_of::<Raw<T>>() == size_of::<[T; LANES]>()) };
        // SAFETY: the place is as big as the array and initialised (1, 2), and any bytes are valid machine numbers.
        unsafe { ptr::read_unaligned(self.0.cast()) }
    }

    /// Lane 0, by a load of its own. Were it taken from the lanes, the compiler would break them up.
    #[inline(always)]
    pub fn first(&self) -> T {
        Spot::<T, M>(self.0, PhantomData).read()
    }

    #[inline(always)]
    pub fn store(&self, lanes: Raw<T>) {
        // SAFETY: the place is as big as the array, and is in cells (1, 2) to which there is no reference (3).
        unsafe { ptr::write_unaligned(self.0.cast(), lanes) }
    }

    /// Spreads groups of `FROM` elements into groups of `TO`.
    #[inline(always)]
    pub fn load_padded<const FROM: usize, const TO: usize>(&self) -> Raw<T> {
        // SAFETY: the bytes are initialised memory (1, 2), and nothing writes them while this reference lives (3).
        let bytes = unsafe { slice::from_raw_parts(self.0, size_of::<[T; LANES]>()) };
        M::Isa::pad::<_, FROM, TO>(&self.load(), bytes)
    }
}
