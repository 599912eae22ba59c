//! Variables that share memory, and the reserve for code and stacks.

use std::sync::mpsc::{self, Sender};

use proptest::prelude::*;
use vertex_runtime::{
    finding::Kind,
    graph::{CompileError, DEFAULT_RESERVE, Engine, Graph, MemoryUse, Program, RunError, Tensor},
    prelude::*,
    profile::Profile,
};

use crate::fixtures::*;

/// Sixteen layers on one tile, in a loop, each of which gives 100 KB. It has the graph's input and its output.
fn deep_chain(mark: impl Fn(&mut Graph, &[Tensor<f32>])) -> (Result<Engine, CompileError>, Vec<Tensor<f32>>) {
    let mut graph = Graph::default();
    let layer = |graph: &mut Graph| on_tile::<f32>(graph, "activation", 25_000, 0);
    let chain = Vec::from_iter((0..=16).map(|at| graph.scope(format!("layer {at}"), layer)));
    let copies = chain.windows(2).map(|pair| Program::copy(&pair[0], &pair[1]));
    let program = Program::repeat(2, Program::sequence(copies));
    mark(&mut graph, &chain);
    (graph.compile(program, Mode::Checked), chain)
}

#[test]
fn a_deep_chain_fits_once_its_links_are_transient() {
    let refusal = deep_chain(|_, _| {}).0.unwrap_err().to_string();
    let remedy = "`layer */activation` 1700000 (17 of that name); it would need 300000 if the variables";
    assert!(refusal.contains(remedy), "{refusal}");

    let one_by_one: fn(&mut Graph, &[Tensor<f32>]) =
        |graph, chain| chain[..16].iter().for_each(|link| graph.mark_transient(link));
    let all_but_the_last: fn(&mut Graph, &[Tensor<f32>]) = |graph, chain| {
        graph.keep(&chain[16]);
        graph.mark_all_transient();
    };
    for mark in [one_by_one, all_but_the_last] {
        let (engine, chain) = deep_chain(mark);
        let mut engine = engine.unwrap();
        engine.write(&chain[0], &[3.0; 25_000]).unwrap();
        run_clean(&mut engine);
        assert_eq!(engine.read(&chain[16]).unwrap(), [3.0; 25_000]);
        let refusal = RunError::Transient { variable: "layer 15/activation".to_owned() };
        assert_eq!(engine.read(&chain[15]), Err(refusal.clone()));
        assert_eq!(engine.write(&chain[15].index(0), &[0.0]), Err(refusal));

        let record = engine.record();
        let live = Vec::from_iter(record.steps.iter().map(|step| step.most_live_on_a_tile / 100_000));
        assert_eq!(live, [&[3][..], &[4; 14], &[3]].concat());
        let items = Vec::from_iter(record.peak.items.iter().map(|item| (item.usage, item.bytes)));
        assert_eq!(items, [(MemoryUse::Variables, 200_000), (MemoryUse::TransientVariables, 200_000)]);
        assert_eq!(record.peak.step.as_deref(), Some("layer 1/activation to layer 2/activation"));
        assert_eq!(record.variables[1].live, Some(0..=1));
        assert!(Profile::new(record).to_html().contains("in layer 1/activation to layer 2/activation"));
    }
}

#[test]
fn a_variable_that_is_filled_in_parts_is_transient_only_if_all_that_is_read_is_filled() {
    for (filled, is_transient) in [(4, true), (3, false)] {
        let mut graph = Graph::default();
        let [from, middle, to] = ["from", "middle", "to"].map(|name| on_tile::<f32>(&mut graph, name, 5, 0));
        let parts = [0..2, 2..filled].map(|part| Program::copy(&from.slice(part.clone()), &middle.slice(part)));
        let program = Program::sequence(parts.into_iter().chain([Program::copy(&middle.slice(0..4), &to.slice(0..4))]));
        graph.mark_transient(&middle);
        let engine = graph.compile(program, Mode::Checked).unwrap();
        assert_eq!(engine.inspect(&middle).is_err(), is_transient);
    }
}

/// Leaves its last element unwritten.
#[vertex(warn(unwritten_output))]
struct DropsTail {
    to: Output<[f32]>,
}

#[vertex]
impl DropsTail {
    fn compute(&self) {
        self.to.slice(0..self.to.len() - 1).fill(1.0);
    }
}

