//! Uniform, against the generators and against its distribution.

use codelets::uniform::Uniform;
use vertex_runtime::{numbers::Generator, prelude::*};
use vertex_tests::every_way;

use crate::named;

const LEN: usize = 6000;

fn uniform(element: &str, offset: f64, scale: f64) -> Binding {
    named(&format!("Uniform<{element}>")).set("out", Unwritten(LEN)).set("offset", offset).set("scale", scale)
}

/// Asserts that each of ten equal parts of `low..=low + 10` has about a tenth of `values`.
#[track_caller]
fn assert_even(values: impl IntoIterator<Item = f32>, low: f32) {
    let mut counts = [0_usize; 10];
    for value in values {
        assert!((low..=low + 10.0).contains(&value), "{value}");
        counts[((value - low) as usize).min(9)] += 1;
    }
    assert!(counts.iter().all(|count| count.abs_diff(LEN / 10) < 100), "{counts:?}");
}

#[test]
fn each_type_covers_its_range_evenly() {
    assert_even(every_way::<f32>(&uniform("float", 2.0, 10.0), "out"), -3.0);
    assert_even(every_way::<Half>(&uniform("half", 2.0, 10.0), "out").into_iter().map(Half::to_f32), -3.0);
    assert_even(every_way::<i32>(&uniform("int", -3.0, 10.0), "out").into_iter().map(|value| value as f32), -3.0);
}

#[test]
fn each_worker_fills_its_share_from_its_own_generator() {
    let got = every_way::<i32>(&uniform("int", 0.0, 0.0), "out");
    for (worker, mut generator) in Generator::for_workers(0, 0).into_iter().enumerate() {
        let words = std::iter::repeat_with(|| generator.bits()).flat_map(|bits| [bits as i32, (bits >> 32) as i32]);
        assert_eq!(got[share(LEN, worker)], words.take(LEN / WORKERS).collect::<Vec<_>>());
    }
}

#[test]
fn the_generators_carry_on_until_they_are_seeded_again() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Uniform::<f32>::binding().out(Unwritten(50)).offset(0.0).scale(1.0))?;
    let mut draw = |seed: Option<u32>| {
        seed.into_iter().for_each(|seed| tile.seed(seed));
        tile.run(&launch).map(|_| tile.read(launch.out))
    };
    let (first, second, again, other) = (draw(Some(9))?, draw(None)?, draw(Some(9))?, draw(Some(10))?);
    assert_eq!(first, again);
    assert!(first != second && first != other);
    Ok(())
}
