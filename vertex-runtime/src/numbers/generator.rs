//! A worker's random number generator.

use crate::target::WORKERS;

/// The tile's generator, xoroshiro128aox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generator {
    a: u64,
    b: u64,
}

impl Generator {
    /// Spreads `seed` over the state as the hardware's seed register does.
    pub const fn new(seed: u32) -> Self {
        let words = [seed, !seed, seed << 13 | !seed >> 19, !seed << 13 | seed >> 19];
        Self { a: words[0] as u64 | (words[1] as u64) << 32, b: words[2] as u64 | (words[3] as u64) << 32 }
    }

    /// The generators that the workers of tile number `tile` start with under `seed`. No two on a chip are alike.
    pub fn for_workers(seed: u32, tile: usize) -> [Self; WORKERS] {
        // Odd, so that multiplying by it keeps the workers' numbers distinct while it scatters them.
        const SCATTER: u32 = 0x9E37_79B9;
        // The first outputs after seeding are still close to the seed.
        const WARM_UP: usize = 8;
        std::array::from_fn(|worker| {
            let mut generator = Self::new(seed ^ ((tile * WORKERS + worker) as u32).wrapping_mul(SCATTER));
            for _ in 0..WARM_UP {
                generator.bits();
            }
            generator
        })
    }

    /// The next 64 bits.
    #[inline(always)]
    pub const fn bits(&mut self) -> u64 {
        let (either, both) = (self.a ^ self.b, self.a & self.b);
        self.a = self.a.rotate_left(55) ^ either ^ either << 14;
        self.b = either.rotate_left(36);
        either ^ (both.rotate_left(1) | both.rotate_left(2))
    }

    /// A uniform float in `[0, 1)`, from the top 24 of the next 64 bits.
    #[inline(always)]
    pub const fn uniform(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }
}
