//! The constraints of many vertices on one tile.

use proptest::prelude::*;
use vertex_runtime::{
    graph::{CopyReason, Engine, Graph, ProblemKind, Program, Tensor},
    prelude::*,
};

use crate::fixtures::*;

/// Adds the first element of one edge to that of another.
#[vertex(instances([false, true]), constraints(elem(from) != elem(to), region(from) != region(to) if REGIONS))]
struct Link<const REGIONS: bool> {
    from: Input<[f32]>,
    to: InOut<[f32]>,
}

#[vertex]
impl<const REGIONS: bool> Link<REGIONS> {
    fn compute(&self) {
        self.to[0] += self.from[0];
    }
}

/// Makes variables of `lens` elements on tile 0, and adds the first element of one to that of another for each link.
/// It checks the sums, and gives the number of edges that were copied. Linking asserts the constraints themselves.
#[track_caller]
fn copies_for(vertex: &str, lens: &[usize], links: &[(usize, usize)]) -> usize {
    let mut graph = Graph::default();
    graph.set_reserve(0);
    let firsts = Vec::from_iter(lens.iter().map(|&len| on_tile::<f32>(&mut graph, "x", len, 0).slice(0..1)));
    let (mut sets, mut expected) = (Vec::new(), vec![1.0; lens.len()]);
    for &(from, to) in links {
        let set = graph.compute_set("link");
        graph.add_vertex(set, 0, Binding::named(vertex).unwrap().set("from", &firsts[from]).set("to", &firsts[to]));
        sets.push(set);
        expected[to] += expected[from];
    }
    let mut engine = graph.compile(Program::sequence(sets), Mode::Checked).unwrap();
    let all = Tensor::concat(&firsts, 0);
    engine.write(&all, &vec![1.0; lens.len()]).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&all).unwrap(), expected);
    constraint_copies(&engine)
}

fn constraint_copies(engine: &Engine) -> usize {
    assert!(copies(engine).iter().all(|&(_, reason)| reason == CopyReason::Constraint));
    copies(engine).len()
}

fn ring(len: usize) -> Vec<(usize, usize)> {
    (0..len).map(|at| (at, (at + 1) % len)).collect()
}

#[test]
fn a_chain_or_an_even_cycle_needs_no_copy() {
    for vertex in ["Link<true>", "Link<false>"] {
        for links in [&[(0, 1), (1, 2), (2, 3)][..], &[(0, 2), (2, 3), (3, 1)], &[(0, 1), (3, 2), (1, 2)], &ring(4)] {
            assert_eq!(copies_for(vertex, &[1; 4], links), 0, "{links:?}");
        }
        assert_eq!(copies_for(vertex, &[1; 200], &ring(200)), 0);
    }
}

#[test]
fn an_odd_cycle_of_regions_needs_one_copy_and_one_of_elements_none() {
    for len in [3, 5, 101] {
        assert_eq!(copies_for("Link<true>", &vec![1; len], &ring(len)), 1);
        assert_eq!(copies_for("Link<false>", &vec![1; len], &ring(len)), 0);
    }
}

#[test]
fn more_rivals_than_memory_elements_are_copied() {
    let clique = |len| Vec::from_iter((0..len).flat_map(|to| (0..to).map(move |from| (from, to))));
    assert_eq!(copies_for("Link<false>", &[1; 26], &clique(26)), 0);
    assert!(copies_for("Link<false>", &[1; 30], &clique(30)) > 0);
}

#[test]
fn regions_are_chosen_by_size() {
    // The regions hold 53,248 and 106,496 floats.
    assert_eq!(copies_for("Link<true>", &[100_000, 50_000], &[(0, 1)]), 0);
    assert_eq!(copies_for("Link<true>", &[50_000, 1, 50_000, 1, 50_000, 1], &[(0, 1), (2, 3), (4, 5)]), 0);
    assert_eq!(copies_for("Link<true>", &[1, 1, 150_000], &[(0, 1)]), 0);
}

#[test]
fn an_edge_is_copied_if_its_variable_fits_no_region() {
    assert_eq!(copies_for("Link<true>", &[150_000, 1], &[(0, 1)]), 1);
    assert_eq!(copies_for("Link<true>", &[70_000, 70_000], &[(0, 1)]), 1);
}

#[test]
fn edges_that_fit_no_region_are_refused_without_their_copies() {
    let mut graph = Graph::default();
    let ([from, to], set) =
        (["from", "to"].map(|it| on_tile::<f32>(&mut graph, it, 54_000, 0)), graph.compute_set("s"));
    graph.add_vertex(set, 0, Link::<true>::binding().from(from).to(to));
    let problem = only_problem(graph, set);
    assert!(problem.kind == ProblemKind::Memory && problem.message.contains("needs 432016 bytes"), "{problem}");
}

#[vertex(constraints(region(a) != region(b), region(b) != region(c), region(c) != region(a)))]
struct Triangle {
    a: Input<[f32]>,
    b: Input<[f32]>,
    c: Input<[f32]>,
}

#[vertex]
impl Triangle {
    fn compute(&self) {}
}

#[test]
fn an_odd_cycle_within_one_vertex_is_refused_by_name() {
    let with_last_of = |len| {
        let mut graph = Graph::default();
        let ([a, b, c], set) = ([1, 1, len].map(|len| on_tile::<f32>(&mut graph, "x", len, 0)), graph.compute_set("s"));
        graph.add_vertex(set, 0, Triangle::binding().a(a).b(b).c(c));
        (graph, set)
    };
    let (graph, set) = with_last_of(1);
    let problem = only_problem(graph, set);
    assert!(problem.kind == ProblemKind::Binding && problem.message.contains("meets `region("), "{problem}");
    let (graph, set) = with_last_of(0);
    assert_eq!(copies(&graph.compile(set, Mode::Checked).unwrap()), []);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_links_among_variables_that_fit_compile(
        lens in prop::collection::vec(prop_oneof![1..4_usize, 1..17_000_usize], 8),
        links in prop::collection::vec((0..8_usize, 0..8_usize), 0..16),
    ) {
        prop_assert!(copies_for("Link<true>", &lens, &links) <= 2 * links.len());
    }
}
