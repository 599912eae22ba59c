//! `list`, `sweep`, `export`, help and completions.

use crate::driver::vertex;

#[test]
fn list_gives_every_name_or_those_that_match() {
    let names = |line| {
        let listed = vertex(line).json();
        listed.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let (all, matching) = (names("list --json"), names("list normalise*char --json"));
    assert_eq!(matching, ["popops::NormaliseImage<unsigned char,half>"]);
    assert!(all.len() >= 30 && all.contains(&matching[0]));
}

#[test]
fn list_groups_specialisations_under_their_family() {
    let page = vertex("list ReduceAdd").text();
    let at_depth = |depth| page.lines().filter(|line| line.len() - line.trim_start().len() == depth).count();
    assert!(page.starts_with("poplin::ReduceAdd\n"));
    assert_eq!([0, 2, 4].map(at_depth), [1, 2, 12], "{page}");
}

#[test]
fn a_sweep_that_passes_says_how_much_it_ran() {
    let summary = vertex("sweep NormaliseImage --cases 2 --seed 5 --target ipu1").text();
    let lines: Vec<&str> = summary.lines().collect();
    assert!(lines[0].starts_with("popops::NormaliseImage<float,float>: 2 cases, "), "{summary}");
    assert!(lines[0].ends_with("; scales 3; offsets 3"), "{summary}");
    assert_eq!(lines[3..], ["passed: 3 instantiations, 2 cases each, 0 warnings"]);
}

#[test]
fn export_takes_one_instantiation_or_a_family() {
    let classes = |name| vertex(&format!("export {name} --as cpp")).text().matches("\ntemplate class ").count();
    assert_eq!(["ReduceAdd<f32,f32,true,true>", "ReduceAdd", "poplin::ReduceAdd"].map(classes), [1, 12, 12]);
    let header = vertex("export ReduceAdd<f32,f32,true,true> --as asm --target ipu1").text();
    assert!(header.contains("\n#define ReduceAdd_OFFSET_initialPartial 8\n"), "{header}");
}

#[test]
fn each_command_has_examples_and_completes() {
    let script = vertex("completions bash").text();
    assert!(script.contains("--instruction-set") && script.contains("ipu1 ipu2 ipu21"));
    for command in ["list", "describe", "run", "sweep", "export", "completions"] {
        let help = vertex(&format!("{command} --help")).text();
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("vertex {command}")), "{help}");
        assert!(script.contains(command));
    }
}
