//! Lanes, their loops, and teams.

use vertex_runtime::prelude::*;

#[vertex(name = "table::OfFloatLanes", instances([f32, Half]), requires(x.len() < 70))]
struct OfFloatLanes<T: Float> {
    x: Input<[T]>,
    y: T,
    #[edge(len = 24 * x.len(), allow(non_finite))]
    out: Output<[T]>,
}

#[vertex]
impl<T: Float> OfFloatLanes<T> {
    fn compute(&self) {
        let len = self.x.len();
        lanes(len).each(|i| {
            let (a, b) = (self.x[i], self.x[i * (-1_i32 as usize) + (len - 1)]);
            let tests = a.eq(b) | a.lt(self.y) & !a.ge(b) ^ a.sqrt().is_nan();
            let more = (a.ne(T::ZERO) & a.le(b) | a.gt(T::ONE)).to_lanes().to_mask();
            let results = [
                a.recip(),
                a.sqrt(),
                a.rsqrt(),
                a.floor(),
                a.ceil(),
                a.exp(),
                a.ln(),
                a.tanh(),
                a.sin(),
                a.cos(),
                a.erf(),
                a.powf(b),
                a.min(b),
                a.max(self.y),
                a.clamp(-T::ONE, b.abs()),
                -a / b,
                a.wrapping_add(b),
                a.wrapping_sub(self.y).wrapping_mul(b),
                (tests & i.active()).select(a, self.y),
                more.select(T::ZERO, b),
                (1.5 - a.widen() * 0.3).narrow(),
                a.cast::<i8>().cast(),
                i.values().cast(),
                Lanes::splat(self.y) * Lanes::cycle([T::ONE, -T::ONE]),
            ];
            for (at, result) in results.into_iter().enumerate() {
                self.out[24 * i + at] = result;
            }
        });
    }
}

#[vertex(name = "table::OfIntegerLanes", instances([i8, u32, i64]), requires(x.len() < 70))]
struct OfIntegerLanes<T: Integer> {
    x: Input<[T]>,
    y: T,
    #[edge(len = 6 * x.len())]
    out: Output<[T]>,
}

#[vertex]
impl<T: Integer> OfIntegerLanes<T> {
    fn compute(&self) {
        let len = self.x.len();
        lanes(len).each(|i| {
            let (a, three) = (self.x[i], T::ONE + T::ONE + T::ONE);
            self.out[i] = a.wrapping_mul(T::MAX / three).wrapping_add(self.y).wrapping_sub(a.wrapping_neg());
            self.out[i + len] = a.wrapping_shl(self.y) ^ a.wrapping_shr(self.y);
            self.out[2 * len + i] = (!a >> (a & three)) | (a << T::ONE);
            self.out[i + 4 * len - len] = a / (self.y & three);
            self.out[i + 4 * len] = ((a & three) + T::ONE - (a & T::ONE)) * three;
            self.out[i + 5 * len] = a.min(self.y).max(T::ZERO).abs();
            self.out[i + 5 * len] ^= three;
        });
    }
}

/// Sums of floats have the same bits only if they are taken in the same order.
#[vertex(name = "table::OfLoops", instances([f32, Half]))]
struct OfLoops<T: Float> {
    x: Input<[T]>,
    #[state(values = 0..9)]
    start: usize,
    #[edge(len = x.len())]
    shifted: InOut<[T]>,
    #[edge(len = x.len())]
    running: InOut<[T]>,
    #[edge(len = 8, allow(non_finite))]
    out: Output<[T]>,
}

#[vertex]
impl<T: Float> OfLoops<T> {
    fn compute(&self) {
        let (len, pattern) = (self.x.len(), Lanes::cycle([T::ONE, T::ZERO, -T::ONE, T::from_f32(0.3)]));
        self.out[0] = lanes(len).sum(|i| self.x[i]);
        self.out[1] = lanes(self.start..len).sum(|i| self.x[i] * pattern);
        self.out[2] = lanes(len).min(|i| self.x[i]);
        self.out[3] = lanes(self.start..len).max(|i| self.x[i]);
        self.out[4] = lanes(len).fold(T::ONE, |kept, i| kept * T::from_f32(0.5) + self.x[i]).sum();
        self.out[5] = lanes(len).one_by_one().fold(pattern, |kept, i| kept - self.x[i]).reduce(|a, b| a - b - b);
        self.out[6] = lanes(len.saturating_sub(1)).sum(|i| {
            self.shifted[i] = self.shifted[i + 1];
            self.shifted[i]
        });
        self.out[7] = lanes(len).sum(|i| self.x[i].gt(T::ZERO).select(1, 0)).cast();
        lanes(1..len).one_by_one().each(|i| self.running[i] = self.running[i - 1].max(self.x[i]));
        lanes(self.start..len).each(|i| self.running[i] *= pattern);
    }
}

/// It is not marked, so rustc has not been asked for the constant.
fn workers() -> usize {
    WORKERS
}

#[vertex(name = "table::OfTeam", instances([f32, Half]))]
struct OfTeam<T: Float> {
    x: Input<[T]>,
    #[state(values = 1..4)]
    grain: usize,
    #[edge(len = x.len())]
    split: Output<[T]>,
    #[edge(len = x.len(), align = 4)]
    dealt: InOut<[T]>,
    #[edge(len = x.len())]
    pairs: InOut<[f32]>,
    #[edge(len = 8 * WORKERS + 1)]
    sums: Output<[f32]>,
}

#[vertex]
impl<T: Float> OfTeam<T> {
    fn compute(&self, team: Team) {
        let (len, careful) = (self.x.len(), team.word_safe_for(self.split));
        careful.split(len).one_by_one().each(|i| self.split[i] = self.x[i] * self.x[i]);
        team.interleaved(len, 4).each(|i| self.dealt[i] += self.x[i]);
        careful.interleaved(len / 3..len, self.grain).each(|i| self.pairs[i] -= self.x[i].widen());
        let (sums, partial) = (team.sum(len, |i| self.x[i].widen()), careful.sum(len / 5..len, |i| self.x[i].widen()));
        sums.store::<1>(self.sums);
        partial.store::<2>(self.sums.skip(WORKERS));
        sums.store::<4>(self.sums.skip(3 * workers()));
        team.each_worker(|worker| self.sums[7 * WORKERS + worker] = partial.of(worker) + share(len, worker).end as f32);
        team.leader(|| self.sums[8 * WORKERS] = 1.0);
    }
}

#[vertex(name = "table::OfProducts", requires(left.len() < 200))]
struct OfProducts {
    left: Input<[Half]>,
    #[edge(len = width * first.len())]
    right: Input<[Half]>,
    #[state(values = 0..70)]
    width: usize,
    first: Output<[f32]>,
    #[edge(len = first.len())]
    second: Output<[f32]>,
}

#[vertex]
impl OfProducts {
    fn compute(&self, team: Team) {
        team.split(self.first.len()).each(|row| {
            let [first, second] = self.left.dot_products(self.right, self.width, row);
            self.first[row] = first;
            self.second[row] = second;
        });
        team.split(self.first.len())
            .each(|row| self.first[row] += lanes(self.left.len()).sum(|j| self.left[j].widen() * self.second[row]));
    }
}
