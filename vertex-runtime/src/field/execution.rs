//! The hidden parameter of a body, and the types that stand for it in each copy.

use std::{cell::Cell, marker::PhantomData};

use crate::{
    lanes::{Engine, Host, isa::Isa},
    numbers::Generator,
    shadow::Monitor,
    target::WORKERS,
};

pub(crate) type Generators = [Cell<Generator>; WORKERS];

pub(crate) fn generators_of(seed: u32, tile: usize) -> Generators {
    Generator::for_workers(seed, tile).map(Cell::new)
}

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

#[derive(Clone, Copy)]
pub(crate) struct Fast<'t, I> {
    pub generators: &'t Generators,
    pub isa: PhantomData<I>,
}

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
