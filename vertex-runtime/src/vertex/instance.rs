//! One instantiation: its descriptor, and the copies of its body.

use std::fmt;

use fearless_simd::Simd;

use super::{DynamicBody, declaring::Body, dynamic};
#[cfg(target_arch = "x86_64")]
use crate::simd::isa::{Avx2Isa, Avx512Isa};
use crate::{
    descriptor::{Descriptor, VertexKind},
    field::Context,
    finding::Location,
    simd::{
        InstructionSet, Tier,
        isa::{Isa, Portable},
    },
};
#[cfg(not(target_arch = "x86_64"))]
use {Portable as Avx2Isa, Portable as Avx512Isa};

/// Runs a body, and gives the set of workers that returned false.
type Entry = fn(&Context<'_>) -> u8;

/// Which of a body's six copies to run. It can only name an instruction set that the host has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BodyCopy {
    tier: Tier,
    checked: bool,
}

impl BodyCopy {
    #[inline]
    pub fn fast(instruction_set: InstructionSet) -> Self {
        Self { tier: instruction_set.tier(), checked: false }
    }

    /// The portable one is the general copy, which also follows any environment and can take the plain reading.
    #[inline]
    pub fn checked(instruction_set: InstructionSet) -> Self {
        Self { tier: instruction_set.tier(), checked: true }
    }
}

// These are methods of the vertex's type so that the compiler builds them with its module, in parallel with others.
trait Enter: Body {
    fn fast<I: Isa>(context: &Context<'_>) -> u8 {
        I::simd().vectorize(
            #[inline(always)]
            || Self::run(context.fast::<I>().with_fields(const { Self::DESCRIPTOR.fields.len() })),
        )
    }

    fn checked<I: Isa, const GENERAL: bool>(context: &Context<'_>) -> u8 {
        I::simd().vectorize(
            #[inline(always)]
            || {
                Self::run(
                    context
                        .checked::<I, GENERAL>(const { !matches!(Self::KIND, VertexKind::Vertex) })
                        .with_fields(const { Self::DESCRIPTOR.fields.len() }),
                )
            },
        )
    }
}

impl<V: Body> Enter for V {}

/// The code of a vertex.
#[derive(Clone, Copy)]
enum Code {
    /// The copies that `#[vertex]` has compiled, for each instruction set: fast, then checked.
    Compiled([[Entry; 2]; 3]),
    Dynamic(&'static dyn DynamicBody),
}

/// A registered instantiation of a vertex.
pub struct Instance {
    descriptor: &'static Descriptor,
    kind: VertexKind,
    compute: Location,
    returns_bool: bool,
    code: Code,
}

impl Instance {
    #[doc(hidden)]
    pub const fn new<V: Body>() -> Self {
        let copies: [[Entry; 2]; 3] = [
            [V::fast::<Portable>, V::checked::<Portable, true>],
            [V::fast::<Avx2Isa>, V::checked::<Avx2Isa, false>],
            [V::fast::<Avx512Isa>, V::checked::<Avx512Isa, false>],
        ];
        let (descriptor, code) = (V::DESCRIPTOR, Code::Compiled(copies));
        Self { descriptor, kind: V::KIND, compute: V::COMPUTE, returns_bool: V::RETURNS_BOOL, code }
    }

    /// A vertex with a body that is given at run time, to [register](crate::registry::register).
    ///
    /// Findings that have no other place point at `compute`.
    pub fn dynamic(
        descriptor: &'static Descriptor,
        kind: VertexKind,
        compute: Location,
        body: &'static dyn DynamicBody,
    ) -> Self {
        Self { descriptor, kind, compute, returns_bool: true, code: Code::Dynamic(body) }
    }

    /// What its declaration says.
    pub fn descriptor(&self) -> &'static Descriptor {
        self.descriptor
    }

    /// Poplar's name for it.
    pub fn name(&self) -> String {
        self.descriptor.name()
    }

    /// Who runs `compute`.
    pub fn kind(&self) -> VertexKind {
        self.kind
    }

    /// Whether `compute` returns a `bool` for success, and not nothing.
    pub fn returns_bool(&self) -> bool {
        self.returns_bool
    }

    pub(crate) fn compute_location(&self) -> Location {
        self.compute
    }

    /// Whether it has fast copies. Any other body runs with the general copy's checks.
    #[inline(always)]
    pub(crate) fn is_compiled(&self) -> bool {
        matches!(self.code, Code::Compiled(_))
    }

    /// Runs the body, and gives the set of workers that returned false.
    #[inline(always)]
    pub(crate) fn enter(&self, copy: BodyCopy, context: &Context<'_>) -> u8 {
        match &self.code {
            Code::Compiled(copies) => copies[copy.tier as usize][usize::from(copy.checked)](context),
            Code::Dynamic(body) => dynamic::run(*body, self.descriptor, self.kind, context),
        }
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

/// A vertex type whose arguments are among its `instances(..)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not among the instances of its vertex",
    note = "add these arguments to `instances(..)` in its `#[vertex]` attribute"
)]
pub trait Instantiated {
    /// Its entry in the registry.
    fn instance() -> &'static Instance;
}
