//! What the examples have in common: their report and their output.

#[path = "../../examples/driver/mod.rs"]
#[expect(dead_code, reason = "only an example runs and exits")]
mod shared;

use std::{fs, io, path::Path};

use clap::{Args, FromArgMatches};
use shared::{Driver, Outcome, write_line};
use tempfile::TempDir;
use vertex_runtime::graph::{Graph, Program};

fn compile(graph: Graph, report: &Path) -> Outcome {
    let matches = Driver::augment_args(clap::Command::new("example")).get_matches_from([
        Path::new(""),
        Path::new("--report"),
        report,
    ]);
    Driver::from_arg_matches(&matches)?.compile(graph, Program::default()).map(drop)
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let folder = TempDir::new().unwrap();
    let error = compile(Graph::default(), &folder.path().join("absent/report.html")).unwrap_err();
    assert!(error.to_string().contains("absent/report.html"), "{error}");
    compile(Graph::default(), &folder.path().join("report.html")).unwrap();
}

#[test]
fn a_refused_graph_gets_its_report() {
    let (mut graph, folder) = (Graph::default(), TempDir::new().unwrap());
    let (_, report) = (graph.variable::<f32>("loose", [1]), folder.path().join("report.html"));
    assert!(compile(graph, &report).unwrap_err().to_string().contains("no tile has"));
    assert!(fs::read_to_string(report).unwrap().contains("no tile has"));
}

#[test]
fn a_closed_pipe_is_quiet_but_a_full_file_is_not() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    write_line(writer, "result").unwrap();
    assert_eq!(write_line(&mut [0; 2][..], "result").unwrap_err().kind(), io::ErrorKind::WriteZero);
}
