//! Uniform random numbers, from the workers' generators.

use vertex_runtime::{prelude::*, vertex::Random};

/// Fills a vector with numbers within `scale / 2` of `offset`.
#[vertex(name = "poprand::Uniform", instances([f32, Half]), assembly)]
pub struct Uniform<T: Float> {
    /// The numbers.
    #[edge(align = 8)]
    out: Output<[T]>,
    /// The middle of their range.
    offset: f32,
    /// Its width.
    scale: f32,
}

#[vertex]
impl<T: Float> Uniform<T> {
    fn compute(&self, worker: usize) {
        lanes(share(self.out.len(), worker)).each(|i| {
            // The middles of 2^23 equal steps are exact in float, and lie evenly about zero.
            let steps = (words(self.random(worker)) >> 9).cast::<i32>().cast::<f32>();
            let centred = (steps + 0.5) * (1.0 / (1 << 23) as f32) - 0.5;
            self.out[i] = (centred * self.scale + self.offset).narrow();
        });
    }
}

/// Fills a vector with integers from `offset` to just below `offset + scale`.
#[vertex(name = "poprand::Uniform<int>", assembly)]
pub struct UniformInt {
    /// The numbers.
    #[edge(align = 8)]
    out: Output<[i32]>,
    /// The least.
    offset: i32,
    /// How many there are to choose from, or 0 for every `int`.
    scale: u32,
}

#[vertex]
impl UniformInt {
    fn compute(&self, worker: usize) {
        let choices = if self.scale == 0 { 1 << 32 } else { u64::from(self.scale) };
        lanes(share(self.out.len(), worker)).each(|i| {
            let chosen = (words(self.random(worker)).cast::<u64>() * choices) >> 32;
            self.out[i] = chosen.cast::<i32>() + self.offset;
        });
    }
}

/// 32 random bits in each lane: the low word of each draw, and then its high word.
#[vertex]
fn words(random: Random<'_>) -> Lanes<u32> {
    let mut bits = 0;
    Lanes::from_fn(|lane| {
        bits = if lane % 2 == 0 { random.bits() } else { bits >> 32 };
        bits as u32
    })
}
