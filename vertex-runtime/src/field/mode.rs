//! The hidden parameter of a body, and the types that stand for it in each copy.

use std::{cell::Cell, fmt, marker::PhantomData, panic::RefUnwindSafe};

use crate::{
    execution::{Engine, Host},
    numbers::{Generator, control::Generators},
    shadow::{Checker, FieldSet, Screen, ScreenScope, Style, Tables},
    simd::isa::{Isa, Portable, f16c::Conversions},
};

/// The parameter that `#[vertex]` adds to a struct and its functions: which copy of the body is running.
///
/// It stands for the borrow of tile memory too. A body is generic in it, and so cannot keep an edge past its launch.
pub trait Execution: Engine {
    /// Only for the general copy. Testing `GENERAL`, a constant, keeps the checker out of the others from the start.
    #[doc(hidden)]
    fn monitor(&self) -> Monitor<'_> {
        unreachable!("only the general copy has a monitor")
    }

    #[doc(hidden)]
    fn screener(&self) -> Screener<'_> {
        unreachable!("only a screening copy has a screener")
    }

    /// The host address of offset 0.
    #[doc(hidden)]
    fn origin(&self) -> usize {
        unreachable!("only a checked copy deals in offsets")
    }

    #[doc(hidden)]
    fn generators(&self) -> &[Cell<Generator>];
}

impl Execution for Host {
    fn generators(&self) -> &[Cell<Generator>] {
        &[]
    }
}

/// The general copy's link to the checker, with what it needs at each access close at hand.
#[derive(Clone, Copy)]
pub struct Monitor<'t> {
    pub(crate) checker: &'t Checker<'t>,
    pub(super) tables: &'t Tables,
    /// Whether more than one worker runs the vertex. It is a constant in each body.
    pub(super) concurrent: bool,
}

impl fmt::Debug for Monitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Monitor")
    }
}

/// A screening copy's link to the screen.
#[derive(Clone, Copy)]
pub struct Screener<'t> {
    pub(crate) screen: &'t Screen,
    pub(crate) scope: &'t ScreenScope<'t>,
    /// That of the scope, close at hand.
    pub(super) wary: FieldSet,
    pub(super) style: Style,
}

impl fmt::Debug for Screener<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Screener")
    }
}

/// `IS_VECTORISED` is whether the compiler is likely to vectorise the body's plain loops.
#[derive(Clone, Copy)]
pub(crate) struct Fast<'t, I, const IS_VECTORISED: bool> {
    pub generators: &'t Generators,
    pub isa: PhantomData<I>,
}

/// A checked copy that can only show a launch to be clean.
#[derive(Clone, Copy)]
pub(crate) struct Screening<'t, I> {
    pub generators: &'t Generators,
    pub screener: Screener<'t>,
    pub origin: usize,
    pub isa: PhantomData<I>,
}

/// The portable copy that reports findings. It follows any floating-point environment and can take the plain reading.
#[derive(Clone, Copy)]
pub(crate) struct General<'t> {
    pub generators: &'t Generators,
    pub monitor: Monitor<'t>,
    pub origin: usize,
}

// A lane closure may capture an edge: the checker follows what it does through one.
impl<I, const IS_VECTORISED: bool> RefUnwindSafe for Fast<'_, I, IS_VECTORISED> {}
impl<I> RefUnwindSafe for Screening<'_, I> {}
impl RefUnwindSafe for General<'_> {}

impl<I: Isa, const IS_VECTORISED: bool> Engine for Fast<'_, I, IS_VECTORISED> {
    type Isa = I;
    const CONVERSIONS: Conversions = Conversions::of::<I>(IS_VECTORISED);
    const CHECKED: bool = false;
    const GENERAL: bool = false;
}

impl<I: Isa, const IS_VECTORISED: bool> Execution for Fast<'_, I, IS_VECTORISED> {
    #[inline(always)]
    fn generators(&self) -> &[Cell<Generator>] {
        self.generators
    }
}

impl<I: Isa> Engine for Screening<'_, I> {
    type Isa = I;
    const CHECKED: bool = true;
    const GENERAL: bool = false;
}

impl<I: Isa> Execution for Screening<'_, I> {
    #[inline(always)]
    fn screener(&self) -> Screener<'_> {
        self.screener
    }

    #[inline(always)]
    fn origin(&self) -> usize {
        self.origin
    }

    #[inline(always)]
    fn generators(&self) -> &[Cell<Generator>] {
        self.screener.screen.keep_generators(self.generators);
        self.generators
    }
}

impl Engine for General<'_> {
    type Isa = Portable;
    const CHECKED: bool = true;
    const GENERAL: bool = true;
}

impl Execution for General<'_> {
    #[inline(always)]
    fn monitor(&self) -> Monitor<'_> {
        self.monitor
    }

    #[inline(always)]
    fn origin(&self) -> usize {
        self.origin
    }

    #[inline(always)]
    fn generators(&self) -> &[Cell<Generator>] {
        self.generators
    }
}
