//! What rewritten code and the emulator agree on: pointers, the table of regions, and the hooks.
//!
//! A body's pointer has a 32-bit address in its low half, and the number of a region in its high half. A region is one
//! edge, row, variable or table. Arithmetic changes only the address, which wraps as a tile's does, so a pointer always
//! remembers what it may reach. An access looks its region up, checks the bounds, and only then forms a host address.

use std::{cell::Cell, ffi::c_void};

use crate::{descriptor::MAX_FIELDS, execution::state::AccessKey, field::Traits, shadow::Exposed};

/// The size of the table of regions. It is a power of two, so that a mask keeps any number within the table.
pub(super) const REGIONS: usize = 1 << 18;
/// The region of the vertex object. Region 0 is always empty, and is that of a null pointer.
pub(super) const OBJECT: u32 = 1;
pub(super) const FIRST_FIELD: u32 = 2;
/// Global variables come next, then rows, and then local variables.
pub(super) const FIRST_GLOBAL: u32 = FIRST_FIELD + MAX_FIELDS as u32;

// What is not in tile memory has an address above it, so that no two things compare equal.
pub(super) const STACK_ADDRESS: u32 = 1 << 20;
pub(super) const GLOBALS_ADDRESS: u32 = 2 << 20;
pub(super) const OBJECT_ADDRESS: u32 = 4 << 20;
pub(super) const TABLES_ADDRESS: u32 = 6 << 20;
pub(super) const FUNCTIONS_ADDRESS: u32 = 8 << 20;

/// The bytes that all live local variables can take, and likewise all globals. No tile has room for more.
pub(super) const PRIVATE_BYTES: u32 = 624 << 10;
/// How far past the end of an edge a tile can safely load.
pub(super) const OVER_READ_BYTES: u32 = 24;
/// No access on a tile needs a greater alignment.
pub(super) const MAX_ALIGN: u32 = 8;
pub(super) const MAX_LANES: usize = 64;

pub(super) const fn pointer(region: u32, address: u32) -> u64 {
    (region as u64) << 32 | address as u64
}

/// One entry of the table. All zeros is a region that nothing can reach.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Region {
    /// The host address of its first byte.
    pub host: usize,
    /// The value of a constant field, which the compiler can then keep in a register.
    pub value: u64,
    pub address: u32,
    pub bytes: u32,
    /// Its elements, or its rows.
    pub count: u32,
    /// How many bytes can be read, and written, without calling a hook.
    pub readable: u32,
    pub writable: u32,
    /// Takes the place of `readable` for a load that is wider than `element`, which may pass the end of an edge.
    pub over_readable: u32,
    /// The row of its field that it is.
    pub row: u32,
    pub element: u8,
    /// The greatest alignment that an access can need without calling a hook.
    pub align: u8,
    /// Whether a pointer to it has been cast to an integer.
    pub exposed: u8,
    /// Whether its accesses are recorded in the shadow memory.
    pub is_followed: bool,
    pub contents: Contents,
    /// What the checker needs to know of its field, if it is part of one.
    pub traits: Traits,
}

/// What a region holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Contents {
    /// A local variable, or nothing.
    #[default]
    Local,
    Global,
    /// The vertex as C++ sees it, which holds the number of each field's region.
    Object,
    /// The number of the region of each row of a field.
    Table,
    /// An edge, a row or a piece of state, in tile memory.
    Field,
}

/// The operation that gave a float, as far as that decides whether an infinity is a division by zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Operation {
    Divide,
    Function,
    Other,
}

/// What the `service` hook is asked for.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(super) enum Service {
    /// The pointer that an address with no region stands for.
    Adopt,
    RandomBits,
    FloatControl,
    SetFloatControl,
    /// A comparison has met NaN: one for order, or one for equality.
    OrderedNan,
    EquatedNan,
}

/// The emulator's functions that rewritten code calls. The second parameter of each is the number of a site.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Hooks {
    /// Checks a load, given its pointer, width, alignment and reach. Gives the host address.
    pub read: extern "C-unwind" fn(&Context, u32, u64, u32, u32, u32) -> usize,
    /// Checks a store, given its pointer, width and alignment. Floats come too, if one of them is not finite.
    pub write: unsafe extern "C-unwind" fn(&Context, u32, u64, u32, u32, *const f32) -> usize,
    /// Stops the launch at an access that its region does not allow, given its pointer, width and whether it writes.
    pub refuse: extern "C-unwind" fn(&Context, u32, u64, u32, u32) -> !,
    /// Stops the launch, or only reports, for the reason with this number.
    pub stop: extern "C-unwind" fn(&Context, u32, u32) -> !,
    pub report: extern "C-unwind" fn(&Context, u32, u32),
    /// Judges so many lanes of `results`, and rounds them to half if the last parameter is set.
    pub arithmetic: extern "C-unwind" fn(&Context, u32, Operation, u32, u32),
    pub service: extern "C-unwind" fn(&Context, u32, Service, u64) -> u64,
    /// Prints, given so many arguments of `printf`, each widened to 64 bits.
    pub print: unsafe extern "C-unwind" fn(&Context, u32, *const u64, u32) -> u32,
    /// Evaluates the function of `maths::FUNCTIONS` at this position.
    pub maths: extern "C" fn(u32, f32, f32) -> f32,
}

/// The first parameter of every rewritten function.
#[repr(C)]
pub(super) struct Context {
    pub hooks: Hooks,
    /// The launch that is running, for the hooks.
    pub session: Cell<*const c_void>,
    /// The host address of the library's sites.
    pub sites: Cell<usize>,
    pub shadow: Cell<Exposed>,
    /// A copy of the checker's, which must be made again whenever that may have changed.
    pub key: Cell<AccessKey>,
    /// The turns of loops that the worker has left.
    pub fuel: Cell<i64>,
    /// The host address of the memory for local variables, and the lowest that the host's own stack may go.
    pub stack: Cell<usize>,
    pub host_stack_floor: Cell<usize>,
    /// The bytes of that memory in use, and the region that the next local variable takes.
    pub stack_bytes: Cell<u32>,
    pub next_region: Cell<u32>,
    pub worker: Cell<u32>,
    /// A half result below this magnitude needs no hook. It is zero in any environment but the default.
    pub plain_half: Cell<f32>,
    /// What a load that passes the end of an edge is given.
    pub loaded: [Cell<u8>; 64],
    pub results: [Cell<f32>; MAX_LANES],
    pub operands: [[Cell<f32>; MAX_LANES]; 2],
    pub regions: [Cell<Region>; REGIONS],
}
