//! `run`, when it succeeds.

use serde_json::{Value, json};

use crate::driver::{DOUBLE, SUM, Shell, vertex};

fn doubled(flags: &str) -> Value {
    let ended = vertex(&format!("{DOUBLE} --json {flags}"));
    assert_eq!(ended.status, 0, "{ended:?}");
    serde_json::from_str::<Value>(&ended.out).unwrap()["outputs"]["in1Out"].take()
}

#[test]
fn results_are_printed_with_the_estimate() {
    let page = vertex(SUM).text();
    let record = vertex(&format!("{SUM} --json")).json();
    assert!(page.starts_with("out  float[2]  [4.0, 6.0]\n"), "{page}");
    assert!(page.contains(&format!("cycles: {} of the tile, an estimate", record["cycles"].as_u64().unwrap())));
    assert!(page.contains("would run assembly"));
    assert_eq!((&record["outputs"], &record["findings"]), (&json!({ "out": [4.0, 6.0] }), &json!([])));
}

#[test]
fn long_arrays_are_abbreviated_except_in_json() {
    let given = format!("--set in1Out=[{}0.05]", "1,".repeat(99));
    let page = vertex(&format!("{DOUBLE} {given}")).text();
    assert!(page.starts_with("in1Out  half[100]  [2.0, 2.0, 2.0, 2.0, ..., 2.0, 2.0, 2.0, 0.1]\n"), "{page}");
    assert_eq!(doubled(&given).as_array().unwrap().len(), 100);

    let rows = vertex(&format!("{} --set in1Out=[{}[3]]", DOUBLE.replace("1D", "2D"), "[1],".repeat(99))).text();
    assert!(rows.contains("in1Out.3   half[1]  [2.0]\n...\nin1Out.96  half[1]"), "{rows}");
}

#[test]
fn repeat_executes_each_time_in_either_mode() {
    for mode in ["checked", "fast"] {
        assert_eq!(doubled(&format!("--set in1Out=[1,-3] --repeat 10 --mode {mode}")), json!([1024.0, -3072.0]));
    }
}

#[test]
fn a_repeated_warning_is_shown_once_with_its_count() {
    let ended = vertex(&format!("{DOUBLE} --set in1Out=60000 --repeat 5 --json"));
    assert_eq!((ended.status, ended.err.matches("warning[overflow]").count()), (0, 1), "{ended:?}");
    let findings = &serde_json::from_str::<Value>(&ended.out).unwrap()["findings"];
    assert!(findings.as_array().unwrap().len() == 1 && findings[0]["count"] == 5, "{findings}");
}

#[test]
fn an_output_file_feeds_back_in_and_may_replace_the_input() {
    for file in ["data.npz", "data.safetensors"] {
        let shell = Shell::new();
        let page = shell.vertex(&format!("{DOUBLE} --set in1Out=[1,2] --output {file}")).text();
        assert!(page.starts_with(&format!("wrote {file}\n")), "{page}");
        shell.vertex(&format!("{DOUBLE} --input {file} --output {file}")).text();
        let record = shell.vertex(&format!("{DOUBLE} --input {file} --json")).json();
        assert_eq!(record["outputs"]["in1Out"], json!([8.0, 16.0]));
    }
}

#[test]
fn an_array_rounds_only_with_the_flag() {
    let shell = Shell::new();
    shell.vertex(&format!("{} --output floats.npz", SUM.replace("[3,4]", "[3,0.1]"))).text();
    let into_halves = format!("{} --input floats.npz", SUM.replace("<float", "<half"));
    shell.vertex(&into_halves).fails(1, "--round");
    assert!(shell.vertex(&format!("{into_halves} --round")).text().contains("[4.0, 6.0]"));
}

#[test]
fn the_flags_reach_the_tile() {
    assert_eq!(doubled("--set in1Out=60000 --instruction-set portable"), json!([65504.0]));
    assert_eq!(doubled("--set in1Out=60000 --overflow nan"), json!(["NaN"]));
    assert_eq!(doubled("--set in1Out=60000 --traps invalid,division-by-zero"), json!([65504.0]));
    vertex(&format!("{DOUBLE} --set in1Out=60000 --traps overflow")).fails(1, "error[trap]");
    vertex(&format!("{DOUBLE} --set in1Out=[1,2] --access-budget 0")).fails(1, "error[access_budget]");
    vertex(&format!("{DOUBLE} --set in1Out=60000 --mode fast")).text();
    assert_eq!(vertex(&format!("{SUM} --target ipu1 --json")).json()["target"], "ipu1");

    let scaled = format!("{} --set in1Out=[{}1]", DOUBLE.replace("in2=2", "in2=1.0005"), "1,".repeat(63));
    let with_seed = |seed| vertex(&format!("{scaled} --rounding stochastic --seed {seed} --json")).json();
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
}

/// A folder in which `file` has the Input `in1` of a scalar multiply.
#[cfg(unix)]
fn with_inputs(file: &str) -> Shell {
    let shell = Shell::new();
    let header = r#"{"in1":{"dtype":"U8","shape":[2],"data_offsets":[0,2]}}"#;
    let tensors = [&(header.len() as u64).to_le_bytes()[..], header.as_bytes(), &[1, 2]].concat();
    let path = shell.0.path().join(file);
    if file.ends_with(".npz") {
        std::fs::copy("../tests/fixtures/popops_ScalarMultiply1D_half_float.0.in.npz", path).unwrap();
    } else {
        std::fs::write(path, tensors).unwrap();
    }
    shell
}

#[cfg(unix)]
#[test]
fn an_output_onto_an_input_keeps_its_arrays_by_any_name() {
    const SCALE: &str = "run ScalarMultiply1D<half,float> --set in2=2 --set tolerance=0";
    for (format, other) in [("npz", "safetensors"), ("safetensors", "npz")] {
        let input = format!("in.{format}");
        let shell = with_inputs(&input);
        let path = |name: &str| shell.0.path().join(name);
        let results = |file: &str| shell.vertex(&format!("{SCALE} --input {file} --json")).json()["outputs"].take();
        let expected = results(&input);
        std::fs::hard_link(path(&input), path(&format!("hard.{format}"))).unwrap();
        for link in [format, other] {
            std::os::unix::fs::symlink(&input, path(&format!("soft.{link}"))).unwrap();
        }
        for output in ["hard", "in", "./in", "soft"].map(|stem| format!("{stem}.{format}")) {
            shell.vertex(&format!("{SCALE} --input {input} --output {output}")).text();
            assert_eq!([results(&input), results(&output)], [expected.clone(), expected.clone()], "{output}");
        }
        shell.vertex(&format!("{SCALE} --input {input} --output soft.{other}")).fails(2, "another format");
        assert_eq!(results(&input), expected);

        std::fs::copy(path(&input), path(&format!("copy.{format}"))).unwrap();
        shell.vertex(&format!("{SCALE} --input {input} --output copy.{format}")).text();
        shell.vertex(&format!("{SCALE} --input copy.{format}")).fails(1, "`in1`: given nothing");
    }
}
