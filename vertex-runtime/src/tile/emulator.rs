//! The tile: its settings, its buffers, and the binding and running of launches.

use std::ops::Range;

use super::{
    execute::{Executor, LaunchTile},
    handles,
    settings::{Configure, Settings},
};
use crate::{
    binding::{
        BindError, Bindable, Binding, Launch,
        allocate::{Allocated, Needs},
        block::Offsets,
        link::link,
        resolve::{Operand, Resolved, resolve},
    },
    finding::{Fault, Finding, Report},
    memory::{Allocation, Allocator, Buffer, CACHE_LINE, Extent, Ledger, Memory, MemoryError, POISON, Request},
    numbers::{
        Element, HostElement, Values,
        control::{Generators, generators_of},
    },
    target::Target,
};

/// One emulated tile: its memory, which lasts from launch to launch, and six workers.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Double {
///     x: InOut<[f32]>,
/// }
///
/// #[vertex]
/// impl Double {
///     fn compute(&self) {
///         lanes(self.x.len()).each(|i| self.x[i] *= 2.0);
///     }
/// }
///
/// let mut tile = Tile::new(Target::Ipu2);
/// let x = tile.place(&[1.0_f32, 2.0])?;
/// let launch = tile.bind(Double::binding().x(x))?;
/// tile.run(&launch)?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(x), [4.0, 8.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Tile {
    memory: Memory,
    allocator: Allocator,
    ledger: Ledger,
    generators: Generators,
    executor: Executor,
}

impl Default for Tile {
    /// An ipu2 tile in checked mode.
    fn default() -> Self {
        Self::new(Target::default())
    }
}

impl Tile {
    /// An empty tile in checked mode, with its generators seeded from 0.
    pub fn new(target: Target) -> Self {
        Self {
            memory: Memory::new(target),
            allocator: Allocator::new(target),
            ledger: Ledger::new(),
            generators: generators_of(0, 0),
            executor: Executor::new(Settings::default()),
        }
    }

    /// This tile with other [`Settings`], or with another [`Mode`](super::Mode) and its other settings kept.
    #[must_use]
    pub fn with(mut self, change: impl Configure) -> Self {
        self.configure(change);
        self
    }

    /// Changes how later launches are run, as [`with`](Self::with) does.
    pub fn configure(&mut self, change: impl Configure) {
        let mut settings = self.settings();
        change.apply_to(&mut settings);
        self.executor = Executor::new(settings);
    }

    /// How launches are run.
    pub fn settings(&self) -> Settings {
        *self.executor.settings()
    }

    /// Starts the workers' generators afresh, for random numbers and stochastic rounding.
    pub fn seed(&mut self, seed: u32) {
        self.generators = generators_of(seed, 0);
    }

    /// The chip that it is a tile of.
    pub fn target(&self) -> Target {
        self.memory.target()
    }

    /// Checks `binding`, gives a place to whatever has none, and writes the vertex state.
    ///
    /// An Output or InOut that is not given takes its declared `len`, and starts unwritten.
    ///
    /// # Errors
    /// If a field is missing, has the wrong type or breaks a contract, or the data does not fit. The error has every
    /// mistake, and leaves the tile as it was.
    pub fn bind<B: Bindable<Extent>>(&mut self, binding: B) -> Result<B::Launch, BindError> {
        self.bind_at(binding.into_binding(), &[]).map(Into::into)
    }

    /// Binds with each field at its `offsets`, or on the host's cache lines if there are none.
    pub(crate) fn bind_at(&mut self, binding: Binding, offsets: &[Offsets]) -> Result<Launch, BindError> {
        let target = self.target();
        let Resolved { instance, mut operands, cycles, mut mistakes } = resolve(binding, target);
        let descriptor = instance.descriptor();
        let given = handles::given_buffers(&self.ledger, target, descriptor, &mut operands, &mut mistakes);
        let needs = Needs { descriptor, operands: &operands, target, offsets };
        let Allocated { addresses, taken, allocator } = match needs.allocate(&self.allocator) {
            Ok(allocated) if mistakes.is_empty() => allocated,
            outcome => {
                mistakes.extend(outcome.err().into_iter().flatten());
                return Err(BindError { vertex: instance.name(), mistakes });
            }
        };
        self.allocator = allocator;
        taken.iter().for_each(|range| self.clear(range.clone()));
        for (operand, piece) in operands.iter().flatten().zip(addresses.pieces.iter().flatten()) {
            if let (Operand::Values(values), false) = (operand, piece.is_empty()) {
                self.memory.write(self.memory.offsets(piece.clone()).start, values.bytes());
            }
        }
        let launch = link(instance, &addresses, |field| operands[field][0].bytes(), cycles, &mut self.memory);
        Ok(launch.with_owners(self.ledger.add(Allocation::Launch(taken)), given))
    }

