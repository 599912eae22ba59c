//! The same bits and the same findings on any number of threads.

use rayon::ThreadPoolBuilder;
use vertex_runtime::{
    finding::Kind,
    graph::{Graph, Options, Program, RunError},
    numbers::Rounding,
    prelude::*,
};

use crate::fixtures::*;

/// The result of `work`, which must not depend on the number of threads.
fn on_any_pool<R: PartialEq + std::fmt::Debug + Send>(work: impl Fn() -> R + Sync) -> R {
    let [one, two, five] =
        [1, 2, 5].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&work));
    assert_eq!(one, two);
    assert_eq!(one, five);
    one
}

/// Multiplies by 1.01 in half, which rounds.
#[vertex]
struct Grow {
    from: Input<Half>,
    to: Output<Half>,
}

#[vertex]
impl Grow {
    fn compute(&self) {
        self.to.set(self.from.get() * Half::from_f32(1.01));
    }
}

/// The kind, the tile and the count of a finding.
type Warning = (Kind, Option<usize>, u64);

fn ring(options: Options) -> (Vec<Half>, Vec<Warning>) {
    let mut graph = Graph::default();
    let tiles = graph.target().tiles();
    let (ring, set) = (graph.variable::<Half>("ring", [tiles]), graph.compute_set("pass on"));
    for tile in 0..tiles {
        graph.map(&ring.index(tile), tile);
        graph.add_vertex(set, tile, Grow::binding().from(ring.index((tile + 1) % tiles)).to(ring.index(tile)));
    }
    let mut engine = graph.compile(Program::repeat(3, set), options).unwrap();
    engine.write(&ring, &halves((0..tiles).map(|tile| if tile % 500 == 499 { 65504.0 } else { 1.5 }))).unwrap();
    let warnings = engine.run().unwrap().warnings;
    (engine.read(&ring).unwrap(), warnings.iter().map(|warning| (warning.kind, warning.tile, warning.count)).collect())
}

#[test]
fn warnings_collapse_to_the_first_tile_and_both_modes_agree() {
    let (values, warnings) = on_any_pool(|| ring(Mode::Checked.into()));
    assert_eq!(warnings, [(Kind::Overflow, Some(498), 6)]);
    assert_eq!(on_any_pool(|| ring(Mode::Fast.into())), (values, vec![]));
}

#[test]
fn stochastic_rounding_repeats_for_a_seed_and_differs_between_tiles() {
    let mut options = Options::default();
    options.settings.environment.rounding = Rounding::Stochastic;
    let (values, _) = on_any_pool(|| ring(options));
    assert!(values[..400].iter().any(|&value| value != values[0]));
    assert_ne!(ring(Options { seed: 1, ..options }).0, values);
}

/// Waits for a flag that nothing sets.
#[vertex]
struct Spin {
    flag: Input<bool>,
}

#[vertex]
impl Spin {
    fn compute(&self) {
        while !self.flag.get() {}
    }
}

#[test]
fn a_chip_of_spinning_vertices_stops_at_the_first() {
    let ending = on_any_pool(|| {
        let mut graph = Graph::default();
        let set = graph.compute_set("spin");
        (0..1472).for_each(|tile| graph.add_vertex(set, tile, Spin::binding().flag(tile < 700)));
        graph.compile(set, Settings { access_budget: 10_000, ..Settings::default() }).unwrap().run()
    });
    let Err(RunError::Fault { set, fault }) = ending else { panic!("it ended with {ending:?}") };
    let finding = &fault.findings[0];
    assert_eq!((&*set, finding.kind, finding.tile, finding.count), ("spin", Kind::AccessBudget, Some(700), 1));
}

/// Gives some of its work to rayon, where it panics if `from` is negative.
#[vertex]
struct Parallel {
    from: Input<f32>,
    to: Output<f32>,
}

#[vertex]
impl Parallel {
    fn compute(&self) {
        let from = self.from.get();
        let slowly = || std::thread::sleep(std::time::Duration::from_micros(50));
        rayon::join(slowly, || rayon::join(slowly, || assert!(from >= 0.0, "it is negative")));
        self.to.set(from);
    }
}

#[test]
fn a_body_may_call_rayon_and_its_panic_has_a_message() {
    let run = |value: f32| {
        let mut graph = Graph::default();
        let ([from, to], set) =
            (["from", "to"].map(|name| graph.variable::<f32>(name, [64])), graph.compute_set("copy"));
        for tile in 0..64 {
            [&from, &to].into_iter().for_each(|tensor| graph.map(&tensor.index(tile), tile));
            graph.add_vertex(set, tile, Parallel::binding().from(from.index(tile)).to(to.index(tile)));
        }
        let mut engine = graph.compile(set, Mode::Checked).unwrap();
        engine.write(&from, &[value; 64]).unwrap();
        engine
            .run()
            .and_then(|_| engine.read(&to))
            .map_err(|error| error.to_string().contains("panicked: it is negative"))
    };
    assert_eq!(on_any_pool(|| run(1.0)), Ok(vec![1.0; 64]));
    assert_eq!(on_any_pool(|| run(-1.0)), Err(true));
}
