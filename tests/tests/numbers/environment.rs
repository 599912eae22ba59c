//! Overflow, traps, stochastic rounding and the generators.

use vertex_runtime::{
    finding::{Fault, Kind, Report},
    numbers::{FloatEnvironment, Generator, Overflow, Rounding, Traps},
    prelude::*,
};
use vertex_tests::all_settings;

/// Divides twice: by a plain loop and by lanes.
#[vertex(instances([Half, f32]))]
struct Divide<T: Float> {
    a: Input<[T]>,
    b: T,
    by_lanes: bool,
    #[edge(align = 4, len = a.len())]
    quotients: Output<[T]>,
}

#[vertex]
impl<T: Float> Divide<T> {
    fn compute(&self, team: Team) {
        if self.by_lanes {
            team.split(self.a.len()).each(|i| self.quotients[i] = self.a[i] / self.b);
        } else {
            team.each_worker(|worker| share(self.a.len(), worker).for_each(|i| self.quotients[i] = self.a[i] / self.b));
        }
    }
}

type Outcome = (Result<Report, Fault>, Vec<f32>);

/// The outcome by a loop and by lanes, in each mode and instruction set.
fn divide<T: Float>(a: &[f64], b: f64, environment: FloatEnvironment, seed: u32) -> Vec<(Mode, bool, Outcome)> {
    let run = |settings: Settings, by_lanes: bool| {
        let mut tile = Tile::default().with(Settings { environment, ..settings });
        tile.seed(seed);
        let binding =
            Binding::named(&format!("Divide<{}>", T::TYPE)).unwrap().set("a", a).set("b", b).set("byLanes", by_lanes);
        let launch = tile.bind(binding).unwrap();
        let ending = tile.run(&launch);
        (
            settings.mode,
            by_lanes,
            (ending, tile.read(launch.buffer::<T>("quotients").unwrap()).into_iter().map(T::widen).collect()),
        )
    };
    all_settings().flat_map(|settings| [false, true].map(|by_lanes| run(settings, by_lanes))).collect()
}

fn trapping(traps: Traps) -> FloatEnvironment {
    FloatEnvironment { traps, ..FloatEnvironment::default() }
}

#[test]
fn overflow_saturates_at_65504_and_only_checked_mode_warns() {
    for (mode, _, (ending, quotients)) in
        divide::<Half>(&[1.0, 1.0, 1.0, 1.0, 40_000.0, -40_000.0], 0.5, FloatEnvironment::default(), 0)
    {
        assert_eq!(quotients, [2.0, 2.0, 2.0, 2.0, 65504.0, -65504.0]);
        let warnings: Vec<_> =
            ending.unwrap().warnings.iter().map(|it| (it.kind, it.access.worker, it.count)).collect();
        assert_eq!(warnings, if mode == Mode::Checked { vec![(Kind::Overflow, Some(1), 2)] } else { vec![] });
    }
}

#[test]
fn overflow_can_give_nan() {
    let environment = FloatEnvironment { overflow: Overflow::Nan, ..FloatEnvironment::default() };
    for (_, _, (ending, quotients)) in divide::<Half>(&[32_752.0, 32_768.0], 0.5, environment, 0) {
        assert!(ending.is_ok() && quotients[0] == 65504.0 && quotients[1].is_nan(), "{quotients:?}");
    }
    let trapped = FloatEnvironment { traps: Traps { invalid: true, ..Traps::default() }, ..environment };
    assert!(divide::<Half>(&[32_768.0], 0.5, trapped, 0).iter().all(|(_, _, (ending, _))| ending.is_err()));
}

