//! What the compiler says of each mistake. `TRYBUILD=overwrite` rewrites the `.stderr` files.
//!
//! Each release of Rust words its errors differently. So they are compared only under the release that wrote them, or
//! if `TRYBUILD` is set, as it is in CI. Under any other, each mistake must only fail to compile.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

/// How `rustc --version` starts for the compiler that wrote the `.stderr` files.
const COMPILER: &str = "rustc 1.95.";

/// The variable that names a folder of cases to take in place of `tests/ui`.
const CASES: &str = "VERTEX_UI_CASES";

#[test]
fn mistakes_are_explained() {
    let version = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap();
    if env::var_os("TRYBUILD").is_some() || version.stdout.starts_with(COMPILER.as_bytes()) {
        let cases = PathBuf::from(env::var_os(CASES).unwrap_or("tests/ui".into()));
        trybuild::TestCases::new().compile_fail(cases.join("*/*.rs"));
    } else {
        mistakes_fail_in_any_words();
    }
}

/// Runs the test above again on copies of the cases, whose snapshots it may overwrite. trybuild still fails a case
/// that compiles. It takes that setting only from the environment, hence the second process.
fn mistakes_fail_in_any_words() {
    let copies = tempfile::tempdir().unwrap();
    for topic in topics() {
        let folder = copies.path().join(topic.file_name().unwrap());
        fs::create_dir(&folder).unwrap();
        for file in entries(&topic) {
            fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
        }
    }
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["--exact", "mistakes_are_explained"]).env("TRYBUILD", "overwrite").env(CASES, copies.path());
    let output = test.output().unwrap();
    let [out, error] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains("1 passed"), "{error}{out}");
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn topics() -> impl Iterator<Item = PathBuf> {
    entries(Path::new("tests/ui")).filter(|path| path.is_dir())
}

/// The cases in `several` have more than one mistake. In `echoed` the compiler itself adds to the first error.
#[test]
fn one_mistake_is_one_error() {
    let topics = topics().filter(|path| !path.ends_with("several") && !path.ends_with("echoed"));
    let mut outputs: Vec<_> = topics.flat_map(|topic| entries(&topic)).collect();
    outputs.retain(|path| path.extension().is_some_and(|extension| extension == "stderr"));
    assert!(!outputs.is_empty());
    outputs.retain(|path| {
        let text = fs::read_to_string(path).unwrap();
        text.lines().filter(|line| line.starts_with("error") || line.starts_with("warning")).count() != 1
    });
    assert!(outputs.is_empty(), "these cascade: {outputs:#?}");
}
