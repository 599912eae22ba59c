//! `--cpp` and `import`, the cache, and the manual's example.

use std::{fs, process::Command};

use tempfile::TempDir;

const MANUAL: &str = include_str!("../../../docs/cpp.md");

/// A folder with a cache of its own, and the manual's `scale.cpp`.
struct Folder(TempDir);

/// The exit status, standard output and standard error.
type Outcome = (i32, String, String);

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    MANUAL.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scale.cpp", blocks("cpp").next().unwrap());
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// A vertex `One` whose `compute` has these statements.
    fn write_vertex(&self, includes: &str, statements: &str) {
        let class =
            format!("struct One : poplar::Vertex {{ poplar::Output<int> y; void compute() {{\n{statements}\n}} }};");
        self.write("one.cpp", &format!("#include <poplar/Vertex.hpp>\n{includes}\n{class}\n"));
    }

    fn run_with(&self, line: &str, variables: &[(&str, &str)]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_own"));
        command.args(line.split(' ').map(|word| word.trim_matches('\''))).current_dir(&self.0);
        let output = command.env("VERTEX_CACHE", "cache").envs(variables.iter().copied()).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), out, error)
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with(line, &[])
    }

    /// What `One` gives with these flags.
    fn result(&self, flags: &str) -> i64 {
        let (status, out, error) = self.run(format!("run One --cpp one.cpp --set y=[0] --json {flags}").trim());
        assert_eq!(status, 0, "{error}");
        let outputs = &serde_json::from_str::<serde_json::Value>(&out).unwrap()["outputs"]["y"];
        outputs.as_i64().or(outputs[0].as_i64()).unwrap()
    }
}

#[test]
fn without_clang_the_message_says_what_to_install() {
    for variables in [[("PATH", ""), ("VERTEX_CLANG", "")], [("PATH", ""), ("VERTEX_CLANG", "no-such-clang")]] {
        let (status, _, error) = Folder::new().run_with("list --cpp scale.cpp", &variables);
        assert!(
            status == 2 && error.contains("needs clang 16 or later") && error.contains("apt install clang"),
            "{error}"
        );
    }
}

#[test]
fn compiler_flags_need_a_file() {
    let (status, _, error) = Folder::new().run("list -DX");
    assert!(status == 2 && error.contains("--cpp"), "{error}");
}

#[test]
#[ignore = "needs clang"]
fn the_manual_shows_what_is_printed() {
    let folder = Folder::new();
    let commands: Vec<_> = blocks("console").flat_map(|block| block.split("$ vertex ").skip(1)).collect();
    assert_eq!(commands.len(), 3);
    for (line, shown) in commands.into_iter().filter_map(|command| command.split_once('\n')) {
        let (_, out, error) = folder.run(line);
        assert_eq!(error + &out, shown);
    }
}

#[test]
#[ignore = "needs clang"]
fn a_file_is_listed_described_and_swept() {
    let folder = Folder::new();
    assert_eq!(folder.run("list --cpp scale.cpp").1, "Scale\n    Scale<float>\n    Scale<half>\n");
    assert!(folder.run("describe Scale<f16> --cpp scale.cpp").1.contains("ONE_PTR"));
    assert!(folder.run("sweep Scale<float> --cpp scale.cpp").2.contains("which `vertex import FILE` starts"));
    folder.write_vertex("", "*y = 1 / ZERO;");
    assert_eq!(folder.run("sweep --cpp one.cpp -DZERO=1 --cases 2").0, 0);
    let (status, _, error) = folder.run("sweep --cpp one.cpp -DZERO=*y --cases 2");
    assert!(status == 1 && error.contains("sweep One --cpp=one.cpp '-DZERO=*y' --cases 1"), "{error}");
}

#[test]
#[ignore = "needs clang"]
fn a_wrong_file_or_name_exits_with_two() {
    let folder = Folder::new();
    folder.write_vertex("", "*y = missing;");
    let cases = [
        ("list --cpp one.cpp", "one.cpp:4:6: error: use of undeclared identifier 'missing'"),
        ("list --cpp none.cpp", "cannot read none.cpp"),
        ("run Scale<int> --cpp scale.cpp", "they have:\n  Scale<float>"),
        ("import scale.cpp Shift", "scale.cpp has no vertex `Shift`"),
    ];
    for (line, says) in cases {
        let (status, _, error) = folder.run(line);
        assert!(status == 2 && error.contains(says), "{error}");
    }
}

#[test]
#[ignore = "needs clang"]
fn the_cache_follows_the_source_its_headers_and_the_flags() {
    let folder = Folder::new();
    folder.write_vertex("#include <value.hpp>\n#ifndef __IPU__\n#define MORE 100\n#endif", "*y = VALUE + MORE;");
    folder.write("far/value.hpp", "#define VALUE 1");
    assert_eq!(folder.result("-I near -I far -DMORE=0"), 1);
    assert_eq!(folder.result("-I near -I far -DMORE=10"), 11);
    assert_eq!(folder.result("-I near -I far -U__IPU__"), 101);
    folder.write("far/value.hpp", "#define VALUE 2");
    assert_eq!(folder.result("-I near -I far -DMORE=0"), 2);
    folder.write("near/value.hpp", "#define VALUE 3");
    assert_eq!(folder.result("-I near -I far -DMORE=0"), 3);
    folder.write_vertex("", "*y = 4;");
    assert_eq!(folder.result("-I near -I far -DMORE=0"), 4);

    let entries = || {
        fs::read_dir(folder.0.path().join("cache"))
            .unwrap()
            .map(|it| it.unwrap().metadata().unwrap().modified().unwrap())
            .max()
    };
    let before = entries();
    assert_eq!((folder.result("-I near -I far -DMORE=0"), entries()), (4, before));
}

#[test]
#[ignore = "needs clang"]
fn printf_goes_to_standard_error() {
    let folder = Folder::new();
    folder.write_vertex(
        "#include <print.h>",
        r#"char name[] = "x"; *y = printf("%s is %.2f, %d\n", name, half(1.5f), -3);"#,
    );
    assert_eq!(folder.result(""), 14);
    assert_eq!(folder.run("run One --cpp one.cpp --set y=[0]").2, "x is 1.50, -3\n");
}