    /// Runs `launch` once. After a fault the tile is still usable.
    ///
    /// In either mode, a launch faults without running if another tile bound it, or a buffer of it has been freed.
    ///
    /// # Errors
    /// If a finding is denied, as [`Kind::default_level`](crate::finding::Kind::default_level) and the declaration
    /// decide.
    #[inline]
    pub fn run(&mut self, launch: &impl AsRef<Launch>) -> Result<Report, Fault> {
        let (launch, mut findings) = (launch.as_ref(), Vec::new());
        self.run_into(launch, &mut findings);
        let warnings = if findings.is_empty() { findings } else { Fault::sift(findings)? };
        Ok(Report { warnings, cycles: launch.cycles() })
    }

    /// [`run`](Self::run), for a loop that keeps one list of findings.
    #[inline]
    pub(crate) fn run_into(&mut self, launch: &Launch, findings: &mut Vec<Finding>) {
        // A launch's buffers are looked up only on its first run, and on the first after anything has been freed.
        if launch.live_at.get() == self.ledger.generation() || handles::check_launch(&self.ledger, launch, findings) {
            let free_bytes = self.allocator.free_bytes() as u32;
            let machine =
                LaunchTile { memory: &mut self.memory, generators: &self.generators, free_bytes, observer: None };
            self.executor.run(launch, machine, findings);
        }
    }

    /// Frees the memory that binding took for `launch`. Buffers that it was given stay.
    ///
    /// From then on the tile refuses the buffers of its other fields, and any launch that was given one of them.
    ///
    /// # Panics
    /// If another tile bound the launch.
    #[track_caller]
    pub fn unbind(&mut self, launch: impl Into<Launch>) {
        let owned = self.ledger.remove(launch.into().allocation);
        owned.expect("a launch is unbound by the tile that bound it").into_iter().for_each(|range| self.release(range));
    }

    /// Room for `len` unwritten elements, aligned to 64 bytes if there is space for that.
    ///
    /// # Errors
    /// [`MemoryError::Full`] if there is no room.
    pub fn reserve<T: Element>(&mut self, len: usize) -> Result<Buffer<T>, MemoryError> {
        let bytes = len.saturating_mul(size_of::<T>());
        let mut aligned_to = |align| {
            let bytes = u32::try_from(bytes).ok()?;
            self.allocator.allocate(&Request {
                bytes,
                align,
                phase: 0,
                within: self.memory.target().memory(),
                avoid: &[],
            })
        };
        let address = aligned_to(CACHE_LINE).or_else(|| aligned_to(size_of::<T>() as u32));
        let address = address.ok_or_else(|| MemoryError::Full { bytes, free: self.allocator.free_bytes() })?;
        Ok(self.new_buffer(address, len))
    }

    /// Room for `len` unwritten elements at exactly `address`.
    ///
    /// # Errors
    /// If the address is not aligned for the elements, or the memory there is not all free.
    pub fn reserve_at<T: Element>(&mut self, address: u32, len: usize) -> Result<Buffer<T>, MemoryError> {
        let end = u64::from(address).saturating_add((len as u64).saturating_mul(size_of::<T>() as u64));
        let memory = self.target().memory();
        if !address.is_multiple_of(size_of::<T>() as u32) {
            return Err(MemoryError::Misaligned { address, element: T::TYPE });
        }
        if address < memory.start || end > memory.end.into() || !self.allocator.claim(address..end as u32) {
            return Err(MemoryError::Taken { addresses: address.into()..end, memory });
        }
        Ok(self.new_buffer(address, len))
    }

    /// Puts `values` in memory, where several launches can use them.
    ///
    /// # Errors
    /// [`MemoryError::Full`] if there is no room.
    pub fn place<T: HostElement>(&mut self, values: &[T]) -> Result<Buffer<T::Element>, MemoryError> {
        let buffer = self.reserve(values.len())?;
        self.write(buffer, values).map(|()| buffer)
    }

    /// Puts `values` in memory at exactly `address`.
    ///
    /// # Errors
    /// If the address is not aligned for the elements, or the memory there is not all free.
    pub fn place_at<T: HostElement>(&mut self, address: u32, values: &[T]) -> Result<Buffer<T::Element>, MemoryError> {
        let buffer = self.reserve_at(address, values.len())?;
        self.write(buffer, values).map(|()| buffer)
    }

    /// Frees `buffer`, which must be the whole of one that this tile placed or reserved.
    ///
    /// From then on the tile refuses the buffer, its slices, and any launch that was given one of them.
    ///
    /// # Errors
    /// If the buffer is another tile's, has been freed, is a slice, or is a field that binding placed for a launch.
    pub fn free(&mut self, buffer: impl Into<Extent>) -> Result<(), MemoryError> {
        let extent = buffer.into();
        match self.ledger.get(extent.allocation, extent.address())? {
            Allocation::Launch(_) => return Err(MemoryError::OwnedByLaunch { address: extent.address() }),
            Allocation::Buffer(whole) if *whole != extent.addresses() => {
                return Err(MemoryError::Partial { addresses: extent.addresses(), whole: whole.clone() });
            }
            Allocation::Buffer(_) => {}
        }
        self.ledger.remove(extent.allocation).into_iter().flatten().for_each(|range| self.release(range));
        Ok(())
    }

