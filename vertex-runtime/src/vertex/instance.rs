//! One instantiation: its descriptor, and its body.

use std::{fmt, sync::OnceLock};

use super::{DynamicBody, copies::Copies, declaring::Body, dynamic, foreign::ForeignBody};
use crate::{
    descriptor::{Descriptor, VertexKind},
    field::Context,
    finding::Location,
    shadow::Plan,
};

/// The code of a vertex.
#[derive(Clone, Copy)]
enum Code {
    Compiled(Copies),
    Dynamic(&'static dyn DynamicBody),
    /// A body in C++, and the vertex with a Rust body that has the same declaration.
    #[cfg_attr(not(feature = "cpp"), expect(dead_code, reason = "only C++ makes one"))]
    Foreign {
        body: &'static dyn ForeignBody,
        twin: Option<&'static Instance>,
    },
    /// There is only the declaration's C++ file. Binding takes the vertex that is loaded from that.
    Elsewhere,
    /// A class that disagrees with this declaration, in the ways that the text lists. It cannot be bound.
    #[cfg_attr(not(feature = "cpp"), expect(dead_code, reason = "only C++ makes one"))]
    Refused(&'static str),
}

/// The file that a declaration names with `cpp = ".."`. It is loaded when it is first needed.
#[derive(Debug)]
#[cfg_attr(not(feature = "cpp"), expect(dead_code, reason = "only C++ reads them"))]
pub struct CppFile {
    /// The root of the declaration's crate.
    pub(crate) root: &'static str,
    pub(crate) path: &'static str,
    pub(crate) flags: &'static [&'static str],
    pub(crate) declared: &'static Instance,
    load: Loader,
    loaded: OnceLock<Result<Instance, String>>,
}

/// The code that loads C++ is in a higher layer, so a declaration brings it along.
type Loader = fn(&CppFile) -> Result<Instance, String>;

#[cfg(feature = "cpp")]
impl CppFile {
    pub(crate) const fn new(
        root: &'static str,
        path: &'static str,
        flags: &'static [&'static str],
        declared: &'static Instance,
        load: Loader,
    ) -> Self {
        Self { root, path, flags, declared, load, loaded: OnceLock::new() }
    }
}

/// A registered instantiation of a vertex.
///
/// ```
/// use vertex_runtime::{prelude::*, registry};
///
/// # #[vertex(name = "demo::Known")]
/// # struct Known { x: InOut<[f32]> }
/// # #[vertex]
/// # impl Known { fn compute(&self) { for i in 0..self.x.len() { self.x[i] *= 2.0; } } }
/// // `Known` doubles its one field, `x: InOut<[f32]>`.
/// let instance = registry::find("Known")?;
/// assert_eq!(instance.name(), "demo::Known");
/// assert_eq!(instance.descriptor().fields.len(), 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Instance {
    descriptor: &'static Descriptor,
    kind: VertexKind,
    compute: Location,
    returns_bool: bool,
    code: Code,
    cpp: Option<&'static CppFile>,
}

impl Instance {
    #[doc(hidden)]
    pub const fn new<V: Body>() -> Self {
        let (descriptor, code) = (V::DESCRIPTOR, Code::Compiled(Copies::of::<V>()));
        Self { descriptor, kind: V::KIND, compute: V::COMPUTE, returns_bool: V::RETURNS_BOOL, code, cpp: None }
    }

    /// A declaration with `cpp = ".."`. `rust` is the vertex with its Rust body, if it has one as well.
    #[doc(hidden)]
    pub const fn with_cpp(descriptor: &'static Descriptor, rust: Option<Self>, file: &'static CppFile) -> Self {
        let (kind, compute, code, cpp) = (VertexKind::Vertex, descriptor.location, Code::Elsewhere, Some(file));
        match rust {
            Some(rust) => Self { cpp, ..rust },
            None => Self { descriptor, kind, compute, returns_bool: false, code, cpp },
        }
    }

    #[cfg(feature = "cpp")]
    pub(crate) fn foreign(
        descriptor: &'static Descriptor,
        kind: VertexKind,
        compute: Location,
        returns_bool: bool,
        body: &'static dyn ForeignBody,
        twin: Option<&'static Self>,
    ) -> Self {
        Self { descriptor, kind, compute, returns_bool, code: Code::Foreign { body, twin }, cpp: None }
    }

