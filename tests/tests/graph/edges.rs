//! Which edges are used in place, which are copied, and what a vertex then sees.

use codelets::reduce_add::ReduceAddSingleInput;
use vertex_runtime::{
    finding::Kind,
    graph::{CopyReason, Engine, Graph, Program, RunError, Tensor},
    prelude::*,
};

use crate::fixtures::*;

#[test]
fn a_block_of_a_matrix_is_in_place_on_its_tile() {
    let mut graph = Graph::default();
    let (matrix, out) = (graph.variable::<f32>("matrix", [2, 4]), on_tile(&mut graph, "out", 4, 1));
    graph.map(&matrix, 0);
    graph.map(&matrix.slice_axis(1, 1..3), 1);
    assert_eq!(graph.mapping(&matrix.index(0)), [(0..1, Some(0)), (1..3, Some(1)), (3..4, Some(0))]);
    let program = add_one(&mut graph, 1, &matrix.slice_axis(1, 1..3), &out);
    let mut engine = graph.compile(program, Mode::Checked).unwrap();
    engine.write(&matrix, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&out).unwrap(), [2.0, 3.0, 6.0, 7.0]);
    assert_eq!(copies(&engine), []);
    assert_eq!(engine.record().steps[0].traffic, Default::default());
}

#[test]
fn remote_and_scattered_edges_are_copied_and_counted() {
    let mut graph = Graph::default();
    let (from, to) = (on_tile(&mut graph, "from", 4, 0), on_tile(&mut graph, "to", 4, 7));
    let program = add_one(&mut graph, 0, &from.reshape([2, 2]).transpose(), &to);
    let mut engine = graph.compile(program, Mode::Checked).unwrap();
    engine.write(&from, &[0.0, 1.0, 2.0, 3.0]).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&to).unwrap(), [1.0, 3.0, 2.0, 4.0]);
    assert_eq!(copies(&engine), [("from", CopyReason::Scattered), ("to", CopyReason::Remote)]);
    let traffic = engine.record().steps[0].traffic;
    assert_eq!((traffic.local_bytes, traffic.exchanged_bytes, traffic.exchange_cycles), (16, 16, 4));
}

#[test]
fn an_input_is_sent_once_and_kept_once_on_each_tile() {
    let mut graph = Graph::default();
    let (from, set) = (on_tile::<f32>(&mut graph, "from", 8, 0), graph.compute_set("readers"));
    for tile in [1, 1, 2, 2, 3] {
        let to = on_tile::<f32>(&mut graph, "to", 8, tile);
        graph.add_vertex(set, tile, AddOne::<f32>::binding().from(&from).to(to));
    }
    let engine = graph.compile(set, Mode::Fast).unwrap();
    let step = &engine.record().steps[0];
    assert_eq!((step.copies[0].edges, step.traffic.exchanged_bytes, step.traffic.exchange_cycles), (5, 3 * 32, 8));
}

#[test]
fn no_vertex_sees_a_write_of_its_own_compute_set() {
    for mode in [Mode::Checked, Mode::Fast] {
        let mut graph = Graph::default();
        let (chain, set) = (on_tile::<f32>(&mut graph, "chain", 4, 0), graph.compute_set("shift"));
        for at in 0..3 {
            graph.add_vertex(set, 0, AddOne::<f32>::binding().from(chain.index(at)).to(chain.index(at + 1)));
        }
        let mut engine = graph.compile(set, mode).unwrap();
        engine.write(&chain, &[10.0, 20.0, 30.0, 40.0]).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&chain).unwrap(), [10.0, 11.0, 21.0, 31.0]);
        assert_eq!(copies(&engine), [("from", CopyReason::Overwritten)]);
        assert_eq!(engine.record().steps[0].copies[0].edges, 2);
    }
}

