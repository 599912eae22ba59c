//! Seeded inputs.

use std::ops::Range;

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use vertex_runtime::prelude::*;

pub struct Data(Xoshiro256PlusPlus);

impl Data {
    pub fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(0))
    }

    pub fn integers<T: Integer>(&mut self, len: usize, range: Range<u32>) -> Vec<T> {
        (0..len).map(|_| (range.start + self.0.next_u32() % (range.end - range.start)).cast()).collect()
    }

    pub fn sorted(&mut self, len: usize, range: Range<u32>) -> Vec<u32> {
        let mut values = self.integers(len, range);
        values.sort_unstable();
        values
    }

    pub fn permutation(&mut self, len: u32) -> Vec<u32> {
        let mut indices: Vec<u32> = (0..len).collect();
        indices.sort_by_cached_key(|_| self.0.next_u64());
        indices
    }

    /// Floats from 0.5 to 1.5, so that no result overflows or is subnormal.
    pub fn floats<T: Float>(&mut self, len: usize) -> Vec<T> {
        (0..len).map(|_| T::from_f32(0.5 + self.0.next_u32() as f32 / u32::MAX as f32)).collect()
    }
}
