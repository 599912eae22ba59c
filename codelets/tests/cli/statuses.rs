//! How each kind of failure ends.

use std::fs;

use serde_json::Value;

use crate::driver::{DOUBLE, SUM, Shell, vertex};

#[test]
fn a_wrong_command_line_name_or_file_is_status_two() {
    let cases = [
        ("".into(), "Usage"),
        ("list nothing-like-this".into(), "no vertex is named"),
        ("describe LayerNormAply".into(), "LayerNormApply"),
        ("run ReduceAdd<int,int,false,false>".into(), "not instantiated"),
        ("export ReduceAdd --as asm".into(), "poplin::ReduceAdd<half,half,true,true>"),
        ("export Add --as cpp".into(), "no vertex is named"),
        ("sweep --cases 0".into(), "--cases"),
        (format!("{SUM} --repeat 0"), "--repeat"),
        (format!("{SUM} --target ipu3"), "ipu21"),
        (format!("{SUM} --input absent.npz"), "cannot read absent.npz"),
        (format!("{SUM} --output absent/out.npz --repeat 1000000000000"), "cannot write absent/out.npz"),
        (format!("{SUM} --output out.txt --repeat 1000000000000"), ".npz or .safetensors"),
        (format!("{SUM} --set out=[1,"), "not JSON"),
        (format!("{SUM} --set num_elems=2"), "twice"),
    ];
    for (line, cause) in cases {
        let ended = vertex(&line);
        ended.fails(2, cause);
        assert_eq!(ended.out, "");
    }
}

#[test]
fn a_refused_binding_is_status_one() {
    vertex(DOUBLE).fails(1, "`in1Out`: given nothing");
    vertex(&format!("{SUM} --set numElem=2")).fails(1, "such as `numElems`");
    vertex(&format!("{SUM} --set out=[0]")).fails(1, "`out`: given 1 element; needs 2");
    vertex(&SUM.replace("numElems=2", "numElems=65536")).fails(1, "0 to 65535");
}

#[test]
fn a_failed_run_leaves_the_output_file_as_it_was() {
    let shell = Shell::new();
    let kept = shell.0.path().join("kept.npz");
    fs::write(&kept, "old").unwrap();
    for file in ["kept.npz", "new.npz"] {
        shell.vertex(&format!("{DOUBLE} --output {file}")).fails(1, "cannot bind");
        shell.vertex(&format!("{DOUBLE} --set in1Out=60000 --traps all --output {file}")).fails(1, "faulted");
    }
    assert_eq!(fs::read(kept).unwrap(), b"old");
    assert_eq!(fs::read_dir(&shell.0).unwrap().count(), 1);
}

#[test]
fn json_is_one_value_after_a_failure_too() {
    let record = |line: &str| serde_json::from_str::<Value>(&vertex(&format!("{line} --json")).out).unwrap();
    let faulted = record(&format!("{DOUBLE} --set in1Out=60000 --traps all"));
    assert!(faulted["ok"] == false && faulted["findings"][0]["kind"] == "trap" && faulted["outputs"].is_null());
    assert_eq!(record(DOUBLE)["mistakes"][0]["field"], "in1Out");
    assert!(record("describe Nothing")["error"].as_str().unwrap().contains("`Nothing`"));
}

#[test]
fn a_value_that_does_not_convert_is_reported_with_the_other_mistakes() {
    let refused = vertex("run ReduceAdd<float,float,true,false> --set numElems=70000 --set extra=1 --json");
    let mistakes = serde_json::from_str::<Value>(&refused.out).unwrap()["mistakes"].take();
    let fields: Vec<_> = mistakes.as_array().unwrap().iter().map(|mistake| mistake["field"].clone()).collect();
    assert_eq!(fields, ["extra", "numElems", "partials", "numPartials", "initialPartial"]);
}
