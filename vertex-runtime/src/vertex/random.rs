//! A body's use of the workers' generators.

use std::cell::Cell;

use super::team;
use crate::{
    execution::{Site, lane_loop},
    field::Execution,
    numbers::Generator,
};

/// Gives a vertex's methods `self.random(worker)`. `#[vertex]` implements it.
pub trait Draw {
    #[doc(hidden)]
    type Mode: Execution;

    #[doc(hidden)]
    fn __mode(&self) -> &Self::Mode;

    /// The generator of `worker`, which is 0 in a plain vertex. It carries on from launch to launch.
    ///
    /// Only that worker can draw from it, and a checked launch refuses any other.
    ///
    /// # Panics
    /// If there is no such worker.
    #[inline(always)]
    #[track_caller]
    fn random(&self, worker: usize) -> Random<'_> {
        Random {
            generator: &self.__mode().generators()[worker],
            worker,
            is_checked: <Self::Mode as crate::execution::Engine>::CHECKED,
        }
    }
}

/// One worker's [`Generator`].
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Noise {
///     #[edge(len = WORKERS)]
///     draws: Output<[f32]>,
/// }
///
/// #[vertex]
/// impl Noise {
///     fn compute(&self, worker: usize) {
///         self.draws[worker] = self.random(worker).uniform();
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Noise::binding())?;
/// tile.seed(7);
/// tile.run(&launch)?;
/// assert!(tile.read(launch.draws).iter().all(|draw| (0.0..1.0).contains(draw)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Random<'a> {
    generator: &'a Cell<Generator>,
    worker: usize,
    is_checked: bool,
}

// A lane closure may capture one: each draw checks that its loop goes one index at a time.
impl std::panic::RefUnwindSafe for Random<'_> {}

impl Random<'_> {
    #[inline(always)]
    #[track_caller]
    fn draw<T>(self, draw: impl FnOnce(&mut Generator) -> T) -> T {
        if self.is_checked {
            lane_loop::refuse_in_chunks(Site::caller(), "one random number is drawn for 32 indices");
            let hint = "each worker has its own generator: draw in `team.each_worker`, from `self.random(worker)`";
            team::require_own(self.worker, "generator", hint, Site::caller());
        }
        let mut generator = self.generator.get();
        let value = draw(&mut generator);
        self.generator.set(generator);
        value
    }

    /// The next 64 bits.
    #[inline(always)]
    #[track_caller]
    pub fn bits(self) -> u64 {
        self.draw(Generator::bits)
    }

    /// A uniform float in `[0, 1)`.
    #[inline(always)]
    #[track_caller]
    pub fn uniform(self) -> f32 {
        self.draw(Generator::uniform)
    }
}
