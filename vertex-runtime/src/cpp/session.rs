//! One launch of a C++ body: its table of regions, and the memory that is not the tile's.

use std::cell::Cell;

use super::{
    abi::{self, Contents, Context, Region},
    class::Class,
    library::Library,
};
use crate::{
    descriptor::FieldDescriptor,
    execution::{Incident, Site, progress, stack},
    field::{self, Execution, General, Traits},
    finding::Kind,
    memory::Slot,
    shadow::Plan,
};

/// The turns of loops after which a worker is taken to spin. A tile would need several seconds for them.
const FUEL: u64 = 1 << 30;
/// The host's stack that a body's calls may use. It is checked only at those that can recurse, so this leaves a margin.
const HOST_STACK_BYTES: usize = stack::HOST_BYTES / 2;

/// What a thread keeps from launch to launch, so that a launch allocates nothing.
pub(super) struct Buffers {
    locals: Box<[Cell<u8>]>,
    globals: Vec<Cell<u8>>,
    object: Vec<u8>,
    /// Every number from zero up. A table of rows is a stretch of it, since rows have consecutive regions.
    numbers: Vec<u32>,
}

impl Buffers {
    pub fn new() -> Self {
        let locals = vec![Cell::new(0); abi::PRIVATE_BYTES as usize].into();
        Self { locals, globals: Vec::new(), object: Vec::new(), numbers: Vec::new() }
    }
}

/// While it lives, each region in the table covers only memory that it borrows or that is static. It empties them all
/// when it is dropped, which a stopped launch does too.
pub(super) struct Session<'a> {
    pub context: &'a Context,
    pub library: &'a Library,
    pub plan: &'a Plan,
    pub launch: &'a field::Context<'a>,
    /// `None` in the fast copy.
    pub mode: Option<General<'a>>,
    /// The tile address of offset 0.
    pub base: u32,
}

fn host_address<T>(values: &[T]) -> usize {
    values.as_ptr().expose_provenance()
}

impl<'a> Session<'a> {
    pub fn new(context: &'a Context, library: &'a Library, plan: &'a Plan, launch: &'a field::Context<'a>) -> Self {
        let mode = launch.is_checked().then(|| launch.general(plan.concurrent).mode());
        context.next_region.set(abi::FIRST_GLOBAL);
        context.sites.set(host_address(&library.sites));
        let base = plan.target.memory().start;
        if let Some(mode) = &mode {
            context.shadow.set(mode.monitor().checker.tables.expose(base as usize));
        }
        Self { context, library, plan, launch, mode, base }
    }

    pub fn site(&self, number: u32) -> Site {
        self.library.sites[number as usize]
    }

    /// The turns of loops that each worker may take.
    pub fn fuel(&self) -> i64 {
        self.mode.and_then(|_| progress::steps_left()).unwrap_or(FUEL).try_into().unwrap_or(i64::MAX)
    }

    /// Fills in the table.
    pub fn lay_out(&self, class: &Class, buffers: &'a mut Buffers) {
        let (context, fields) = (self.context, self.plan.descriptor.fields);
        let rows = self.plan.slots.all().len() - fields.len();
        let regions = abi::FIRST_GLOBAL as usize + self.library.variables.len() + rows;
        if regions >= abi::REGIONS {
            Incident::new(Kind::Unsupported, self.site(0), "the launch has too many rows for C++", "did not run")
                .stop();
        }
        self.lay_out_globals(&mut buffers.globals);
        buffers.numbers.extend(buffers.numbers.len() as u32..regions as u32);
        buffers.object.resize(class.bytes as usize, 0);
        for (position, (field, &offset)) in fields.iter().zip(&class.offsets).enumerate() {
            let (number, pieces) = (abi::FIRST_FIELD + position as u32, self.plan.pieces(position));
            let region = if field.form.is_nested() {
                let first = context.next_region.get();
                pieces
                    .iter()
                    .zip(0..)
                    .for_each(|(&slot, row)| self.add(Region { row, ..self.edge(position, field, slot) }));
                let table = &buffers.numbers[first as usize..][..pieces.len()];
                let region = read_only(Contents::Table, table, abi::TABLES_ADDRESS + 4 * first);
                Region { count: pieces.len() as u32, traits: self.traits(position, field), ..region }
            } else {
                self.edge(position, field, pieces[0])
            };
            let member = &mut buffers.object[offset as usize..];
            let value = if field.form.is_inline() {
                let bytes = &self.launch.memory()[pieces[0].range()];
                member.iter_mut().zip(bytes).for_each(|(copy, byte)| *copy = byte.get());
                bytes.iter().take(8).rev().fold(0, |value, byte| value << 8 | u64::from(byte.get()))
            } else {
                member[..4].copy_from_slice(&number.to_le_bytes());
                0
            };
            context.regions[number as usize].set(Region { value, ..region });
        }
        context.regions[abi::OBJECT as usize].set(read_only(Contents::Object, &buffers.object, abi::OBJECT_ADDRESS));

        let room = if self.mode.is_some() { stack::room().min(abi::PRIVATE_BYTES) } else { abi::PRIVATE_BYTES };
        context.stack.set(host_address(&buffers.locals));
        context.stack_bytes.set((abi::PRIVATE_BYTES - room).next_multiple_of(8));
        context.host_stack_floor.set((&raw const room).addr().saturating_sub(HOST_STACK_BYTES));
    }

