//! Small vertices, and short ways to make graphs of them.

use proptest::test_runner::{Config, RngSeed};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use vertex_runtime::{
    finding::Finding,
    graph::{CopyReason, Engine, Graph, Problem, Program, RunError, Tensor},
    prelude::*,
};

/// Adds one to each element.
#[vertex(instances([f32, Half]), cycles = 10 * from.len())]
pub struct AddOne<T: Float> {
    from: Input<[T]>,
    #[edge(len = from.len())]
    to: Output<[T]>,
}

#[vertex]
impl<T: Float> AddOne<T> {
    fn compute(&self) {
        for at in 0..self.from.len() {
            self.to[at] = self.from[at] + T::ONE;
        }
    }
}

/// Writes a value to some elements of an edge, and then reads one. It declares no cycle estimate.
#[vertex]
pub struct Paint {
    blob: InOut<[u8]>,
    start: usize,
    end: usize,
    peek: usize,
    colour: u8,
}

#[vertex]
impl Paint {
    fn compute(&self) -> bool {
        for at in self.start..self.end {
            self.blob[at] = self.colour;
        }
        self.blob[self.peek] != u8::MAX
    }
}

/// A variable that is all on one tile.
pub fn on_tile<T: Element>(graph: &mut Graph, name: &str, len: usize, tile: usize) -> Tensor<T> {
    let tensor = graph.variable(name, [len]);
    graph.map(&tensor, tile);
    tensor
}

/// A compute set of one `AddOne`.
pub fn add_one(graph: &mut Graph, tile: usize, from: &Tensor<f32>, to: &Tensor<f32>) -> Program {
    let set = graph.compute_set("add one");
    graph.add_vertex(set, tile, AddOne::<f32>::binding().from(from).to(to));
    set.into()
}

pub fn halves(values: impl IntoIterator<Item = f32>) -> Vec<Half> {
    values.into_iter().map(Half::from_f32).collect()
}

/// Runs the program, which must find nothing.
#[track_caller]
pub fn run_clean(engine: &mut Engine) {
    assert_eq!(engine.run().unwrap().warnings, []);
}

/// The only finding of a run that fails.
#[track_caller]
pub fn only_fault(engine: &mut Engine) -> Finding {
    match engine.run() {
        Err(RunError::Fault { mut fault, .. }) if fault.findings.len() == 1 => fault.findings.remove(0),
        other => panic!("expected one fault, got {other:?}"),
    }
}

/// The only problem of a graph that is refused.
#[track_caller]
pub fn only_problem(graph: Graph, program: impl Into<Program>) -> Problem {
    let error = graph.compile(program, Mode::Checked).unwrap_err();
    assert_eq!(error.problems().len(), 1, "{error}");
    error.problems()[0].clone()
}

/// The field and the reason of every copied edge.
pub fn copies(engine: &Engine) -> Vec<(&'static str, CopyReason)> {
    engine.record().steps.iter().flat_map(|step| &step.copies).map(|copies| (copies.field, copies.reason)).collect()
}

/// The source of every choice in one case of a property test.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// So many cases, which are the same each time. A seed cannot be shrunk.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}
