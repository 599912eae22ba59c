//! One vertex class, or one instantiation of a template, as it was found in a file.

use crate::{
    descriptor::{Descriptor, VertexKind},
    finding::Location,
};

#[derive(Debug)]
pub(super) struct Class {
    /// What the class itself declares, which has no contracts.
    pub descriptor: &'static Descriptor,
    pub kind: VertexKind,
    /// The position of its file among those that were loaded.
    pub unit: usize,
    /// The names of its template's parameters.
    pub parameters: Vec<String>,
    /// The names of the class and of its bases, without namespaces or arguments.
    pub hierarchy: Vec<String>,
    /// The size of the object as the stand-in headers lay it out, and the offset of each field there.
    pub bytes: u32,
    pub offsets: Vec<u32>,
    pub compute: Compute,
}

#[derive(Debug)]
pub(super) struct Compute {
    /// Its name in the IR. There may be no definition.
    pub symbol: String,
    /// The offset of the base class that has it.
    pub this_offset: u32,
    pub returns_bool: bool,
    pub location: Location,
}

/// A vertex class that cannot be emulated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` at {location} is left out: {why}")]
#[non_exhaustive]
pub struct Skipped {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub location: Location,
    /// What stands in the way.
    pub why: String,
}
