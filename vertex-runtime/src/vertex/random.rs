//! A body's use of the workers' generators.

use std::cell::Cell;

use crate::{field::Execution, numbers::Generator};

/// Gives a vertex's methods `self.random(worker)`. `#[vertex]` implements it.
pub trait Draw {
    #[doc(hidden)]
    type Mode: Execution;

    #[doc(hidden)]
    fn __mode(&self) -> &Self::Mode;

    /// The generator of `worker`, which is 0 in a plain vertex. It carries on from launch to launch.
    ///
    /// # Panics
    /// If there is no such worker.
    #[inline(always)]
    #[track_caller]
    fn random(&self, worker: usize) -> Random<'_> {
        Random(&self.__mode().generators()[worker])
    }
}

/// One worker's [`Generator`].
#[derive(Clone, Copy, Debug)]
pub struct Random<'a>(&'a Cell<Generator>);

impl Random<'_> {
    #[inline(always)]
    fn draw<T>(self, draw: impl FnOnce(&mut Generator) -> T) -> T {
        let mut generator = self.0.get();
        let value = draw(&mut generator);
        self.0.set(generator);
        value
    }

    /// The next 64 bits.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.draw(Generator::bits)
    }

    /// A uniform float in `[0, 1)`.
    #[inline(always)]
    pub fn uniform(self) -> f32 {
        self.draw(Generator::uniform)
    }
}
