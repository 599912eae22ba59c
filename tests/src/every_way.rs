//! Runs a binding in both modes on every instruction set of the host.

use vertex_runtime::{lanes::InstructionSet, numbers::Values, prelude::*};

/// Each mode on each instruction set that the host has, and the plain reading.
pub fn all_settings() -> impl Iterator<Item = Settings> {
    let with_modes =
        |instruction_set| [Mode::Checked, Mode::Fast].map(|mode| Settings { instruction_set, ..mode.into() });
    InstructionSet::available().flat_map(with_modes).chain([Settings { plain: true, ..Settings::default() }])
}

/// The rows of `field` after one launch, or its one vector.
///
/// # Panics
/// If a launch fails, or the result depends on the settings.
#[track_caller]
pub fn rows_every_way<T: Element>(binding: &Binding, field: &str) -> Vec<Vec<T>> {
    let position = binding.instance().descriptor().field_position(field).expect("the vertex has the field");
    let mut first: Option<Vec<Values>> = None;
    for settings in all_settings() {
        let mut tile = Tile::default().with(settings);
        let launch = tile.bind(binding.clone()).unwrap();
        tile.run(&launch).unwrap();
        let rows: Vec<_> = launch.extents(position).into_iter().map(|row| tile.read_values(row)).collect();
        for (row, expected) in rows.iter().zip(first.get_or_insert_with(|| rows.clone())) {
            assert_eq!(row.first_difference(expected), None, "{:?} differs under {settings:?}", binding.instance());
        }
    }
    let decode = |row: &Values| row.bytes().chunks(size_of::<T>()).map(T::read).collect();
    first.iter().flatten().inspect(|row| assert_eq!(row.element(), T::TYPE)).map(decode).collect()
}

/// [`rows_every_way`], for a field without rows.
#[track_caller]
pub fn every_way<T: Element>(binding: &Binding, field: &str) -> Vec<T> {
    rows_every_way(binding, field).concat()
}

/// Asserts that the two have the same bits, taking all NaNs as one.
#[track_caller]
pub fn assert_same_bits<T: vertex_runtime::numbers::HostElement>(got: &[T], expected: &[T], what: &str) {
    let (got, expected) = (Values::new(got), Values::new(expected));
    if let Some(at) = got.first_difference(&expected) {
        panic!("{what}: element {at} is {:?}, not {:?}", got.iter().nth(at), expected.iter().nth(at));
    }
}
