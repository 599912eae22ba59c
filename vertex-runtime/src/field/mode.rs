//! The hidden parameter of a body, and the types that stand for it in each copy.

use std::{cell::Cell, fmt, marker::PhantomData, panic::RefUnwindSafe};

use crate::{
    execution::{Engine, Host},
    numbers::{Generator, control::Generators},
    shadow::{Checker, Tables},
    simd::isa::{Isa, Portable},
};

/// The parameter that `#[vertex]` adds to a struct and its functions: which copy of the body is running.
///
/// It stands for the borrow of tile memory too. A body is generic in it, and so cannot keep an edge past its launch.
pub trait Execution: Engine {
    /// Only for a checked copy. Testing `CHECKED`, a constant, keeps the checker out of the others from the start.
    #[doc(hidden)]
    fn monitor(&self) -> Monitor<'_> {
        unreachable!("only a checked copy has a monitor")
    }

    #[doc(hidden)]
    fn generators(&self) -> &[Cell<Generator>];
}

impl Execution for Host {
    fn generators(&self) -> &[Cell<Generator>] {
        &[]
    }
}

/// A running body's link to the checker, with what it needs at each access close at hand.
#[derive(Clone, Copy)]
pub struct Monitor<'t> {
    pub(crate) checker: &'t Checker<'t>,
    pub(super) tables: &'t Tables,
    /// The host address of offset 0.
    pub(super) origin: usize,
    /// Whether more than one worker runs the vertex. It is a constant in each body.
    pub(super) concurrent: bool,
}

impl fmt::Debug for Monitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Monitor")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Fast<'t, I> {
    pub generators: &'t Generators,
    pub isa: PhantomData<I>,
}

/// The checked, portable copy, which follows any floating-point environment and can take the plain reading.
pub(crate) type General<'t> = Checked<'t, Portable, true>;

// A lane closure may capture an edge: the checker follows what it does through one.
impl<I> RefUnwindSafe for Fast<'_, I> {}
impl<I, const GENERAL: bool> RefUnwindSafe for Checked<'_, I, GENERAL> {}

impl<I: Isa> Engine for Fast<'_, I> {
    type Isa = I;
    const CHECKED: bool = false;
    const GENERAL: bool = false;
}

impl<I: Isa> Execution for Fast<'_, I> {
    #[inline(always)]
    fn generators(&self) -> &[Cell<Generator>] {
        self.generators
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Checked<'t, I, const GENERAL: bool> {
    pub generators: &'t Generators,
    pub monitor: Monitor<'t>,
    pub isa: PhantomData<I>,
}

impl<I: Isa, const GENERAL: bool> Engine for Checked<'_, I, GENERAL> {
    type Isa = I;
    const CHECKED: bool = true;
    const GENERAL: bool = GENERAL;
}

impl<I: Isa, const GENERAL: bool> Execution for Checked<'_, I, GENERAL> {
    #[inline(always)]
    fn monitor(&self) -> Monitor<'_> {
        self.monitor
    }

    #[inline(always)]
    fn generators(&self) -> &[Cell<Generator>] {
        self.generators
    }
}