#[test]
fn what_an_earlier_owner_wrote_does_not_hide_an_unwritten_read() {
    let mut graph = Graph::default();
    let [from, first, second, to] =
        ["from", "first", "second", "to"].map(|name| on_tile::<f32>(&mut graph, name, 4, 0));
    let set = graph.compute_set("drop the tail");
    graph.add_vertex(set, 0, DropsTail::binding().to(&second));
    let steps = [Program::copy(&from, &first), set.into(), add_one(&mut graph, 0, &second, &to)];
    graph.mark_all_transient();
    let mut engine = graph.compile(Program::sequence(steps), Mode::Checked).unwrap();
    engine.write(&from, &[0.0; 4]).unwrap();
    let Err(RunError::Fault { fault, .. }) = engine.run() else { panic!("the read is not reported") };
    assert_eq!(fault.findings[0].kind, Kind::UnwrittenRead);
}

#[test]
fn the_reserve_is_kept_from_data_and_can_be_set() {
    let compile = |reserve: Option<usize>, bytes: usize| {
        let mut graph = Graph::default();
        reserve.into_iter().for_each(|reserve| graph.set_reserve(reserve));
        let _ = on_tile::<u8>(&mut graph, "data", bytes, 0);
        graph
            .compile(Program::default(), Mode::Fast)
            .map(|engine| engine.record().reserve)
            .map_err(|why| why.to_string())
    };
    let tile = Target::Ipu2.tile_bytes();
    for reserve in [None, Some(0), Some(100_000), Some(tile)] {
        let kept = reserve.unwrap_or(DEFAULT_RESERVE);
        assert_eq!(compile(reserve, tile - kept), Ok(kept));
        assert!(compile(reserve, tile - kept + 1).unwrap_err().contains("4 more than"));
    }
    assert!(compile(Some(tile + 1), 0).unwrap_err().contains("a reserve of 638977 bytes is more than"));
}

/// Has 4,000 bytes of local variables.
#[vertex]
struct UsesStack {}

#[vertex]
impl UsesStack {
    fn compute(&self) {
        let local = [0_u32; 1000];
        assert_eq!(local[999], 0);
    }
}

#[test]
fn the_stacks_of_a_full_tile_have_the_reserve() {
    for (reserve, fits) in [(4096, true), (3900, false)] {
        let mut graph = Graph::default();
        graph.set_reserve(reserve);
        let (room, set) = (graph.room(), graph.compute_set("stack"));
        let _ = on_tile::<u8>(&mut graph, "data", room - 64, 0);
        graph.add_vertex(set, 0, UsesStack::binding());
        let mut engine = graph.compile(set, Mode::Checked).unwrap();
        if fits { run_clean(&mut engine) } else { assert_eq!(only_fault(&mut engine).kind, Kind::StackOverflow) }
    }
}

/// Counts down, and says whether there was anything left to count.
#[vertex]
struct Tick {
    left: InOut<u32>,
    more: Output<bool>,
}

#[vertex]
impl Tick {
    fn compute(&self) {
        self.more.set(self.left.get() > 0);
        self.left.set(self.left.get().saturating_sub(1));
    }
}

/// Adds one from an edge that must be in another region, which confines the placement of both.
#[vertex(constraints(region(from) != region(to)))]
struct AddApart {
    from: Input<[f32]>,
    to: InOut<[f32]>,
}

#[vertex]
impl AddApart {
    fn compute(&self) {
        lanes(self.to.len()).each(|i| self.to[i] += self.from[i]);
    }
}

const LEN: usize = 4;

/// Makes random programs on a few variables, most of which are written before they are read.
struct Maker {
    graph: Graph,
    dice: Dice,
    variables: Vec<Tensor<f32>>,
    counter: Tensor<u32>,
    made: Vec<Program>,
    /// Takes the result of every step, so that a wrong one shows even if nothing later depends on it.
    trace: Sender<Vec<f32>>,
}

impl Maker {
    /// Mostly a variable that was made lately, and sometimes a new one.
    fn variable(&mut self, is_written: bool) -> Tensor<f32> {
        if self.variables.is_empty() || is_written && self.dice.below(3) > 0 {
            let tile = self.dice.below(2);
            self.variables.push(on_tile(&mut self.graph, "value", LEN, tile));
            return self.variables[self.variables.len() - 1].clone();
        }
        let back = self.dice.below(self.variables.len().min(4));
        self.variables[self.variables.len() - 1 - back].clone()
    }

