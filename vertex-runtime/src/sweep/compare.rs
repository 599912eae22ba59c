//! Compares the results of two ways of running one input.

use super::Model;
use crate::{
    binding::Launch,
    numbers::{Value, Values},
    tile::Tile,
    vertex::Instance,
};

/// How far a float may be from what is expected of it. Integers must always be equal, and NaN equals NaN.
///
/// ```
/// # use vertex_runtime::sweep::Tolerance;
/// let for_sums_of_halves = Tolerance { absolute: 0.01, relative: 0.002 };
/// assert_ne!(for_sums_of_halves, Tolerance::EXACT);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// The error that is allowed in any result.
    pub absolute: f64,
    /// The further error that is allowed, as a fraction of the expected result.
    pub relative: f64,
}

impl Tolerance {
    /// The same number, although a zero may have either sign.
    pub const EXACT: Self = Self { absolute: 0.0, relative: 0.0 };

    /// An error of `error`, and of that fraction of the expected result too.
    pub const fn of(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }

    pub(super) fn allows(self, value: Value, expected: Value) -> bool {
        let Value::Float(value) = value else { return value.to_integer() == expected.to_integer() };
        let expected = expected.to_f64();
        let is_near =
            expected.is_finite() && (value - expected).abs() <= self.absolute + self.relative * expected.abs();
        is_near || value == expected || value.is_nan() && expected.is_nan()
    }
}

/// A second opinion on what a vertex should compute.
#[derive(Clone, Copy)]
pub(super) struct Oracle<'a> {
    pub source: Provenance<'a>,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy)]
pub(super) enum Provenance<'a> {
    Model(&'a (dyn Fn(&mut Model) + Sync)),
    /// Another body with the same fields.
    Twin(&'static Instance),
}

/// For each field, the contents of each of its rows. A field without rows has one, and a field that is left out none.
pub(super) type FieldContents = Vec<Vec<Values>>;

/// The contents of the fields of `launch`, or only of those that it may have changed.
pub(super) fn contents(tile: &Tile, launch: &Launch, only_writable: bool) -> FieldContents {
    let fields = launch.instance().descriptor().fields.iter().enumerate();
    let rows = |position| launch.extents(position).into_iter().map(|extent| tile.read_values(extent)).collect();
    fields.map(|(at, field)| if only_writable && !field.role.is_writable() { Vec::new() } else { rows(at) }).collect()
}

/// An element that is not what was expected.
pub(super) struct Difference {
    pub field: usize,
    pub row: usize,
    pub element: usize,
    pub value: Value,
    pub expected: Value,
}

/// The first difference in the fields that both have. With no `tolerance`, the bits must agree up to NaN payload.
pub(super) fn first_difference(
    results: &FieldContents,
    expected: &FieldContents,
    tolerance: Option<Tolerance>,
) -> Option<Difference> {
    results.iter().zip(expected).enumerate().find_map(|(field, (rows, expected))| {
        let mut unequal = rows.iter().zip(expected).enumerate().filter(|(_, (values, expected))| values != expected);
        unequal.find_map(|(row, (values, expected))| {
            let mut pairs = values.iter().zip(expected.iter());
            let element = match tolerance {
                Some(tolerance) => pairs.clone().position(|(value, expected)| !tolerance.allows(value, expected)),
                None => values.first_difference(expected),
            }?;
            pairs.nth(element).map(|(value, expected)| Difference { field, row, element, value, expected })
        })
    })
}
