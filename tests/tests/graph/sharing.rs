//! One blob that several vertices write, with and without the opt-in.

use std::ops::Range;

use vertex_runtime::{
    finding::Kind,
    graph::{ComputeSet, Engine, Graph, ProblemKind, Tensor},
    prelude::*,
};

use crate::fixtures::*;

/// A vertex on `tile` for each range to paint and element to read, all with the whole of a blob on tile 0.
fn painters(tile: usize, jobs: &[(Range<usize>, usize)]) -> (Graph, ComputeSet, Tensor<u8>) {
    let mut graph = Graph::default();
    let (blob, set) = (on_tile(&mut graph, "blob", 24, 0), graph.compute_set("paint"));
    for (colour, (range, peek)) in (1_u8..).zip(jobs) {
        graph.add_vertex(
            set,
            tile,
            Paint::binding().blob(&blob).start(range.start).end(range.end).peek(*peek).colour(colour),
        );
    }
    (graph, set, blob)
}

fn shared(jobs: &[(Range<usize>, usize)]) -> (Engine, Tensor<u8>) {
    let (mut graph, set, blob) = painters(0, jobs);
    graph.share(set, &blob);
    let mut engine = graph.compile(set, Mode::Checked).unwrap();
    engine.write(&blob, &[0_u8; 24]).unwrap();
    (engine, blob)
}

#[test]
fn two_writers_are_refused_with_both_vertices_and_the_range() {
    let (graph, set, _) = painters(0, &[(0..4, 0), (4..8, 4)]);
    let problem = only_problem(graph, set);
    assert_eq!(problem.kind, ProblemKind::TwoWriters);
    assert_eq!(
        problem.message,
        "in compute set `paint`, `blob` of vertex 0 (Paint) on tile 0 and `blob` of vertex 1 (Paint) on tile 0 both \
         write elements 0..24 of `blob`: give each its own slice, or `share` the tensor"
    );
}

#[test]
fn six_vertices_share_a_blob_in_place() {
    let (mut engine, blob) = shared(&Vec::from_iter((0..6).map(|row| (4 * row..4 * row + 4, 4 * row))));
    run_clean(&mut engine);
    assert_eq!(engine.read(&blob).unwrap(), Vec::from_iter((0..24).map(|at| at / 4 + 1)));
    assert_eq!(copies(&engine), []);
}

#[test]
fn sharers_are_judged_by_what_they_touch() {
    for (second, peeks, kind, element) in
        [(7..12, [0, 11], Kind::WriteRace, 7), (8..12, [0, 3], Kind::ReadRace, 3), (8..12, [8, 9], Kind::ReadRace, 8)]
    {
        let finding = only_fault(&mut shared(&[(0..8, peeks[0]), (second, peeks[1])]).0);
        assert_eq!((finding.kind, finding.element, finding.tile), (kind, Some(element), Some(0)), "{finding}");
        assert!(finding.message.contains('0') && finding.message.contains('1') && finding.other.is_some(), "{finding}");
    }
    assert_eq!(only_fault(&mut shared(&[(0..6, 0), (7..12, 8)]).0).kind, Kind::WordRace);
    run_clean(&mut shared(&[(0..6, 20), (8..12, 20)]).0);
}

#[test]
fn a_race_of_vertices_is_explained_without_workers() {
    for (second, peek, remedy) in
        [(5..12, 11, "to one vertex"), (8..12, 3, "a later compute set"), (7..12, 8, "multiples of 4 bytes")]
    {
        let text = only_fault(&mut shared(&[(0..6, 0), (second, peek)]).0).to_string();
        assert!(text.contains(remedy) && !text.contains("worker") && !text.contains("team"), "{text}");
    }
}

#[test]
fn sharing_covers_only_the_elements_named() {
    let (mut graph, set, blob) = painters(0, &[(0..4, 0), (4..8, 4)]);
    graph.share(set, &blob.slice(0..23));
    assert_eq!(only_problem(graph, set).kind, ProblemKind::TwoWriters);
}

#[test]
fn a_shared_tensor_cannot_be_written_from_another_tile() {
    let (mut graph, set, blob) = painters(1, &[(0..4, 0), (4..8, 4)]);
    graph.share(set, &blob);
    let problem = only_problem(graph, set);
    assert_eq!((problem.kind, problem.count), (ProblemKind::Sharing, 2));
    assert!(problem.message.ends_with("but it is on another tile"), "{problem}");
}

/// Counts `steps` scattered keys in its own half of a table.
#[vertex]
struct Scatter {
    table: InOut<[u32]>,
    half: usize,
    steps: u32,
}

#[vertex]
impl Scatter {
    fn compute(&self) {
        for step in 0..self.steps {
            self.table[2 * (step.wrapping_mul(2_654_435_761) >> 22) as usize + self.half] += 1;
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes minutes without optimisation")]
fn a_hundred_million_scattered_accesses_fit_in_memory() {
    let mut graph = Graph::default();
    let (table, set) = (on_tile::<u32>(&mut graph, "table", 2048, 0), graph.compute_set("count"));
    (0..2_usize)
        .for_each(|half| graph.add_vertex(set, 0, Scatter::binding().table(&table).half(half).steps(25_000_000_u32)));
    graph.share(set, &table);
    let mut engine = graph.compile(set, Mode::Checked).unwrap();
    engine.write(&table, &[0_u32; 2048]).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&table).unwrap().iter().sum::<u32>(), 50_000_000);
}