    fn tick(&mut self) -> (Program, Tensor<bool>) {
        let (more, set) = (on_tile::<bool>(&mut self.graph, "more", 1, 0), self.graph.compute_set("tick"));
        self.graph.add_vertex(set, 0, Tick::binding().left(&self.counter).more(&more));
        (set.into(), more)
    }

    fn step(&mut self) -> Program {
        let part = if self.dice.below(6) == 0 { 1..LEN } else { 0..LEN };
        let [from, to] = [false, true].map(|is_written| self.variable(is_written).slice(part.clone()));
        let tile = self.dice.below(2);
        let step = match self.dice.below(6) {
            0 => Program::copy(&from, &to),
            1 => {
                let set = self.graph.compute_set("add apart");
                self.graph.add_vertex(set, tile, AddApart::binding().from(&from).to(&to));
                Program::sequence([Program::copy(&from, &to), set.into()])
            }
            _ => add_one(&mut self.graph, tile, &from, &to),
        };
        let trace = self.trace.clone();
        Program::sequence([step, Program::host_read(&to, move |values| trace.send(values.to_vec()).unwrap())])
    }

    fn program(&mut self, depth: usize) -> Program {
        let program = match if depth == 0 { 0 } else { self.dice.below(8) } {
            0 => self.step(),
            1 => Program::repeat(self.dice.below(4) as u64, self.program(depth - 1)),
            2 => {
                let (tick, more) = self.tick();
                let condition = Program::sequence([tick, self.program(depth - 1)]);
                Program::repeat_while_true(condition, &more, self.program(depth - 1))
            }
            3 => {
                let (tick, more) = self.tick();
                let between = self.step();
                Program::sequence([
                    tick,
                    between,
                    Program::if_else(&more, self.program(depth - 1), self.program(depth - 1)),
                ])
            }
            4 if !self.made.is_empty() => self.made[self.dice.below(self.made.len())].clone(),
            _ => Program::sequence(Vec::from_iter((0..3).map(|_| self.program(depth - 1)))),
        };
        self.made.push(program.clone());
        program
    }
}

/// Runs two random programs in turn. It gives the result of each step, and what the host can then read of each
/// variable.
fn results(seed: u64, mode: Mode, shares: bool) -> (Vec<Vec<f32>>, Vec<Option<Vec<f32>>>) {
    let (mut graph, (trace, traced)) = (Graph::new(Target::Ipu1), mpsc::channel());
    let counter = on_tile(&mut graph, "counter", 1, 0);
    let mut maker = Maker { graph, dice: Dice::new(seed), variables: Vec::new(), counter, made: Vec::new(), trace };
    let programs = [3, 2].map(|depth| Program::sequence([0, depth, 1].map(|depth| maker.program(depth))));
    let Maker { mut graph, mut dice, variables, counter, .. } = maker;
    if shares {
        graph.mark_all_transient();
    }
    let mut engine = graph.compile_all(programs, mode).unwrap();
    for (at, variable) in variables.iter().enumerate() {
        let written = engine.write(variable, &[100.0 * at as f32; LEN]);
        assert!(written.is_ok() || shares);
    }
    for _ in 0..4 {
        engine.write(&counter, &[dice.below(5) as u32]).unwrap();
        assert_eq!(engine.run_program(dice.below(2)).unwrap().warnings, []);
    }
    (traced.try_iter().collect(), variables.iter().map(|variable| engine.read(variable).ok()).collect())
}

#[test]
fn the_random_programs_do_share_memory() {
    let transient = (0..10).flat_map(|seed| results(seed, Mode::Fast, true).1).filter(Option::is_none);
    assert!(transient.count() > 20);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn sharing_memory_never_changes_a_result(seed: u64, checked: bool) {
        let mode = if checked { Mode::Checked } else { Mode::Fast };
        let [shared, lasting] = [true, false].map(|shares| results(seed, mode, shares));
        assert_eq!(shared.0, lasting.0);
        for (shared, lasting) in shared.1.into_iter().zip(lasting.1) {
            assert!(shared.is_none() || shared == lasting, "{shared:?} is not {lasting:?}");
        }
    }
}