#[test]
fn each_trap_takes_its_own_exception_and_no_other() {
    let none = Traps::default();
    let cases = [
        (Traps { overflow: true, ..none }, 40_000.0, 0.5),
        (Traps { division_by_zero: true, ..none }, 1.0, 0.0),
        (Traps { invalid: true, ..none }, 0.0, 0.0),
    ];
    for (traps, ..) in cases {
        for (raised, a, b) in cases {
            for (_, _, (ending, _)) in divide::<Half>(&[a], b, trapping(traps), 0) {
                assert_eq!(ending.err().map(|fault| fault.findings[0].kind), (traps == raised).then_some(Kind::Trap));
            }
        }
    }
}

#[test]
fn a_float_traps_when_it_is_stored() {
    let fails =
        |a, b, traps| divide::<f32>(&[a], b, trapping(traps), 0).into_iter().map(|(_, _, (ending, _))| ending.is_err());
    assert!(fails(1.0, 0.0, Traps::ALL).chain(fails(0.0, 0.0, Traps::ALL)).all(|failed| failed));
    assert!(
        !fails(1.0, 0.0, Traps { invalid: true, ..Traps::default() })
            .chain(fails(1.0, 3.0, Traps::ALL))
            .any(|failed| failed)
    );
}

#[test]
fn lanes_past_a_tail_raise_nothing() {
    // They hold 0 / 0, and the one real lane is a division by zero, which is not trapped.
    for (_, _, (ending, _)) in divide::<Half>(&[1.0], 0.0, trapping(Traps { invalid: true, ..Traps::default() }), 0) {
        assert!(ending.unwrap().warnings.iter().all(|it| it.kind == Kind::DivisionByZero && it.count == 1));
    }
}

#[test]
fn stochastic_rounding_is_right_on_average_and_repeats_for_a_seed() {
    let environment = FloatEnvironment { rounding: Rounding::Stochastic, ..FloatEnvironment::default() };
    // A normal result and a subnormal one.
    for (a, b) in [(1.0, 3.0), (2_f64.powi(-14), 3.0 * 256.0)] {
        let (runs, exact) = (divide::<Half>(&[a; 3000], b, environment, 1), a / b);
        for (_, by_lanes, (_, quotients)) in &runs {
            let (least, greatest) =
                quotients.iter().fold((f32::MAX, 0_f32), |(low, high), &it| (low.min(it), high.max(it)));
            assert_eq!(Half::from_f32(least).to_bits() + 1, Half::from_f32(greatest).to_bits());
            let mean = quotients.iter().copied().map(f64::from).sum::<f64>() / 3000.0;
            assert!((mean - exact).abs() < 0.04 * f64::from(greatest - least), "{mean} is not {exact}");
            assert_eq!(quotients, &runs[usize::from(*by_lanes)].2.1);
            assert_ne!(quotients[..500], quotients[500..1000], "two workers drew alike");
        }
        assert_ne!(runs[0].2.1, divide::<Half>(&[a; 3000], b, environment, 2)[0].2.1);
    }
    assert!(divide::<Half>(&[3.0; 99], 2.0, environment, 1).iter().all(|(_, _, (_, exact))| exact == &[1.5; 99]));
}

#[test]
fn the_generator_is_xoroshiro128aox_seeded_as_on_the_tile() {
    // The recurrence, one bit at a time.
    let bit = |word: u64, at: usize| word >> (at % 64) & 1;
    let word = |of: &dyn Fn(usize) -> u64| (0..64).map(|at| of(at) << at).sum::<u64>();
    let (mut a, mut b) = (0xEDCB_A987_1234_5678_u64, 0x7530_E246_8ACF_1DB9_u64);
    let mut generator = Generator::new(0x1234_5678);
    for _ in 0..20 {
        let (either, both) = (|at| bit(a, at) ^ bit(b, at), |at| bit(a, at) & bit(b, at));
        assert_eq!(generator.bits(), word(&|at| either(at) ^ (both(at + 63) | both(at + 62))));
        (a, b) = (
            word(&|at| bit(a, at + 9) ^ either(at) ^ if at >= 14 { either(at - 14) } else { 0 }),
            word(&|at| either(at + 28)),
        );
    }
}
