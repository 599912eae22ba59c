//! Times one codelet on the emulator.

use std::time::{Duration, Instant};

use vertex_runtime::{numbers::Values, prelude::*};

use crate::cases::contents;

/// The shortest batch of launches that is long enough to time.
pub const BATCH: Duration = Duration::from_micros(500);
/// The time that is spent on one figure.
pub const TOTAL: Duration = Duration::from_millis(60);

/// What one way of running a codelet gave.
pub struct Measurement {
    /// Each row of each field, after the first launch.
    pub contents: Vec<Vec<Values>>,
    /// The time of one launch.
    pub seconds: f64,
}

pub fn measure(binding: &Binding, settings: Settings) -> Result<Measurement, Error> {
    let mut tile = Tile::default().with(settings);
    let launch = tile.bind(binding.clone())?;
    tile.run(&launch)?;
    let contents = contents(&tile, &launch);
    let seconds = best_time(|| drop(tile.run(&launch).expect("a launch that passed once passes again")));
    Ok(Measurement { contents, seconds })
}

/// The seconds of one call in the quickest batch, which is the one that other programs disturbed least.
fn best_time(mut work: impl FnMut()) -> f64 {
    let (mut best, mut repeats, mut spent) = (f64::INFINITY, 1_u32, Duration::ZERO);
    while spent < TOTAL {
        let start = Instant::now();
        (0..repeats).for_each(|_| work());
        let elapsed = start.elapsed();
        spent += elapsed;
        if elapsed < BATCH {
            repeats *= 2;
        } else {
            best = best.min(elapsed.as_secs_f64() / f64::from(repeats));
        }
    }
    best
}
