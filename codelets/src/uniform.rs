//! Uniform random numbers, from the workers' generators.

use vertex_runtime::{lanes::LANES, prelude::*, vertex::Random};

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
        fill_share(self.out, worker, self.random(worker), |words| {
            // The middles of 2^23 equal steps are exact in float, and lie evenly about zero.
            let steps = (words >> 9).cast::<i32>().cast::<f32>();
            let centred = (steps + 0.5) * (1.0 / (1 << 23) as f32) - 0.5;
            (centred * self.scale + self.offset).narrow()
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
        fill_share(self.out, worker, self.random(worker), |words| {
            ((words.cast::<u64>() * choices) >> 32).cast::<i32>().wrapping_add(self.offset)
        });
    }
}

/// Fills a worker's share of `out` with what `shape` makes of random words, which are drawn 32 at a time.
#[vertex]
fn fill_share<T: Element>(out: Output<[T]>, worker: usize, random: Random<'_>, shape: impl Fn(Lanes<u32>) -> Lanes<T>) {
    let own = share(out.len(), worker);
    for start in own.clone().step_by(LANES) {
        // Each draw gives its low word, and then its high word.
        let mut bits = 0;
        let numbers = shape(Lanes::from_fn(|lane| {
            bits = if lane % 2 == 0 { random.bits() } else { bits >> 32 };
            bits as u32
        }));
        lanes(LANES.min(own.end - start)).each(|i| out[i + start] = numbers);
    }
}