    fn add(&self, region: Region) {
        let number = self.context.next_region.get();
        self.context.regions[number as usize].set(region);
        self.context.next_region.set(number + 1);
    }

    fn lay_out_globals(&self, memory: &mut Vec<Cell<u8>>) {
        let changing = || self.library.variables.iter().filter(|(variable, _)| !variable.is_constant);
        memory.clear();
        changing().for_each(|(_, initial)| memory.extend(initial.iter().copied().map(Cell::new)));
        let mut rest = &memory[..];
        for (variable, initial) in &self.library.variables {
            let mut region = read_only(Contents::Global, initial, variable.address);
            if !variable.is_constant {
                (region.host, region.writable, rest) = (host_address(rest), region.bytes, &rest[initial.len()..]);
            }
            self.add(region);
        }
    }

    fn traits(&self, position: usize, field: &FieldDescriptor) -> Traits {
        match self.mode {
            Some(mode) => Traits::of(mode, position, field.role, field.over_read),
            None => Traits::unwatched(position, field.role, field.over_read),
        }
    }

    /// The region of an edge, a row or a piece of state.
    #[inline]
    fn edge(&self, position: usize, field: &FieldDescriptor, slot: Slot) -> Region {
        let (traits, bytes, is_inline) = (self.traits(position, field), slot.len, field.form.is_inline());
        let over_read = if is_inline { 0 } else { abi::OVER_READ_BYTES };
        // The memory that a launch is lent reaches further past the end of each slot than this.
        let host = host_address(&self.launch.memory()[slot.start as usize..][..(bytes + over_read) as usize]);
        let readable = match self.mode {
            Some(_) if traits.is_wary => 0,
            Some(_) => bytes,
            None => bytes + over_read.min(field.over_read.into()),
        };
        let is_followed = traits.is_tracked && self.mode.is_some_and(|mode| mode.monitor().checker.scope.is_on);
        Region {
            host,
            address: self.base + slot.start,
            bytes,
            count: bytes >> field.element.bytes().trailing_zeros(),
            readable,
            writable: if traits.is_tracked { bytes } else { 0 },
            is_followed,
            over_readable: bytes + over_read,
            element: field.element.bytes() as u8,
            // What clang assumes of a member's alignment holds for the object, and not for the tile's vertex state.
            align: if is_inline { abi::MAX_ALIGN } else { field.data().align.min(abi::MAX_ALIGN as usize) as u32 }
                as u8,
            contents: Contents::Field,
            traits,
            ..Region::default()
        }
    }
}

fn read_only<T>(contents: Contents, values: &[T], address: u32) -> Region {
    let (host, bytes, align) = (host_address(values), size_of_val(values) as u32, abi::MAX_ALIGN as u8);
    Region { host, address, bytes, readable: bytes, over_readable: bytes, align, contents, ..Region::default() }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let of_fields = ..abi::FIRST_FIELD as usize + self.plan.descriptor.fields.len();
        let others = abi::FIRST_GLOBAL as usize..self.context.next_region.get() as usize;
        let regions = &self.context.regions;
        regions[of_fields].iter().chain(&regions[others]).for_each(|region| region.set(Region::default()));
    }
}
