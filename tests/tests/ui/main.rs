//! What the compiler says of each mistake. `TRYBUILD=overwrite` rewrites the `.stderr` files.

use std::{fs, path::Path};

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}

/// The cases in `several` have more than one mistake. In `echoed` the compiler itself adds to the first error.
#[test]
fn one_mistake_is_one_error() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let topics = entries(Path::new("tests/ui"))
        .filter(|path| path.is_dir() && !path.ends_with("several") && !path.ends_with("echoed"));
    let mut outputs: Vec<_> = topics.flat_map(|topic| entries(&topic)).collect();
    outputs.retain(|path| path.extension().is_some_and(|extension| extension == "stderr"));
    assert!(!outputs.is_empty());
    outputs.retain(|path| {
        let text = fs::read_to_string(path).unwrap();
        text.lines().filter(|line| line.starts_with("error") || line.starts_with("warning")).count() != 1
    });
    assert!(outputs.is_empty(), "these cascade: {outputs:#?}");
}
