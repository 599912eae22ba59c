//! Codelets as people write them, with plain loops and no lanes, each bound to one input.
//!
//! Each file has a twin of the same name in `../cpp`, whose classes have the same fields in the same order. A launch
//! does the same work however many times it has run before, so that it can be timed in a loop.

mod bytes;
mod data;
mod dense;
mod dynamic;
mod halves;
mod indirect;
mod records;
mod scanning;
mod sorting;

use vertex_runtime::{numbers::Values, prelude::*, tile::Launch};

/// Every codelet with its input, which is the same on every call.
pub fn all() -> Vec<Binding> {
    let families = [
        dense::cases,
        sorting::cases,
        scanning::cases,
        dynamic::cases,
        indirect::cases,
        records::cases,
        bytes::cases,
        halves::cases,
    ];
    let mut data = data::Data::new();
    families.iter().flat_map(|cases| cases(&mut data)).collect()
}

/// The contents of each row of each field. A field without rows counts as one row.
pub fn contents(tile: &Tile, launch: &Launch) -> Vec<Vec<Values>> {
    let rows = |field| launch.extents(field).into_iter().map(|extent| tile.read_values(extent)).collect();
    (0..launch.instance().descriptor().fields.len()).map(rows).collect()
}
