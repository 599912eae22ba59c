//! Holds the checker against a naive [`Model`], on vertices that interpret random programs of accesses.

use std::ops::Range;

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use vertex_runtime::{finding::Kind, lanes::InstructionSet, prelude::*, tile::WorkerOrder};

use crate::{
    interpreters::{DOWNWARDS, EVERYONE, INTERLEAVED, OUTPUT, PHASES, SPLIT, Step},
    model::{Model, Touch},
    outcome::findings_on,
};

#[derive(Clone, Debug)]
struct Scene {
    vertex: &'static str,
    order: [u8; WORKERS],
    set: InstructionSet,
    bytes: usize,
    /// Where in those bytes `a`, `b` and `out` are.
    edges: [Range<usize>; 3],
    unwritten: Range<usize>,
    program: Vec<Step>,
}

impl Scene {
    /// `step`, made to suit the vertex and to lie aligned within its edge.
    fn fitted(&self, mut step: Step) -> Step {
        let edge = &self.edges[step.edge as usize];
        let (first, end) = (edge.start as u32, edge.end as u32);
        let start = (first + step.start % (end - first).max(1)).next_multiple_of(step.width);
        let room = end.saturating_sub(start) / step.width;
        step.count = if room == 0 { 0 } else { step.count.min((room - 1).checked_div(step.step).map_or(9, |n| n + 1)) };
        step.start = start - first;
        step.how %= if matches!(self.vertex, "Alone" | "ByWorker") { SPLIT } else { INTERLEAVED + 1 };
        step.workers = if self.vertex == "Alone" { 1 } else { step.workers };
        step.phase = if self.vertex == "InPhases" { step.phase } else { 0 };
        step
    }

    /// Tells `model` of the accesses of `step` that `worker` makes.
    fn trace(&self, step: &Step, worker: u8, model: &mut Model) {
        let count = step.count as usize;
        let is_mine = |&i: &usize| match step.how {
            SPLIT => share(count, worker.into()).contains(&i),
            INTERLEAVED => i / step.grain as usize % WORKERS == usize::from(worker),
            _ => step.workers >> worker & 1 == 1,
        };
        for i in (0..count).filter(is_mine) {
            let first =
                self.edges[step.edge as usize].start + (step.start + i as u32 * step.step * step.width) as usize;
            for byte in first..first + step.width as usize {
                let stored = (step.value != 0).then_some(step.value as u8);
                model.touch(Touch {
                    worker,
                    byte,
                    stored,
                    through_output: step.edge == OUTPUT,
                    shared: step.how >= SPLIT,
                });
            }
        }
    }

    fn model(&self) -> Model {
        let mut model = Model::default();
        model.initial.extend((0..self.bytes).filter(|byte| !self.unwritten.contains(byte)));
        for phase in 0..PHASES {
            let steps = || self.program.iter().filter(|step| step.phase == phase);
            if self.vertex == "ByWorker" {
                self.order.iter().for_each(|&worker| steps().for_each(|step| self.trace(step, worker, &mut model)));
            } else {
                steps().for_each(|step| self.order.iter().for_each(|&worker| self.trace(step, worker, &mut model)));
            }
            model.end_phase();
        }
        model
    }

    /// Adds `steps`, but only `most` of those that add a mistake, so that one finding does not hide a missed one.
    fn with_steps(mut self, steps: impl IntoIterator<Item = Step>, mut most: usize) -> Self {
        let mut mistakes = self.model().required;
        for step in steps {
            self.program.push(self.fitted(step));
            let now = self.model().required;
            match most.checked_sub(usize::from(now != mistakes)) {
                Some(left) => (most, mistakes) = (left, now),
                None => _ = self.program.pop(),
            }
        }
        self
    }

    /// Moves `b` to new memory, and has one worker fill it in the middle of the program, with scalar stores
    /// that open many pages of the shadow memory.
    fn with_long_loop(mut self) -> Self {
        const LONG: usize = 4200;
        (self.edges[1], self.bytes) = (self.bytes..self.bytes + LONG, self.bytes + LONG);
        let middle = self.program.len() / 2;
        let next = self.program[middle];
        let (workers, count) = (1 << next.workers.trailing_zeros(), LONG as u32);
        let long = Step { how: DOWNWARDS, workers, edge: 1, start: 0, width: 1, step: 1, count, value: 1, ..next };
        self.program.insert(middle, long);
        self
    }

