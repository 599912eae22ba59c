//! Template arguments, and the comparing of names that people type.

use std::fmt;

use crate::numbers::ElementType;

/// One argument in the name of an instantiation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateArgument {
    /// An element type.
    Type(ElementType),
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// A variant of an enum or, in C++, a class that stands for an operation.
    Variant {
        /// The enum's qualified name, or the class's namespace.
        of: &'static str,
        /// The variant's name.
        name: &'static str,
    },
}

impl fmt::Display for TemplateArgument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(element) => element.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Variant { of: "", name } => f.write_str(name),
            Self::Variant { of, name } => write!(f, "{of}::{name}"),
        }
    }
}

/// An enum that a vertex can take as a parameter. `#[vertex]` on the enum implements it.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a vertex",
    note = "a const parameter is a `bool`, an integer, or an enum marked `#[vertex]`"
)]
pub trait Enumeration: Copy + 'static {
    /// Each variant, with its discriminant and its name as an argument.
    const VARIANTS: &'static [(u32, Self, TemplateArgument)];
}

/// Drops case and underscores, in which Rust's spelling of a name differs from Poplar's.
pub(crate) fn fold_spelling(name: &str) -> impl Iterator<Item = char> {
    name.trim_start_matches("r#").chars().filter(|&letter| letter != '_').map(|letter| letter.to_ascii_lowercase())
}

/// The candidates that `name` is most likely a slip for, best first.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    // No slip is this long, and comparing takes time in proportion to the length.
    let name: String = fold_spelling(name).take(200).collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&name, &fold_spelling(candidate).collect::<String>());
    let mut near: Vec<_> = candidates.into_iter().map(|candidate| (likeness(candidate), candidate)).collect();
    near.retain(|&(likeness, _)| likeness > 0.8);
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    near.dedup();
    near.into_iter().take(4).map(|(_, candidate)| candidate).collect()
}