#[test]
fn two_vertices_in_one_word_get_a_realigning_copy() {
    for (cut, expected) in [(3, vec![("to", CopyReason::SharedWord)]), (2, vec![])] {
        let mut graph = Graph::default();
        let [from, to] = ["from", "to"].map(|name| on_tile::<Half>(&mut graph, name, 6, 0));
        let set = graph.compute_set("halves");
        for part in [0..cut, cut..6] {
            graph.add_vertex(set, 0, AddOne::<Half>::binding().from(from.slice(part.clone())).to(to.slice(part)));
        }
        let mut engine = graph.compile(set, Mode::Checked).unwrap();
        engine.write(&from, &halves([0.0, 1.0, 2.0, 3.0, 4.0, 5.0])).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&to).unwrap(), halves([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
        assert_eq!(copies(&engine), expected);
    }
}

/// Swaps the first two halves, as one pair.
#[vertex(instances([2, 4]))]
struct SwapPair<const ALIGN: usize> {
    #[edge(align = ALIGN)]
    pair: InOut<[Half]>,
}

#[vertex]
impl<const ALIGN: usize> SwapPair<ALIGN> {
    fn compute(&self) {
        let _ = self.pair.cast::<Half2>()[0];
        let (first, second) = (self.pair[0], self.pair[1]);
        self.pair[0] = second;
        self.pair[1] = first;
    }
}

fn swap_from(vertex: &str, start: usize) -> (Engine, Tensor<Half>) {
    let mut graph = Graph::default();
    let (values, set) = (on_tile::<Half>(&mut graph, "values", 4, 0), graph.compute_set("swap"));
    graph.add_vertex(set, 0, Binding::named(vertex).unwrap().set("pair", values.slice(start..start + 2)));
    let mut engine = graph.compile(set, Mode::Checked).unwrap();
    engine.write(&values, &halves([0.0, 1.0, 2.0, 3.0])).unwrap();
    (engine, values)
}

#[test]
fn a_declared_alignment_gets_a_copy_and_an_undeclared_one_faults() {
    let (mut engine, values) = swap_from("SwapPair<4>", 1);
    run_clean(&mut engine);
    assert_eq!(engine.read(&values).unwrap(), halves([0.0, 2.0, 1.0, 3.0]));
    assert_eq!(copies(&engine), [("pair", CopyReason::Misaligned)]);
    assert_eq!(copies(&swap_from("SwapPair<4>", 2).0), []);
    assert_eq!(only_fault(&mut swap_from("SwapPair<2>", 1).0).kind, Kind::Misaligned);
}

/// Stores an infinity in each of two edges, so that the warnings give their addresses.
#[vertex(instances([false, true]), constraints(elem(a) != elem(b), region(a) != region(b) if REGIONS))]
struct Apart<const REGIONS: bool> {
    a: Output<[f32]>,
    b: Output<[f32]>,
}

#[vertex]
impl<const REGIONS: bool> Apart<REGIONS> {
    fn compute(&self) {
        self.a[0] = f32::INFINITY;
        self.b[0] = f32::INFINITY;
    }
}

#[test]
fn constrained_edges_are_placed_apart_and_copied_only_from_one_variable() {
    let target = Target::default();
    for (vertex, unit) in [("Apart<false>", Target::element_at as fn(_, _) -> _), ("Apart<true>", Target::region_at)] {
        for one_variable in [false, true] {
            let mut graph = Graph::new(target);
            let [first, second] = ["first", "second"].map(|name| on_tile::<f32>(&mut graph, name, 2, 3));
            let (set, other) = (graph.compute_set("apart"), if one_variable { &first } else { &second });
            graph.add_vertex(set, 3, Binding::named(vertex).unwrap().set("a", first.index(0)).set("b", other.index(1)));
            let mut engine = graph.compile(set, Mode::Checked).unwrap();
            let warnings = engine.run().unwrap().warnings;
            let [a, b] = [0, 1].map(|at| unit(target, warnings[at].address.unwrap()));
            assert_ne!(a, b);
            assert_eq!(copies(&engine), Vec::from_iter(one_variable.then_some(("a", CopyReason::Constraint))));
        }
    }
}

#[test]
fn interleaved_edges_host_values_and_empty_edges_work_on_every_target() {
    for target in Target::ALL {
        let mut graph = Graph::new(target);
        let (partials, out) = (on_tile::<f32>(&mut graph, "partials", 8, 2), on_tile::<f32>(&mut graph, "out", 8, 2));
        let set = graph.compute_set("reduce");
        for (rows, out) in [(2, out.slice(0..4)), (0, out.slice(4..8))] {
            let vertex =
                ReduceAddSingleInput::<f32, f32, true>::binding().partials(partials.slice(0..4 * rows)).out(out);
            graph.add_vertex(set, 2, vertex.initial_partial([0.5_f32; 4]).num_partials(rows).num_elems(4));
        }
        let mut engine = graph.compile(set, Mode::Checked).unwrap();
        engine.write(&partials, &[1.0, 2.0, 3.0, 4.0, 10.0, 20.0, 30.0, 40.0]).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&out).unwrap(), [11.5, 22.5, 33.5, 44.5, 0.5, 0.5, 0.5, 0.5]);
        assert_eq!(copies(&engine), []);
    }
}

#[test]
fn what_was_never_written_stays_so_across_a_copy_and_an_exchange() {
    let mut graph = Graph::default();
    let [first, second, out] = [0, 1, 2].map(|tile| on_tile::<f32>(&mut graph, &format!("on {tile}"), 4, tile));
    let program = Program::sequence([Program::copy(&first, &second), add_one(&mut graph, 2, &second, &out)]);
    let mut engine = graph.compile(program, Mode::Checked).unwrap();
    engine.write(&second, &[9.0; 4]).unwrap();
    engine.write(&first.slice(0..3), &[1.0; 3]).unwrap();
    let finding = only_fault(&mut engine);
    assert_eq!((finding.kind, finding.tile, finding.element), (Kind::UnwrittenRead, Some(2), Some(3)));
    assert_eq!(engine.read(&second), Err(RunError::Unwritten { element: "element 3 of `on 1`".into() }));

    engine.write(&first.index(3), &[2.0]).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&out).unwrap(), [2.0, 2.0, 2.0, 3.0]);
}