    fn check(&self) {
        let worker_order = WorkerOrder::new(self.order).unwrap();
        let mut tile =
            Tile::default().with(Settings { worker_order, instruction_set: self.set, ..Settings::default() });
        let memory = tile.reserve::<u8>(self.bytes).unwrap();
        for written in [0..self.unwritten.start, self.unwritten.end..self.bytes] {
            tile.write(memory.slice(written.clone()), &vec![0xFF_u8; written.len()]).unwrap();
        }
        let mut program = vec![0; self.program.len() * size_of::<Step>()];
        self.program.iter().zip(program.chunks_mut(size_of::<Step>())).for_each(|(step, bytes)| step.write(bytes));
        let program: Vec<u32> = program.chunks(4).map(u32::read).collect();
        let [a, b, out] = self.edges.clone().map(|edge| memory.slice(edge));
        let binding = Binding::named(self.vertex).unwrap().set("program", program);
        let found = findings_on(&mut tile, binding.set("a", a).set("b", b).set("out", out));

        let model = self.model();
        let (gaps, others): (Vec<_>, Vec<_>) = found.iter().partition(|it| it.kind == Kind::UnwrittenOutput);
        let gap = self.edges[OUTPUT as usize].clone().position(|byte| !model.fresh.contains(&byte));
        assert_eq!(gaps.first().map(|gap| gap.element.unwrap() as usize), gap);
        for finding in &others {
            assert!(model.permits(finding, memory.address()), "a false alarm:\n{finding}");
        }
        for kinds in &model.required {
            assert!(others.iter().any(|finding| kinds.contains(&finding.kind)), "a miss of {kinds:?}: {others:#?}");
        }
        for byte in 0..self.bytes {
            let is_written = model.initial.contains(&byte) || model.fresh.contains(&byte);
            assert_eq!(tile.is_written(memory.slice(byte..byte + 1)), is_written, "byte {byte}");
        }
    }
}

fn steps(most: u32) -> impl Strategy<Value = Step> {
    let workers = prop_oneof![6 => (0..WORKERS).prop_map(|worker| 1 << worker), 1 => Just(EVERYONE), 1 => 1..EVERYONE];
    let start = prop_oneof![Just(0), 0..1000_u32];
    let count = prop_oneof![1..4_u32, 1..most];
    let (width, step) = (select(&[1, 2, 4][..]), select(&[1, 1, 1, 1, 2, 3, 6, 0][..]));
    (0..15_u32, workers, 1..9_u32, 0..3_u32, start, width, step, count, 0..3_u32, 0..PHASES).prop_map(
        |(how, workers, grain, edge, start, width, step, count, value, phase)| Step {
            how,
            workers,
            grain,
            edge,
            start,
            width,
            step,
            count,
            value,
            phase,
        },
    )
}

/// Scenes with no program yet, whose edges are apart, adjacent, the same or overlapping.
fn scenes(bytes: usize) -> impl Strategy<Value = Scene> {
    let range = move || (0..=bytes, 0..=bytes).prop_map(|(a, b)| a.min(b)..a.max(b));
    let edges = prop_oneof![
        range().prop_map(move |middle| [0..middle.start, middle.end..bytes, middle]),
        range().prop_map(move |middle| [0..middle.start / 4 * 4, middle.end.next_multiple_of(4)..bytes, middle]),
        Just([0..bytes / 2, bytes / 2..bytes, 0..0]),
        range().prop_map(move |all| [all.clone(), all.clone(), all]),
        Just([0..bytes, 0..0, 0..0]),
        [range(), range(), range()],
    ];
    let vertex = select(&["Alone", "ByWorker", "ByWorker", "ByTeam", "ByTeam", "InPhases"][..]);
    let (order, set) =
        (Just([0, 1, 2, 3, 4, 5]).prop_shuffle(), select(InstructionSet::available().collect::<Vec<_>>()));
    (vertex, order, set, edges, prop_oneof![Just(0..0), range()]).prop_map(
        move |(vertex, order, set, edges, unwritten)| Scene {
            vertex,
            order,
            set,
            bytes,
            edges,
            unwritten,
            program: Vec::new(),
        },
    )
}

fn seeded(cases: u32) -> ProptestConfig {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { ProptestConfig { cases, ..config } }
}

fn short_scenes() -> impl Strategy<Value = Scene> {
    let program = prop_oneof![vec(steps(80), 1..3), vec(steps(80), 3..9)];
    (prop_oneof![scenes(24), scenes(160)], program, select(&[0, 1, 1, 2][..]))
        .prop_map(|(scene, steps, most)| scene.with_steps(steps, most))
}

/// Scenes with a step that fills the Output, or nearly, so that many are clean or have just one mistake for the screen to see.
fn filled_scenes() -> impl Strategy<Value = Scene> {
    (scenes(96), steps(9), vec(steps(60), 1..7), 0..2_usize).prop_map(|(scene, like, steps, most)| {
        let count = scene.edges[OUTPUT as usize].len().saturating_sub(usize::from(like.grain == 1)) as u32;
        let fill = Step { edge: OUTPUT, start: 0, width: 1, step: 1, count, value: 1, phase: 0, ..like };
        let at = steps.len() * (like.start as usize % 2) / 2;
        scene.with_steps([&steps[..at], &[fill], &steps[at..]].concat(), most)
    })
}

fn long_scenes() -> impl Strategy<Value = Scene> {
    (scenes(24), vec(steps(40), 2..6), 1..3_usize).prop_map(|(scene, steps, most)| {
        let away_from_b = steps.into_iter().map(|step| Step { edge: step.edge / OUTPUT * OUTPUT, ..step });
        scene.with_steps(away_from_b, most).with_long_loop()
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_miss_and_no_false_alarm(scene in short_scenes()) {
        scene.check();
    }

    #[test]
    fn the_screen_clears_no_mistake(scene in filled_scenes()) {
        scene.check();
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn nothing_is_lost_when_pages_open(scene in long_scenes()) {
        scene.check();
    }
}
