//! Bodies in C++. All but a few of these need clang, so they run only with `--include-ignored`.

mod command_line;
mod declarations;
mod findings;
mod language;
mod layouts;

use vertex_runtime::{
    cpp::{self, Sources},
    prelude::*,
};

const CODELETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cpp/codelets");
const MODES: [Mode; 2] = [Mode::Checked, Mode::Fast];

fn sources(files: &[&str]) -> Sources {
    files.iter().fold(Sources::default(), |sources, file| sources.file(format!("{CODELETS}/{file}")))
}

/// An empty binding of a class in one of `files`.
fn binding(files: &[&str], name: &str) -> Binding {
    cpp::load(&sources(files)).unwrap_or_else(|error| panic!("{error}"));
    Binding::named(name).unwrap()
}

fn tile(mode: Mode) -> Tile {
    Tile::default().with(Settings { mode, ..Settings::default() })
}
