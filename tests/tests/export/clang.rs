//! Compiles an export for a 32-bit target that stands in for a tile: Arm, whose registers hold a `half4` or a `float2`.

use std::{
    io::Write,
    process::{Command, Stdio},
    sync::LazyLock,
};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/cpp/stand_in");
const FLAGS: &str = "-x c++ - -o - -std=c++17 -fno-exceptions -Wall -Werror -Wno-unknown-attributes \
                     --target=armv8.2a-none-eabihf -march=armv8.2-a+fp16 -mfpu=neon-fp-armv8 -nostdlibinc";

fn run(arguments: &[&str], input: &str) -> (String, String) {
    let clang = std::env::var("VERTEX_CLANG").unwrap_or("clang++".to_owned());
    let mut command = Command::new(clang);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [printed, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{messages}");
    (printed, messages)
}

/// What clang prints for `source`. Any warning fails the test.
pub fn compile(source: &str, flags: &str) -> String {
    // No library for the target need be installed: the host's headers also describe a 32-bit machine.
    static SEARCH: LazyLock<String> = LazyLock::new(|| run(&["-x", "c++", "-", "-E", "-v"], "").1);
    let folders = SEARCH.lines().filter(|line| line.starts_with(" /") && !line.contains("/clang/")).map(str::trim);
    let includes = [STAND_IN].into_iter().chain(folders).flat_map(|folder| ["-isystem", folder]);
    run(&FLAGS.split_whitespace().chain(flags.split_whitespace()).chain(includes).collect::<Vec<_>>(), source).0
}
