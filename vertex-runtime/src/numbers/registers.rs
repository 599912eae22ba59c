//! What the running worker knows without being told, as a worker knows its control registers.
//!
//! `Half` and `lanes` carry no context, so that they are ordinary values. What they need of the launch is here,
//! one set a thread.

use std::{
    cell::{Cell, RefCell},
    panic::Location,
};

use super::{FloatEnvironment, Generator};
use crate::target::WORKERS;

/// A place in a codelet's source.
pub(crate) type Site = &'static Location<'static>;

/// Who is executing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// One bit for each worker that may run the code, or none for the supervisor.
    pub(crate) workers: u8,
    /// In a loop that the team shares, how many indices go to each worker in turn, and how many there are. Otherwise 0.
    grain: u32,
    count: u32,
}

impl Turn {
    pub(crate) const SUPERVISOR: Self = Self { workers: 0, grain: 0, count: 0 };
    pub(crate) const TEAM: Self = Self { workers: (1 << WORKERS) - 1, ..Self::SUPERVISOR };

    #[inline(always)]
    pub(crate) const fn of(worker: usize) -> Self {
        Self { workers: 1 << worker, ..Self::SUPERVISOR }
    }

    /// The team taking `count` indices, `grain` at a time. With no grain, worker 0 takes them all.
    #[inline(always)]
    pub(crate) fn shared(count: usize, grain: usize) -> Self {
        let [count, grain] = [count.min(u32::MAX as usize) as u32, grain.min(u32::MAX as usize) as u32];
        Self { workers: if grain == 0 { 1 } else { Self::TEAM.workers }, grain, count }
    }

    /// The workers that do run it: in a shared loop, those that have an index.
    #[inline(always)]
    pub(crate) fn busy(self) -> u8 {
        if self.grain == 0 { self.workers } else { (1 << self.count.div_ceil(self.grain).min(WORKERS as u32)) - 1 }
    }

    pub(crate) fn first_worker(self) -> Option<u8> {
        first_of(self.workers)
    }
}

/// The lowest worker in a set that has one bit for each.
pub(crate) fn first_of(workers: u8) -> Option<u8> {
    (workers != 0).then(|| workers.trailing_zeros() as u8)
}

/// The part of a lane loop that is executing, in one word, so that a loop keeps it up with one store.
#[derive(Clone, Copy)]
pub(crate) struct Chunk(u64);

impl Chunk {
    pub const WHOLE: Self = Self(0);

    /// `base` is the loop index of lane 0, and `active` has a bit for each lane that counts.
    #[inline(always)]
    pub fn new(base: usize, active: u32) -> Self {
        Self(base as u64 ^ u64::from(!active) << 32)
    }

    pub fn base(self) -> usize {
        self.0 as u32 as usize
    }

    pub fn active(self) -> u32 {
        !(self.0 >> 32) as u32
    }
}

/// Something that arithmetic can report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exception {
    Overflow,
    Invalid,
    DivisionByZero,
}

/// An exception, with where it was first raised. When it traps, it is the payload that unwinds the body.
pub(crate) struct Raised {
    pub exception: Exception,
    pub value: f32,
    pub site: Site,
    pub worker: Option<u8>,
    pub count: u64,
}

pub(crate) struct Registers {
    /// Whether code under `launch` is running, so that a panic is the codelet's.
    pub launching: Cell<bool>,
    /// Whether the checked copy of a body is running. The rest means nothing while it is not.
    pub watched: Cell<bool>,
    /// Whether lane loops go one lane at a time.
    pub serial: Cell<bool>,
    pub any_raised: Cell<bool>,
    pub environment: Cell<FloatEnvironment>,
    pub turn: Cell<Turn>,
    pub chunk: Cell<Chunk>,
    /// Accesses left before the launch is taken to spin.
    pub budget: Cell<i64>,
    pub generators: [Cell<Generator>; WORKERS],
}

thread_local! {
    static REGISTERS: Registers = const {
        Registers {
            launching: Cell::new(false),
            watched: Cell::new(false),
            serial: Cell::new(false),
            any_raised: Cell::new(false),
            environment: Cell::new(FloatEnvironment::DEFAULT),
            turn: Cell::new(Turn::SUPERVISOR),
            chunk: Cell::new(Chunk::WHOLE),
            budget: Cell::new(0),
            generators: [const { Cell::new(Generator::new(0)) }; WORKERS],
        }
    };
    static RAISED: RefCell<Vec<Raised>> = const { RefCell::new(Vec::new()) };
}

#[inline(always)]
pub(crate) fn with<R>(use_them: impl FnOnce(&Registers) -> R) -> R {
    REGISTERS.with(use_them)
}

#[inline(always)]
pub(crate) fn watched() -> bool {
    with(|registers| registers.watched.get())
}

// Bodies use these and not `with`, which would be compiled again for each copy of each of them.

#[inline]
pub(crate) fn chunk() -> Chunk {
    with(|registers| registers.chunk.get())
}

#[inline]
pub(crate) fn set_chunk(chunk: Chunk) {
    with(|registers| registers.chunk.set(chunk));
}

#[inline]
pub(crate) fn is_serial() -> bool {
    with(|registers| registers.serial.get())
}

#[inline]
pub(crate) fn has_usual_environment() -> bool {
    with(|registers| registers.environment.get() == FloatEnvironment::DEFAULT)
}

/// The payload that unwinds a body whose budget has run out.
pub(crate) struct BudgetSpent(pub Site);

/// Charges `accesses` to the budget.
#[inline]
pub(crate) fn spend(accesses: usize, site: Site) {
    #[cold]
    #[inline(never)]
    fn spent(site: Site) -> ! {
        std::panic::resume_unwind(Box::new(BudgetSpent(site)))
    }

    let left = with(|registers| {
        registers.budget.set(registers.budget.get().wrapping_sub(accesses as i64));
        registers.budget.get()
    });
    if left < 0 {
        spent(site);
    }
}

impl Registers {
    /// The worker that computes `lane` of the current chunk.
    pub fn worker_of(&self, lane: usize) -> Option<u8> {
        match self.turn.get() {
            turn @ Turn { grain: 0, .. } => turn.first_worker(),
            Turn { grain, .. } => Some(((self.chunk.get().base() + lane) / grain as usize % WORKERS) as u8),
        }
    }

    pub fn is_active(&self, lane: usize) -> bool {
        self.chunk.get().active() >> lane & 1 == 1
    }

    /// Records `exception`, or unwinds the body if it traps.
    #[cold]
    pub fn raise(&self, exception: Exception, value: f32, site: Site, lane: usize) {
        self.trap(exception, value, site, lane);
        self.any_raised.set(true);
        RAISED.with_borrow_mut(|all| match all.iter_mut().find(|old| old.exception == exception && old.site == site) {
            Some(old) => old.count += 1,
            None => all.push(Raised { exception, value, site, worker: self.worker_of(lane), count: 1 }),
        });
    }

    /// Unwinds the body if `exception` traps.
    pub fn trap(&self, exception: Exception, value: f32, site: Site, lane: usize) {
        let traps = self.environment.get().traps;
        let enabled = match exception {
            Exception::Overflow => traps.overflow,
            Exception::Invalid => traps.invalid,
            Exception::DivisionByZero => traps.division_by_zero,
        };
        if enabled {
            let worker = self.worker_of(lane);
            std::panic::resume_unwind(Box::new(Raised { exception, value, site, worker, count: 1 }));
        }
    }

    /// What has been raised since the last call.
    #[cold]
    pub fn take_raised(&self) -> Vec<Raised> {
        self.any_raised.set(false);
        RAISED.take()
    }
}
