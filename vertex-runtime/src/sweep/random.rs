//! Seeded choices.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

/// Sizes below, at and just past a word, a round of workers, and a vector of lanes.
const AWKWARD: &[i128] = &[
    0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, 16, 23, 24, 25, 31, 32, 33, 36, 47, 48, 49, 63, 64, 65, 95, 96, 97, 100,
    127, 128, 129, 191, 192, 193, 255, 256, 257, 260,
];

/// The greatest size that [`Random::size`] gives.
pub(super) const SMALL: i128 = 260;

#[derive(Debug)]
pub(super) struct CaseRandom(Xoshiro256PlusPlus);

impl CaseRandom {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Half of the sizes are tiny, so that the product of several is still quick to run.
    pub fn size(&mut self) -> i128 {
        match self.below(8) {
            0..4 => self.pick(&AWKWARD[..13]),
            4 => self.below(100) as i128,
            _ => self.pick(AWKWARD),
        }
    }
}
