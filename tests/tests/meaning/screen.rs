//! A checked launch that is clean runs once. Any other is undone, and gives what the checker alone would.

use std::{
    cell::Cell,
    hint::black_box,
    sync::atomic::{AtomicU32, Ordering},
};

use vertex_runtime::{
    finding::Kind,
    lanes::InstructionSet,
    numbers::{HostElement, Packed, Values},
    prelude::*,
};

use crate::fixtures::{findings_with, kinds, only};

thread_local! {
    static RUNS: Cell<u32> = const { Cell::new(0) };
}

/// It is not marked, so the macro does not see that it has an effect.
fn count_run() {
    RUNS.set(RUNS.get() + 1);
}

/// The portable set has no screen.
fn unscreened() -> Settings {
    Settings { instruction_set: InstructionSet::PORTABLE, ..Settings::default() }
}

fn on_each_set() -> impl Iterator<Item = Settings> {
    InstructionSet::available().map(|instruction_set| Settings { instruction_set, ..Settings::default() })
}

const WIDTH: usize = 37;

bodies! {
    fn every_sixth(_this, x: f32, y: f32, team: Team) {
        count_run();
        team.each_worker(|worker| (worker..x.len()).step_by(WORKERS).for_each(|i| y[i] += x[i] * x[0]));
    }
    fn rows_in_turn(_this, x: f32, y: f32, team: Team) {
        count_run();
        team.each_worker(|worker| {
            for row in (worker..x.len() / WIDTH).step_by(WORKERS) {
                lanes(row * WIDTH..(row + 1) * WIDTH).each(|i| y[i] += x[i] / x[i]);
            }
        });
    }
    fn softmax(_this, x: f32, y: f32) {
        count_run();
        let greatest = lanes(x.len()).max(|i| x[i]);
        lanes(x.len()).each(|i| y[i] = (x[i] - greatest).exp());
        let total = lanes(x.len()).sum(|i| y[i]);
        lanes(x.len()).each(|i| y[i] = (y[i] / total + x[0]).rsqrt().ln().tanh().narrow::<Half>().widen());
    }
    fn counting_down(_this, x: f32, y: f32) {
        count_run();
        let last = x.len() as u32 - 1;
        lanes(x.len()).each(|i| y[i] = (Lanes::splat(last) - i.values()).cast());
    }
    fn in_phases(_this, x: f32, y: f32, supervisor: Supervisor) {
        count_run();
        for _ in 0..3 {
            supervisor.run_all(|team| team.sum(x.len(), |i| x[i]).store::<1>(y));
            supervisor.run_all(|team| team.split(x.len()).each(|i| x[i] /= y[0] + y[5]));
        }
    }
    fn many_loops(_this, x: f32, y: f32, team: Team) {
        count_run();
        let clashes = x[0] < 0.0;
        team.each_worker(|worker| {
            for turn in 0..400 {
                let own = if clashes && (worker, turn) == (5, 399) { 0 } else { worker };
                lanes(4 * own..4 * own + 4).each(|i| y[i] += x[i]);
            }
        });
    }
    fn many_loops_alone(_this, x: f32, y: f32) {
        for turn in 0..1200 {
            let shift = usize::from(turn == x[0] as usize);
            lanes(4).each(|i| y[i + shift] = y[i] + 1.0);
        }
    }
    fn doubling(_this, x: f32, y: f32, team: Team) {
        team.leader(|| {
            y[0] += 1.0;
            y[1] = _this.random(0).uniform();
            x[0] *= 2.0;
        });
    }
    fn with_an_atomic(_this, x: f32, y: f32) {
        CALLS.fetch_add(1, Ordering::Relaxed);
        y[0] = x[0] * 2.0;
    }
    fn with_a_print(_this, x: f32, y: f32) {
        eprint!("{}", Counted);
        y[0] = x[0] * 2.0;
    }
}

static CALLS: AtomicU32 = AtomicU32::new(0);

struct Counted;

impl std::fmt::Display for Counted {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        count_run();
        Ok(())
    }
}

#[test]
fn ordinary_bodies_run_once() {
    let x: Vec<f32> = (1..=8 * WIDTH).map(|at| at as f32 / 16.0).collect();
    for (at, body) in [every_sixth, rows_in_turn, softmax, counting_down, in_phases, many_loops].into_iter().enumerate()
    {
        for settings in on_each_set() {
            RUNS.set(0);
            assert_eq!(findings_with(settings, body(&x, &x)), []);
            assert_eq!(RUNS.get(), 1, "body {at} on {}", settings.instruction_set);
        }
    }
}

#[test]
fn a_fault_is_found_however_many_loops_come_before_or_after_it() {
    let mut x = [1.0; 24];
    x[0] = -1.0;
    assert!(kinds(many_loops(&x, &x)).contains(&Kind::ReadRace));
    for turn in [0.0, 511.0, 512.0, 1199.0] {
        only(Kind::LaneDependence, many_loops_alone(&[turn], &[0.0; 5]));
    }
    assert_eq!(kinds(many_loops_alone(&[1200.0], &[0.0; 5])), []);
}

#[test]
fn a_launch_that_starts_again_has_its_memory_and_generators_as_they_were() {
    let results = |settings, x: f32| {
        let mut tile = Tile::default().with(settings);
        let launch = tile.bind(doubling(&[x], &[0.0; 2])).unwrap();
        let warnings: usize = (0..5).map(|_| tile.run(&launch).unwrap().warnings.len()).sum();
        (warnings > 0, tile.read(launch.buffer::<f32>("y").unwrap()))
    };
    let (_, expected) = results(unscreened(), 1.0);
    assert_eq!(expected[0], 5.0);
    for x in [1.0, f32::MAX / 3.0] {
        assert_eq!(results(Settings::default(), x), (x > 1.0, expected.clone()));
    }
}