    /// Whether this tile takes `buffer`.
    ///
    /// # Errors
    /// [`MemoryError::Foreign`] if it is another tile's, and [`MemoryError::Freed`] if it has been freed.
    pub fn check(&self, buffer: impl Into<Extent>) -> Result<(), MemoryError> {
        let extent = buffer.into();
        self.ledger.get(extent.allocation, extent.address()).map(drop)
    }

    /// Replaces the contents of `buffer`.
    ///
    /// # Errors
    /// If the number of values is not the length of the buffer, or [`check`](Self::check) refuses it.
    pub fn write<T: HostElement>(&mut self, buffer: Buffer<T::Element>, values: &[T]) -> Result<(), MemoryError> {
        let offsets = self.offsets(*buffer)?;
        if values.len() != buffer.len() {
            return Err(MemoryError::Length { given: values.len(), len: buffer.len() });
        }
        self.memory.write(offsets.start, Values::new(values).bytes());
        Ok(())
    }

    /// The contents of `buffer`. What has never been written holds poison, which is NaN as a float or a half.
    ///
    /// # Panics
    /// If the buffer is another tile's, or has been freed. [`try_read`](Self::try_read) returns that as an error.
    #[track_caller]
    pub fn read<T: Element>(&self, buffer: Buffer<T>) -> Vec<T> {
        self.bytes(*buffer).chunks_exact(size_of::<T>()).map(T::read).collect()
    }

    /// [`read`](Self::read), with an error in place of its panic.
    ///
    /// # Errors
    /// If [`check`](Self::check) refuses the buffer.
    pub fn try_read<T: Element>(&self, buffer: Buffer<T>) -> Result<Vec<T>, MemoryError> {
        self.check(buffer).map(|()| self.read(buffer))
    }

    /// [`read`](Self::read) of each of a launch's rows.
    #[track_caller]
    pub fn read_rows<T: Element>(&self, rows: &[Buffer<T>]) -> Vec<Vec<T>> {
        rows.iter().map(|&row| self.read(row)).collect()
    }

    /// [`read`](Self::read), for an element type that is known at run time.
    #[track_caller]
    pub fn read_values(&self, extent: Extent) -> Values {
        Values::from_bytes(extent.element(), self.bytes(extent).to_vec())
    }

    /// [`read_values`](Self::read_values), with zero for every byte that nothing has written.
    #[cfg(feature = "files")]
    #[track_caller]
    pub(crate) fn read_or_zero(&self, extent: Extent) -> Values {
        let (mut bytes, offsets) = (self.bytes(extent).to_vec(), self.offsets(extent).unwrap_or_default());
        for gap in self.memory.written().gaps(offsets.clone()) {
            bytes[gap.start - offsets.start..gap.end - offsets.start].fill(0);
        }
        Values::from_bytes(extent.element(), bytes)
    }

    /// A copy of all of the tile's memory from its first address, whoever owns it, as a debugger would show it.
    ///
    /// It is the way to see what no buffer covers, such as a table of rows.
    pub fn dump(&self) -> Vec<u8> {
        let mut bytes = self.memory.bytes(0..self.memory.len()).to_vec();
        bytes.extend((bytes.len()..self.target().tile_bytes()).map(|offset| POISON[offset % POISON.len()]));
        bytes
    }

    /// Whether every byte of `buffer` has been written. In fast mode, a launch has written what no longer holds poison.
    ///
    /// It is false for a buffer that this tile refuses, whatever is now at its addresses.
    /// [`check`](Self::check) says why.
    pub fn is_written(&self, buffer: impl Into<Extent>) -> bool {
        self.offsets(buffer.into()).is_ok_and(|offsets| self.memory.written().contains_all(offsets))
    }

    #[track_caller]
    fn bytes(&self, extent: Extent) -> &[u8] {
        match self.offsets(extent) {
            Ok(offsets) => self.memory.bytes(offsets),
            Err(error) => panic!("{error}"),
        }
    }

    fn offsets(&self, extent: Extent) -> Result<Range<usize>, MemoryError> {
        // An empty edge takes no memory, so the host may hold none at its address.
        self.check(extent).map(|()| if extent.is_empty() { 0..0 } else { self.memory.offsets(extent.addresses()) })
    }

    /// Makes a buffer of addresses that have just been taken from the allocator.
    fn new_buffer<T: Element>(&mut self, address: u32, len: usize) -> Buffer<T> {
        let addresses = address..address + (len * size_of::<T>()) as u32;
        self.clear(addresses.clone());
        Buffer::new(self.ledger.add(Allocation::Buffer(addresses)), address, len)
    }

    /// Readies addresses for a new owner.
    fn clear(&mut self, addresses: Range<u32>) {
        let offsets = self.memory.offsets(addresses);
        self.memory.grow(offsets.end);
        self.memory.refresh(offsets);
    }

    fn release(&mut self, addresses: Range<u32>) {
        self.memory.forget(self.memory.offsets(addresses.clone()));
        self.allocator.release(addresses);
    }
}
