//! Why a binding is refused.

use std::fmt;

use crate::{
    descriptor::FieldRow,
    numbers::{ElementType, Value},
    text::debug_as_display,
};

/// What sort of mistake a binding has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// A value does not fit its type, or state is outside its declared `values`.
    Range,
    /// A length or an address is beyond what the layout can encode.
    Limit,
    /// The target does not have the layout.
    Target,
    /// An address is not aligned as declared, or not in interleaved memory.
    Alignment,
    /// An `elem` or `region` constraint is broken.
    Constraint,
    /// The data does not fit the tile.
    Memory,
    /// A buffer is another tile's, or has been freed.
    Handle,
    /// The C++ file that has the body cannot be loaded, or disagrees with the declaration.
    Body,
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
    /// `field` without the number of a row, by which a graph groups mistakes.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) whole_field: Option<String>,
}

/// What a mistake can be about: a whole field, by its name, or one row.
pub(crate) trait FieldName: fmt::Display {
    /// The name without the number of a row.
    fn whole_field(&self) -> &str;
}

impl FieldName for &str {
    fn whole_field(&self) -> &str {
        self
    }
}

impl FieldName for FieldRow {
    fn whole_field(&self) -> &str {
        self.0.name
    }
}

impl Mistake {
    pub(crate) fn new(kind: MistakeKind, field: impl FieldName, given: impl ToString, needed: impl ToString) -> Self {
        Self::of_vertex(kind, given.to_string(), needed.to_string()).about(&field)
    }

    /// The mistake of giving `value` for element `at` of `row`.
    pub(super) fn out_of_range(row: FieldRow, at: usize, value: Value, needed: String) -> Self {
        let given =
            if row.0.form.fixed_len() == Some(1) { value.to_string() } else { format!("{value} at element {at}") };
        Self::new(MistakeKind::Range, row, given, needed)
    }

    /// A mistake that concerns no one field.
    pub(crate) fn of_vertex(kind: MistakeKind, given: String, needed: String) -> Self {
        Self { kind, field: None, given, needed, whole_field: None }
    }

    pub(crate) fn about(self, field: &dyn FieldName) -> Self {
        Self { field: Some(field.to_string()), whole_field: Some(field.whole_field().to_owned()), ..self }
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
///
/// ```
/// use vertex_runtime::{prelude::*, tile::MistakeKind};
///
/// #[vertex(requires(x.len() % 2 == 0))]
/// struct Pairs {
///     x: InOut<[f32]>,
/// }
///
/// #[vertex]
/// impl Pairs {
///     fn compute(&self) {
///         (0..self.x.len() / 2).for_each(|pair| self.x.swap(2 * pair, 2 * pair + 1));
///     }
/// }
///
/// let error = Tile::default().bind(Pairs::binding().x([1.0; 3])).unwrap_err();
/// assert_eq!(error.mistakes[0].kind, MistakeKind::Requirement);
/// ```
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

debug_as_display!(BindError);

/// The values that `element` holds, in words.
pub(crate) fn range_of(element: ElementType) -> String {
    match element.integer_range() {
        Some((least, greatest)) => format!("a whole number from {least} to {greatest} ({element})"),
        None if element == ElementType::Half => "a number within 65504 of zero (half)".to_owned(),
        None => format!("a number within {:e} of zero (float)", f32::MAX),
    }
}