#[test]
fn a_print_or_an_atomic_happens_once() {
    for x in [1.0, f32::MAX] {
        let before = (RUNS.get(), CALLS.load(Ordering::Relaxed));
        assert_eq!(kinds(with_an_atomic(&[x], &[0.0])), kinds(with_a_print(&[x], &[0.0])));
        assert_eq!((RUNS.get(), CALLS.load(Ordering::Relaxed)), (before.0 + 1, before.1 + 1));
    }
}

#[test]
fn the_hosts_own_arithmetic_makes_no_finding() {
    black_box(black_box(f32::MAX) * 2.0 - f32::INFINITY);
    assert_eq!(kinds(doubling(&[1.0], &[0.0; 2])), []);
}

#[vertex]
struct MarkOverflow {
    x: Half,
    #[edge(len = 2, allow(unwritten_output))]
    marks: Output<[u8]>,
}

#[vertex]
impl MarkOverflow {
    fn compute(&self) {
        self.marks[usize::from((self.x * self.x).widen().is_infinite())] = 1;
    }
}

/// A screening copy goes on with infinity where a tile saturates.
#[test]
fn a_store_that_only_the_first_try_makes_is_undone() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(MarkOverflow::binding().x(300.0).marks([0_u8, 0]))?;
    assert_eq!(tile.run(&launch)?.warnings[0].kind, Kind::Overflow);
    assert_eq!(tile.read(launch.marks), [1, 0]);
    Ok(())
}

const OPERATIONS: u8 = 12;
const FORMS: u8 = 6;

macro_rules! operate {
    ($operation:expr, $a:expr, $b:expr, $less:expr) => {
        match $operation {
            0 => $a + $b,
            1 => $a - $b,
            2 => $a * $b,
            3 => $a / $b,
            4 => $less,
            5 => $a.max($b),
            6 => $a.sqrt(),
            7 => $a.exp(),
            8 => $a.ln(),
            9 => $a.floor(),
            10 => $a.rsqrt(),
            _ => $a,
        }
    };
}

/// One operation in one form. Unless it `keeps` the result, nothing uses that.
#[vertex(instances([f32, Half]))]
struct Operate<T: Float> {
    #[edge(align = 8)]
    a: Input<[T]>,
    #[edge(align = 8)]
    b: Input<[T]>,
    #[edge(align = 8)]
    out: InOut<[T]>,
    operation: u8,
    form: u8,
}

#[vertex]
impl<T: Float> Operate<T> {
    fn compute(&self) {
        let (a, b, out, operation, keeps) = (self.a, self.b, self.out, self.operation, self.form % 2 == 0);
        match self.form / 2 {
            0 => {
                let (a, b) = (a[3], b[3]);
                let result: T = operate!(operation, a, b, if a < b { a } else { b });
                if keeps {
                    out[3] = result;
                }
            }
            1 => lanes(4).each(|i| {
                let (a, b) = (a[i], b[i]);
                let result = operate!(operation, a, b, a.lt(b).select(a, b));
                if keeps {
                    out[i] = result;
                }
            }),
            _ => {
                let (a, b) = (a.cast::<Packed<T, 4>>()[0], b.cast::<Packed<T, 4>>()[0]);
                let result = match operation {
                    0 => a + b,
                    1 => a - b,
                    2 => a * b,
                    3 => a / b,
                    _ => a.narrow::<Half>().narrow(),
                };
                if keeps {
                    out.cast::<Packed<T, 4>>()[0] = result;
                }
            }
        }
    }
}

fn special_values_agree<T: Float + HostElement>(name: &str, values: &[T]) {
    let mut tiles: Vec<Tile> = on_each_set().map(|settings| Tile::default().with(settings)).collect();
    let pairs = || values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
    for (operation, form) in (0..OPERATIONS).flat_map(|operation| (0..FORMS).map(move |form| (operation, form))) {
        for (a, b) in pairs().step_by(if operation > 5 { values.len() } else { 1 }) {
            let edge = |last| Values::new(&[T::ONE, T::ONE, T::ONE, last]);
            let binding = Binding::named(name).unwrap().set("a", edge(a)).set("b", edge(b)).set("out", edge(T::ONE));
            let binding = binding.set("operation", operation).set("form", form);
            let mut outcomes = tiles.iter_mut().map(|tile| {
                let launch = tile.bind(binding.clone()).unwrap();
                let warnings = tile.run(&launch).unwrap().warnings;
                let out = format!("{:?}", tile.read(launch.buffer::<T>("out").unwrap()));
                tile.unbind(launch);
                (warnings, out)
            });
            let expected = outcomes.next().unwrap();
            outcomes.for_each(|outcome| assert_eq!(outcome, expected, "{operation} in form {form} of {a:?}, {b:?}"));
        }
    }
}

#[test]
fn special_floats_have_the_checkers_findings_and_results() {
    let least = f32::MIN_POSITIVE;
    let floats = [0.0, -1.0, 3.0, 1e-20, 1e30, least, 1.5 * least, least / 4.0, f32::NEG_INFINITY, f32::NAN, -100.0];
    special_values_agree("Operate<float>", &floats);
    let halves = [0, 0xBC00, 0x4200, 0x0001, 0x7BFF, 0x4C00, 0x4B80, 0x7C00, 0xFC00, 0x7E00].map(Half::from_bits);
    special_values_agree("Operate<half>", &halves);
}
