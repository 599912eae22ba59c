//! Why a tile refuses.

use std::{fmt, ops::Range};

use crate::{finding::Fault, numbers::ElementType, registry::LookupError};

/// What sort of mistake a binding has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum MistakeKind {
    /// A field is not given, and has no `len` from which to make it.
    Missing,
    /// The vertex has no such field.
    Unknown,
    /// The elements have another type.
    ElementType,
    /// Rows for a flat field, or the reverse.
    Nesting,
    /// A length breaks its contract.
    Length,
    /// A `requires(..)` does not hold.
    Requirement,
    /// A value does not fit its type.
    Range,
    /// A length or an address is beyond what the layout can encode.
    Limit,
    /// The target does not have the layout or the element type.
    Target,
    /// An address is not aligned as declared, or not in interleaved memory.
    Alignment,
    /// An `elem` or `region` constraint is broken.
    Constraint,
    /// The data does not fit the tile.
    Memory,
}

/// One thing that is wrong with a binding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Mistake {
    /// What sort of mistake it is.
    pub kind: MistakeKind,
    /// The field, or the row as `field.N`, unless it concerns several.
    pub field: Option<String>,
    /// What was given.
    pub given: String,
    /// What is needed.
    pub needed: String,
}

impl Mistake {
    pub(crate) fn new(kind: MistakeKind, field: impl ToString, given: impl ToString, needed: impl ToString) -> Self {
        Self { kind, field: Some(field.to_string()), given: given.to_string(), needed: needed.to_string() }
    }

    pub(crate) fn of_vertex(kind: MistakeKind, given: String, needed: String) -> Self {
        Self { kind, field: None, given, needed }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = &self.field {
            write!(f, "`{field}`: ")?;
        }
        write!(f, "given {}; needs {}", self.given, self.needed)
    }
}

/// A binding that was refused, with all of its mistakes.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BindError {
    /// The name of the instantiation.
    pub vertex: String,
    /// What is wrong.
    pub mistakes: Vec<Mistake>,
}

impl fmt::Display for BindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST: usize = 20;
        write!(f, "cannot bind {}:", self.vertex)?;
        self.mistakes.iter().take(MOST).try_for_each(|mistake| write!(f, "\n  {mistake}"))?;
        if self.mistakes.len() > MOST { write!(f, "\n  and {} more", self.mistakes.len() - MOST) } else { Ok(()) }
    }
}

impl std::error::Error for BindError {}

/// A request for tile memory, or for its contents, that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum MemoryError {
    /// There is no room.
    #[error("{bytes} bytes do not fit the tile, which has {free} free")]
    Full { bytes: usize, free: usize },
    /// The addresses are taken, or are not the tile's.
    #[error("addresses {addresses:#x?} are not all free; the tile has {memory:#x?}")]
    Taken { addresses: Range<u64>, memory: Range<u32> },
    /// The address does not suit the element type.
    #[error("address {address:#x} is not aligned for {element}")]
    Misaligned { address: u32, element: ElementType },
    /// The number of values is not the buffer's.
    #[error("{given} values were given for a buffer of {len}")]
    Length { given: usize, len: usize },
    /// The buffer is not this tile's.
    #[error("the buffer at {address:#x} is not in this tile's memory")]
    Foreign { address: u32 },
    /// The launch has no such field, or it has another type or nesting.
    #[error("{0}")]
    Field(String),
}

/// Anything that can go wrong with a tile, for `?` in a test or in `main`.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name was not found.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// A binding was refused.
    #[error(transparent)]
    Bind(#[from] BindError),
    /// Memory was refused.
    #[error(transparent)]
    Memory(#[from] MemoryError),
    /// A launch failed.
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Implements `Debug` as `Display`, since `Debug` is what a failing test prints.
macro_rules! debug_as_display {
    ($($error:ty),*) => {$(
        impl std::fmt::Debug for $error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "\n{self}")
            }
        }
    )*};
}
pub(crate) use debug_as_display;

debug_as_display!(BindError, Error);
