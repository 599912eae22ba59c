//! Each export gives the bits that its Rust gives, with no finding of the checker.

use std::collections::BTreeSet;

use rayon::prelude::*;
use vertex_runtime::{
    cpp::{self, Sources},
    export,
    prelude::*,
    registry,
    sweep::Sweep,
    vertex::Instance,
};

use crate::{declared_in, exported, library, plain_loops};

/// `VERTEX_EXPORT_CASES` asks for more cases than the few that a test has time for.
fn sweep(cases: usize) -> Sweep {
    Sweep {
        cases: std::env::var("VERTEX_EXPORT_CASES").map_or(cases, |cases| cases.parse().unwrap()),
        ..Sweep::default()
    }
}

fn assert_matches(pattern: &str, cases: usize) {
    let summary = export::check_with(pattern, &sweep(cases)).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(summary.instances, registry::matching(pattern).unwrap().len());
}

/// The classes of one file that has all of `instances`, as `vertex sweep --cpp` loads them.
fn loaded(instances: &[&'static Instance]) -> Vec<&'static Instance> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("exported.cpp");
    std::fs::write(&path, exported(instances).text).unwrap();
    let loaded = cpp::load(&Sources::default().file(path)).unwrap_or_else(|error| panic!("{error}")).instances;
    assert_eq!(loaded.len(), instances.len());
    loaded
}

fn assert_all_match(instances: &[&'static Instance], cases: usize) {
    let classes = loaded(instances);
    assert!(classes.iter().all(|class| class.twin().is_some()));
    let failures: Vec<_> = classes
        .par_iter()
        .filter_map(|class| sweep(cases).run_instance(class).err())
        .map(|it| it.to_string())
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[ignore = "needs clang"]
fn the_library_matches() {
    const REFERENCE: [&str; 5] = ["InverseStdDeviation", "LayerNorm", "NormaliseImage", "ReduceAdd", "ScalarMultiply"];
    let library = library();
    let is_reference = |instance: &Instance| REFERENCE.iter().any(|family| instance.name().contains(family));
    assert_eq!(library.iter().filter(|instance| is_reference(instance)).count(), 30);
    // clang takes most of a second for each, so a short run has only the last instantiation of the other families.
    let families = library.chunk_by(|a, b| a.descriptor().family == b.descriptor().family);
    let is_long = std::env::var_os("VERTEX_EXPORT_CASES").is_some();
    let chosen =
        families.flat_map(|family| &family[if is_long || is_reference(family[0]) { 0 } else { family.len() - 1 }..]);
    assert_all_match(&chosen.copied().collect::<Vec<_>>(), 1);
}

#[test]
#[ignore = "needs clang"]
fn the_examples_match() {
    let examples = declared_in("examples");
    assert_eq!(examples.len(), 7);
    assert_all_match(&examples, 1);
}

/// Their indices and offsets have no contracts, so they take the benchmark's inputs and not a sweep's.
#[test]
#[ignore = "needs clang"]
fn the_plain_loops_match() {
    let cases = plain_loops::all();
    let classes = loaded(&declared_in("plain_loops"));
    assert_eq!(classes.len(), cases.len());
    for case in cases {
        let class = classes.iter().find(|class| class.name() == case.instance().name()).unwrap();
        let [rust, cpp] = [class.twin().unwrap(), class].map(|body| {
            let mut tile = Tile::default();
            let launch = tile.bind(case.clone().with_body(body)).unwrap();
            assert_eq!(tile.run(&launch).unwrap_or_else(|fault| panic!("{fault}")).warnings, []);
            plain_loops::contents(&tile, &launch)
        });
        assert!(rust == cpp, "{} differs", class.name());
    }
}

#[test]
#[ignore = "needs clang"]
fn each_entry_of_the_table_matches() {
    assert_all_match(&registry::matching("table::").unwrap(), 2);
}

#[test]
fn each_entry_of_the_table_has_a_case() {
    let used: BTreeSet<_> = exported(&registry::matching("table::").unwrap()).entries.into_iter().collect();
    let unused: Vec<_> = export::table().1.into_iter().filter(|entry| !used.contains(entry)).collect();
    assert_eq!(unused, [""; 0]);
}

#[test]
#[ignore = "needs clang"]
fn the_constructs_of_the_language_match() {
    assert_matches("language::", 8);
}

#[test]
#[ignore = "needs clang"]
fn random_expressions_match() {
    assert_matches("generated::", 8);
}

#[test]
#[ignore = "needs clang"]
fn bodies_as_users_write_them_match_or_are_refused() {
    let (exports, refused): (Vec<_>, Vec<_>) =
        declared_in("users.rs").into_iter().partition(|&instance| export::codelets(&[instance], Target::Ipu2).is_ok());
    assert_all_match(&exports, 2);
    assert_eq!(refused.iter().map(|instance| instance.name()).collect::<Vec<_>>(), ["user::Brackets"]);
}
