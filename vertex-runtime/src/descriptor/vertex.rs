//! One instantiation of a vertex, as data.

use std::{fmt, ops::Range};

use super::{FieldDescriptor, Formula, TemplateArgument, fold_spelling};
use crate::{
    finding::{Levels, Location},
    target::Target,
};

/// The most fields that a vertex can have, so that a set of them is one word.
pub const MAX_FIELDS: usize = 64;

/// Who runs `compute`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum VertexKind {
    /// One worker.
    Vertex,
    /// All six workers, with no barrier.
    MultiVertex,
    /// The supervisor, which starts the workers in phases.
    SupervisorVertex,
}

impl fmt::Display for VertexKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What two fields must not share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separation {
    /// A memory element.
    Element,
    /// A region.
    Region,
}

impl Separation {
    /// The function that names it in a constraint.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Element => "elem",
            Self::Region => "region",
        }
    }

    /// All of the elements or regions that `addresses` touch.
    pub(crate) fn cover(self, target: Target, addresses: Range<u32>) -> Range<u32> {
        let unit_at = |address| match self {
            Self::Element => target.element_at(address),
            Self::Region => target.region_at(address),
        };
        if addresses.is_empty() { 0..0 } else { unit_at(addresses.start).start..unit_at(addresses.end - 1).end }
    }
}

/// `elem(a) != elem(b)` or `region(a) != region(b)`, over the data of every row.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    /// What the two must not share.
    pub separation: Separation,
    /// The positions of the two fields.
    pub fields: [usize; 2],
    /// Whether it holds for this instantiation.
    #[doc(hidden)]
    pub applies: bool,
}

/// Where each field lies in vertex state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateLayout {
    /// The bytes of each field, in order.
    pub fields: Vec<Range<usize>>,
    /// The size of the whole.
    pub bytes: usize,
    /// The alignment of the whole.
    pub align: usize,
}

/// Everything that the declaration of one instantiation says.
#[derive(Debug)]
pub struct Descriptor {
    /// The qualified name without arguments, such as `poplin::ReduceAdd`.
    pub family: &'static str,
    /// The template arguments.
    pub arguments: &'static [TemplateArgument],
    /// The doc comment.
    pub doc: &'static str,
    /// Where it is declared.
    pub location: Location,
    /// The fields, in order.
    pub fields: &'static [FieldDescriptor],
    /// What must hold of sizes and state.
    pub requirements: &'static [Formula<bool>],
    #[doc(hidden)]
    pub constraints: &'static [Constraint],
    /// The estimate of one launch's cycles: a worker's for a plain vertex, and otherwise the tile's.
    pub cycles: Option<Formula<usize>>,
    /// How far a float from its C++ body may be from its Rust twin's: by this much, and this fraction of the value.
    pub tolerance: f64,
    /// Whether hardware would run assembly in place of the C++ body.
    pub assembly: bool,
    /// The level of each kind of finding, where the vertex sets one.
    pub levels: Levels,
}

impl Descriptor {
    /// Poplar's name for it, such as `popops::NormaliseImage<unsigned char,half>`.
    pub fn name(&self) -> String {
        let arguments: Vec<String> = self.arguments.iter().map(ToString::to_string).collect();
        if arguments.is_empty() { self.family.to_owned() } else { format!("{}<{}>", self.family, arguments.join(",")) }
    }

    /// The symbol that an assembly codelet must define. An underscore becomes three, and a minus sign `n`.
    pub fn symbol(&self) -> String {
        let mangled =
            self.name().replace(['_', '<'], "___").replace([':', ',', ' '], "_").replace('>', "").replace('-', "n");
        format!("__runCodelet_{mangled}")
    }

    /// The position of the field with this name, in Poplar's spelling or Rust's.
    pub fn field_position(&self, name: &str) -> Option<usize> {
        let names = || self.fields.iter().map(|field| field.name);
        names()
            .position(|field| field == name)
            .or_else(|| names().position(|field| fold_spelling(field).eq(fold_spelling(name))))
    }

    /// The constraints on where its edges lie.
    pub fn constraints(&self) -> impl Iterator<Item = &'static Constraint> + use<> {
        self.constraints.iter().filter(|constraint| constraint.applies)
    }

    /// A constraint as a declaration writes it.
    pub fn constraint_text(&self, constraint: &Constraint) -> String {
        constraint
            .fields
            .map(|field| format!("{}({})", constraint.separation.name(), self.fields[field].name))
            .join(" != ")
    }

    /// Lays the fields out as a C struct.
    pub fn state_layout(&self, target: Target) -> StateLayout {
        let (mut end, mut widest) = (0_usize, 1);
        let place = |field: &FieldDescriptor| {
            let (bytes, align) = field.bytes_and_align(target);
            let start = end.next_multiple_of(align);
            (end, widest) = (start + bytes, widest.max(align));
            start..end
        };
        let fields = self.fields.iter().map(place).collect();
        StateLayout { fields, bytes: end.next_multiple_of(widest), align: widest.max(4) }
    }
}
