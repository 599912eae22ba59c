//! A class as the body of a vertex. Each copy of it is compiled when it is first needed.

use std::sync::OnceLock;

use super::{
    class::Class,
    error::LoadError,
    hooks,
    library::Library,
    program::Program,
    rewrite::{self, Variant},
};
use crate::{
    descriptor::Descriptor,
    execution::{Incident, Site},
    field::Context,
    finding::Kind,
    shadow::Plan,
    vertex::ForeignBody,
};

#[derive(Debug)]
pub(super) struct Body {
    program: &'static Program,
    class: &'static Class,
    /// The declaration that it runs under, which is the class's own or agrees with that.
    descriptor: &'static Descriptor,
    /// A body that changes the floating-point environment has no fast copy.
    fast: OnceLock<Option<Result<Library, LoadError>>>,
    checked: OnceLock<Result<Library, LoadError>>,
}

impl Body {
    pub fn new(program: &'static Program, class: &'static Class, descriptor: &'static Descriptor) -> Self {
        Self { program, class, descriptor, fast: OnceLock::new(), checked: OnceLock::new() }
    }

    fn rewritten(&self, variant: Variant) -> rewrite::Rewritten {
        rewrite::rewrite(&self.program.units, self.class, self.descriptor.fields, variant)
    }

    fn fast(&self) -> Option<&Result<Library, LoadError>> {
        let load = |rewritten| Library::load(self.program, self.class.unit, rewritten);
        self.fast
            .get_or_init(|| Some(self.rewritten(Variant::Fast)).filter(|it| !it.sets_float_control).map(load))
            .as_ref()
    }

    fn checked(&self) -> &Result<Library, LoadError> {
        self.checked.get_or_init(|| Library::load(self.program, self.class.unit, self.rewritten(Variant::Checked)))
    }
}

impl ForeignBody for Body {
    fn has_fast_copy(&self) -> bool {
        self.fast().is_some()
    }

    fn run(&self, plan: &Plan, context: &Context<'_>) -> u8 {
        let library = if context.is_checked() { self.checked() } else { self.fast().expect("it has a fast copy") };
        match library {
            Ok(library) => hooks::run(library, self.class, plan, context),
            Err(error) => {
                let at = self.class.compute.location;
                let message = format!("the body cannot be built: {error}");
                Incident::new(Kind::Unsupported, Site::new(at.file, at.line, at.column), message, "did not run")
                    .with_hint("clang must be able to link a shared library, and to write it to the cache")
                    .stop()
            }
        }
    }

    fn remedy(&self, kind: Kind) -> Option<&'static str> {
        Some(match kind {
            Kind::WriteRace => "give each element to one worker, by the number that `compute` is passed",
            Kind::ReadRace => {
                "workers have no barrier inside a launch: write to another edge, or read in a later compute set"
            }
            Kind::WordRace => {
                "a narrow store rewrites its whole word, so one of these can be lost\n\
                 align the field to 4, as in `Vector<T, VectorLayout::SPAN, 4>`, and give each worker whole words"
            }
            Kind::SameValue => "the result is right, but one worker is enough: store it under `if (worker == 0)`",
            Kind::Misaligned => {
                "give the alignment as the third argument of `Vector`, and cast only at a multiple of it"
            }
            Kind::LuckyAlignment => {
                "another placement would fault: give the alignment as the third argument of `Vector`"
            }
            Kind::Overflow => "cast the operands to `float`, and convert only the result to `half`",
            Kind::Underflow => "a tile very probably gives 0: scale the operands",
            Kind::NonFinite => "look upstream for a division by zero, an overflow or NaN",
            Kind::AccessBudget => {
                "look for a loop that never ends; if the work is real, set an access budget that covers it"
            }
            _ => return None,
        })
    }
}
