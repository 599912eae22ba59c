//! The command line in a user's own binary, whose codelets change their state and fail.

use std::process::Command;

use serde_json::{Value, json};

/// The status, standard output and standard error.
fn own(line: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_own")).args(line.split(' ')).env("NO_COLOR", "1").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

const COUNT: &str = "run Counter --set launches=10 --set untouched=5 --set limit=20";

#[test]
fn it_has_its_own_codelets_and_its_own_name() {
    let (_, listed, _) = own("list");
    assert!(listed.contains("own::Pairs<unsigned char>") && !listed.contains("ReduceAdd"), "{listed}");
    assert!(own("run --help").1.contains("\n  own run "));
    assert!(own("completions bash").1.contains("_own()"));
}

#[test]
fn a_run_shows_the_state_that_changed() {
    let expected =
        "launches  unsigned int  13 (was 10)\nran 3 times\ncycles: unknown, since the vertex declares no estimate\n";
    assert_eq!(own(&format!("{COUNT} --repeat 3")), (0, expected.into(), String::new()));
    let record: Value = serde_json::from_str(&own(&format!("{COUNT} --json")).1).unwrap();
    assert_eq!((&record["state"], &record["cycles"]), (&json!({ "launches": 11, "untouched": 5 }), &Value::Null));
}

#[test]
fn repeating_stops_at_the_first_fault() {
    let (status, _, complaint) = own(&format!("{COUNT} --repeat 100"));
    assert_eq!(status, 1);
    assert!(complaint.contains("returned_false") && complaint.contains("launch 10 of 100"), "{complaint}");
}

#[test]
fn a_failed_sweep_gives_a_command_that_replays_it() {
    let (status, _, complaint) = own("sweep Pairs --seed 3");
    assert_eq!(status, 1);
    assert!(complaint.contains("unwritten_output"), "{complaint}");
    let replay =
        complaint.lines().find_map(|line| line.strip_prefix("  own sweep 'own::Pairs<unsigned char>'")).unwrap();
    assert_eq!(own(&format!("sweep Pairs{replay}")), (1, String::new(), complaint.clone()));
}

#[test]
fn describe_shows_limits_contracts_constraints_and_levels() {
    let (_, page, _) = own("describe Pairs<u8>");
    insta::assert_snapshot!(page.lines().filter(|line| !line.starts_with("declared")).collect::<Vec<_>>().join("\n"));
}