#[test]
fn a_transpose_moves_one_unwritten_element_and_no_more() {
    for tiles in [1, 3] {
        let mut graph = Graph::default();
        let [from, to] = ["from", "to"].map(|name| graph.variable::<u16>(name, [3, 3]));
        (0..3).for_each(|row| [&from, &to].into_iter().for_each(|matrix| graph.map(&matrix.index(row), row % tiles)));
        let mut engine = graph.compile(Program::copy(&from.transpose(), &to), Mode::Checked).unwrap();
        let (from, to) = (from.flatten(), to.flatten());
        engine.write(&to, &[9_u16; 9]).unwrap();
        engine
            .write(&Tensor::concat([&from.slice(0..1), &from.slice(2..9)], 0), &[0_u16, 2, 3, 4, 5, 6, 7, 8])
            .unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&to), Err(RunError::Unwritten { element: "element 3 of `to`".into() }));
        assert_eq!(engine.read(&to.slice(4..9)).unwrap(), [4, 7, 2, 5, 8]);

        engine.write(&from.index(1), &[1_u16]).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&to).unwrap(), [0, 3, 6, 1, 4, 7, 2, 5, 8]);
    }
}

#[test]
fn scratch_does_not_inherit_what_an_earlier_step_left_at_its_address() {
    let mut graph = Graph::default();
    let sets = [(0, 4), (0, 0)].map(|(start, end)| {
        let set = graph.compute_set("paint");
        graph.add_vertex(set, 0, Paint::binding().blob(Unwritten(4)).start(start).end(end).peek(0).colour(1));
        set
    });
    let mut engine = graph.compile(Program::sequence(sets), Mode::Checked).unwrap();
    assert_eq!(only_fault(&mut engine).kind, Kind::UnwrittenRead);
    assert_eq!(engine.record().steps.iter().map(|step| step.runs).collect::<Vec<_>>(), [1, 1]);
    assert_eq!(engine.record().tiles[0].temporaries, 4);
}

#[test]
fn temporaries_of_different_steps_share_memory() {
    const LEN: usize = 50_000;
    let mut graph = Graph::default();
    let tensors: Vec<Tensor<f32>> = (1..5).map(|tile| on_tile(&mut graph, "far", LEN, tile)).collect();
    let steps: Vec<_> = tensors.windows(2).map(|pair| add_one(&mut graph, 0, &pair[0], &pair[1])).collect();
    let mut engine = graph.compile(Program::sequence(steps), Mode::Fast).unwrap();
    assert_eq!(engine.record().tiles[0].temporaries, 2 * 4 * LEN);
    engine.write(&tensors[0], &vec![1.0; LEN]).unwrap();
    run_clean(&mut engine);
    assert_eq!(engine.read(&tensors[3]).unwrap(), vec![4.0; LEN]);
}

#[test]
fn an_input_in_pieces_reaches_many_tiles_with_its_unwritten_elements() {
    for is_written in [true, false] {
        let mut graph = Graph::default();
        let parts = [0, 1, 9].map(|tile| on_tile::<f32>(&mut graph, "part", 2, tile));
        let (from, set) = (Tensor::concat(&parts, 0), graph.compute_set("add"));
        let results = [0, 1, 2].map(|tile| {
            let to = on_tile::<f32>(&mut graph, "to", 6, tile);
            graph.add_vertex(set, tile, AddOne::<f32>::binding().from(&from).to(&to));
            to
        });
        let mut engine = graph.compile(set, Mode::Checked).unwrap();
        let traffic = engine.record().steps[0].traffic;
        assert_eq!((traffic.exchanged_bytes, traffic.local_bytes, traffic.exchange_cycles), (56, 16, 6));
        let len = if is_written { 6 } else { 5 };
        engine.write(&from.slice(0..len), &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0][..len]).unwrap();
        if is_written {
            run_clean(&mut engine);
            results.iter().for_each(|to| assert_eq!(engine.read(to).unwrap(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
        } else {
            let finding = only_fault(&mut engine);
            assert_eq!((finding.element, finding.count), (Some(5), 3));
        }
    }
}

#[test]
fn the_host_writes_float_literals_to_halves_as_a_binding_does() {
    let mut graph = Graph::default();
    let halves = graph.variable::<Half>("halves", [2]);
    graph.map(&halves, 0);
    let mut engine = graph.compile(Program::default(), Mode::Checked).unwrap();
    engine.write(&halves, &[0.5, 2049.0]).unwrap();
    let refusal = engine.write(&halves, &[1.0, 1e5]).unwrap_err();
    assert_eq!(refusal.to_string(), "value 1 is 100000.0, which half cannot hold");
    assert_eq!(engine.read(&halves).unwrap(), [0.5, 2048.0]);
}