    #[cfg(feature = "cpp")]
    pub(crate) fn refused(descriptor: &'static Descriptor, kind: VertexKind, why: &'static str) -> Self {
        Self {
            descriptor,
            kind,
            compute: descriptor.location,
            returns_bool: false,
            code: Code::Refused(why),
            cpp: None,
        }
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
        Self { descriptor, kind, compute, returns_bool: true, code: Code::Dynamic(body), cpp: None }
    }

    /// What its declaration says.
    pub fn descriptor(&self) -> &'static Descriptor {
        self.descriptor
    }

    /// Poplar's name for it.
    pub fn name(&self) -> String {
        self.descriptor.name()
    }

    /// The same vertex with the body in the file that its declaration names, if it names one.
    ///
    /// The first call loads the file. The error is the text of a `cpp::LoadError`.
    pub fn cpp_body(&self) -> Option<Result<&'static Self, &'static str>> {
        let file = self.cpp?;
        Some(file.loaded.get_or_init(|| (file.load)(file)).as_ref().map_err(String::as_str))
    }

    /// The vertex that a binding of this one runs: itself, unless its only body is in a file.
    pub(crate) fn runnable(&self) -> Result<&Self, &'static str> {
        match self.code {
            Code::Elsewhere => self.cpp_body().expect("it was made with a file"),
            Code::Refused(why) => Err(why),
            _ => Ok(self),
        }
    }

    /// For a vertex with a body in C++, the one with a Rust body that has the same declaration.
    pub fn twin(&self) -> Option<&'static Self> {
        if let Code::Foreign { twin, .. } = self.code { twin } else { None }
    }

    #[inline(always)]
    pub(crate) fn foreign_body(&self) -> Option<&'static dyn ForeignBody> {
        if let Code::Foreign { body, .. } = self.code { Some(body) } else { None }
    }

    /// Who runs `compute`. If that is only in a file, this loads the file, and is `Vertex` should that fail.
    pub fn kind(&self) -> VertexKind {
        self.runnable().unwrap_or(self).kind
    }

    /// Whether `compute` returns a `bool` for success, and not nothing.
    pub fn returns_bool(&self) -> bool {
        self.runnable().unwrap_or(self).returns_bool
    }

    pub(crate) fn compute_location(&self) -> Location {
        self.compute
    }

    /// The copies of its body, if `#[vertex]` has compiled that.
    #[inline(always)]
    pub(crate) fn copies(&self) -> Option<&Copies> {
        if let Code::Compiled(copies) = &self.code { Some(copies) } else { None }
    }

    /// Runs the body under the checker of `context`, and gives the set of workers that returned false.
    #[inline(always)]
    pub(crate) fn run_general(&self, plan: &Plan, context: &Context<'_>) -> u8 {
        match &self.code {
            Code::Compiled(copies) => (copies.general)(context),
            Code::Dynamic(body) => dynamic::run(*body, self.descriptor, self.kind, context),
            Code::Foreign { body, .. } => body.run(plan, context),
            Code::Elsewhere | Code::Refused(_) => unreachable!("binding takes only a vertex that can run"),
        }
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

/// `MaybeBody::<V>::RUST` is the vertex with its Rust body, or `None` if it has no `impl`.
///
/// The inherent constant exists only if there is a body, and then takes precedence over that of [`NoBody`].
#[derive(Debug)]
pub struct MaybeBody<V>(std::marker::PhantomData<V>);

impl<V: Body> MaybeBody<V> {
    /// There is one.
    pub const RUST: Option<Instance> = Some(Instance::new::<V>());
}

/// See [`MaybeBody`].
pub trait NoBody {
    /// There is none.
    const RUST: Option<Instance> = None;
}

impl<V> NoBody for MaybeBody<V> {}

/// A vertex type whose arguments are among its `instances(..)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not among the instances of its vertex",
    note = "add these arguments to `instances(..)` in its `#[vertex]` attribute"
)]
pub trait Instantiated {
    /// Its entry in the registry.
    fn instance() -> &'static Instance;
}
