//! Twenty bodies as a user would write them, with no thought for what exports.

use std::f32::consts::TAU;

use vertex_runtime::prelude::*;

/// The median of each five neighbours.
#[vertex(name = "user::MedianFilter", requires(x.len() >= 5))]
struct MedianFilter {
    x: Input<[f32]>,
    #[edge(len = x.len() - 4)]
    out: Output<[f32]>,
}

#[vertex]
impl MedianFilter {
    fn compute(&self, worker: usize) {
        for i in (worker..self.out.len()).step_by(WORKERS) {
            let mut window = [0.0f32; 5];
            for (slot, value) in window.iter_mut().zip(self.x.skip(i).iter()) {
                *slot = value;
            }
            window.sort_by(|a, b| a.partial_cmp(b).unwrap());
            self.out[i] = window[2];
        }
    }
}

const CRC_TABLE: [u32; 256] = {
    let mut table = [0; 256];
    let mut n = 0;
    while n < 256 {
        let (mut c, mut k) = (n as u32, 0);
        while k < 8 {
            c = if c & 1 != 0 { 0xEDB8_8320 ^ (c >> 1) } else { c >> 1 };
            k += 1;
        }
        table[n] = c;
        n += 1;
    }
    table
};

#[vertex(name = "user::Crc32")]
struct Crc32 {
    data: Input<[u8]>,
    crc: Output<u32>,
}

#[vertex]
impl Crc32 {
    fn compute(&self) {
        let crc =
            self.data.iter().fold(!0u32, |crc, byte| CRC_TABLE[((crc ^ byte as u32) & 0xff) as usize] ^ (crc >> 8));
        self.crc.set(!crc);
    }
}

#[vertex(name = "user::TopK", instances([f32, Half], [1, 4]))]
struct TopK<T: Float, const K: usize> {
    scores: Input<[T]>,
    #[edge(len = K)]
    indices: Output<[i32]>,
}

#[vertex]
impl<T: Float, const K: usize> TopK<T, K> {
    fn compute(&self) {
        let mut best: [Option<(usize, T)>; K] = [None; K];
        for (index, score) in self.scores.iter().enumerate() {
            let Some(rank) = best.iter().position(|slot| slot.is_none_or(|(_, kept)| score > kept)) else { continue };
            best[rank..].rotate_right(1);
            best[rank] = Some((index, score));
        }
        for (rank, slot) in best.iter().enumerate() {
            self.indices[rank] = match slot {
                Some((index, _)) => *index as i32,
                None => -1,
            };
        }
    }
}

#[vertex(name = "user::RunLengths")]
struct RunLengths {
    data: Input<[u8]>,
    #[edge(len = 2 * data.len(), allow(unwritten_output))]
    runs: Output<[u8]>,
    used: Output<u32>,
}

#[vertex]
impl RunLengths {
    fn compute(&self) {
        let mut bytes = self.data.iter().peekable();
        let mut used = 0;
        while let Some(byte) = bytes.next() {
            let mut count = 1u8;
            while count < u8::MAX && bytes.peek() == Some(&byte) {
                bytes.next();
                count += 1;
            }
            self.runs[used] = count;
            self.runs[used + 1] = byte;
            used += 2;
        }
        self.used.set(used as u32);
    }
}

#[derive(Clone, Copy, Default)]
struct Welford {
    count: u32,
    mean: f32,
    m2: f32,
}

impl Welford {
    fn push(&mut self, x: f32) {
        self.count += 1;
        let delta = x - self.mean;
        self.mean += delta / self.count as f32;
        self.m2 += delta * (x - self.mean);
    }

    fn variance(&self) -> Option<f32> {
        (self.count > 1).then(|| self.m2 / (self.count - 1) as f32)
    }
}

#[vertex(name = "user::RowVariances")]
struct RowVariances {
    rows: Rows<Input<[Half]>>,
    #[edge(len = rows.len())]
    out: Output<[f32]>,
}

#[vertex]
impl RowVariances {
    fn compute(&self) {
        for (i, row) in self.rows.iter().enumerate() {
            let mut stats = Welford::default();
            row.iter().map(f32::from).for_each(|x| stats.push(x));
            self.out[i] = stats.variance().unwrap_or_default();
        }
    }
}

#[vertex(name = "user::Quantise")]
struct Quantise {
    #[edge(align = 8)]
    x: Input<[Half]>,
    #[edge(len = x.len(), align = 4)]
    q: Output<[i8]>,
    scale: Output<f32>,
}

#[vertex]
impl Quantise {
    fn compute(&self) {
        let peak = lanes(self.x.len()).max(|i| self.x[i].abs()).widen().max(1e-8);
        let scale = peak / i8::MAX as f32;
        self.scale.set(scale);
        for (i, x) in self.x.iter().enumerate() {
            self.q[i] = (x.widen() / scale).round().clamp(-127.0, 127.0) as i8;
        }
    }
}

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Complex {
    re: f32,
    im: f32,
}

impl std::ops::Mul for Complex {
    type Output = Complex;

    fn mul(self, rhs: Complex) -> Complex {
        Complex { re: self.re * rhs.re - self.im * rhs.im, im: self.re * rhs.im + self.im * rhs.re }
    }
}

#[vertex(name = "user::Fft", requires(data.len().is_power_of_two(), data.len() >= 4, data.len() <= 512))]
struct Fft {
    data: InOut<[f32]>,
}

#[vertex]
impl Fft {
    fn compute(&self) {
        let data = self.data.cast::<Complex>();
        let n = data.len();
        for i in 0..n {
            let j = i.reverse_bits() >> (usize::BITS - n.trailing_zeros());
            if i < j {
                data.swap(i, j);
            }
        }
        let mut len = 2;
        while len <= n {
            for start in (0..n).step_by(len) {
                for k in 0..len / 2 {
                    let angle = -TAU * k as f32 / len as f32;
                    let (u, v) =
                        (data[start + k], data[start + k + len / 2] * Complex { re: angle.cos(), im: angle.sin() });
                    data[start + k] = Complex { re: u.re + v.re, im: u.im + v.im };
                    data[start + k + len / 2] = Complex { re: u.re - v.re, im: u.im - v.im };
                }
            }
            len <<= 1;
        }
    }
}

#[vertex(name = "user::Life", requires(width >= 1, height >= 1))]
struct Life {
    #[edge(len = width * height)]
    cells: Input<[bool]>,
    #[edge(len = width * height)]
    next: Output<[bool]>,
    width: usize,
    height: usize,
}

#[vertex]
impl Life {
    fn at(&self, x: isize, y: isize) -> bool {
        let (x, y) = (x.rem_euclid(self.width as isize), y.rem_euclid(self.height as isize));
        self.cells[y as usize * self.width + x as usize]
    }

    fn compute(&self) {
        for y in 0..self.height as isize {
            for x in 0..self.width as isize {
                let neighbours = (-1..=1)
                    .flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)))
                    .filter(|&offset| offset != (0, 0))
                    .filter(|(dx, dy)| self.at(x + dx, y + dy))
                    .count();
                self.next[y as usize * self.width + x as usize] =
                    matches!((self.at(x, y), neighbours), (true, 2) | (_, 3));
            }
        }
    }
}

#[vertex(name = "user::NearestCentre", requires(points.len() % 3 == 0, centres.len() % 3 == 0, centres.len() > 0))]
struct NearestCentre {
    points: Input<[f32]>,
    centres: Input<[f32]>,
    #[edge(len = points.len() / 3)]
    labels: Output<[u32]>,
}

fn distance(a: &[f32; 3], b: &[f32; 3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

#[vertex]
impl NearestCentre {
    fn compute(&self, worker: usize) {
        let (points, centres) = (self.points.cast::<[f32; 3]>(), self.centres.cast::<[f32; 3]>());
        for i in share(points.len(), worker) {
            let point = points[i];
            let (label, _) = centres
                .iter()
                .map(|centre| distance(&point, &centre))
                .enumerate()
                .min_by(|(_, a), (_, b)| a.total_cmp(b))
                .expect("there is a centre");
            self.labels[i] = label as u32;
        }
    }
}

#[vertex(name = "user::Adam", instances([f32, Half]))]
struct Adam<T: Float> {
    #[edge(align = 8)]
    weights: InOut<[T]>,
    #[edge(layout = OnePtr, align = 8, len = weights.len())]
    gradients: Input<[T]>,
    #[edge(layout = OnePtr, align = 8, len = weights.len())]
    m: InOut<[f32]>,
    #[edge(layout = OnePtr, align = 8, len = weights.len(), values = 0.0..)]
    v: InOut<[f32]>,
    #[state(values = 1..1000)]
    step: i32,
}

#[vertex]
impl<T: Float> Adam<T> {
    const BETAS: (f32, f32) = (0.9, 0.999);

    fn compute(&self, team: Team) {
        const RATE: f32 = 1e-3;
        let (b1, b2) = Self::BETAS;
        let rate = RATE * (1.0 - b2.powi(self.step)).sqrt() / (1.0 - b1.powi(self.step));
        team.split(self.weights.len()).each(|i| {
            let g = self.gradients[i].widen();
            self.m[i] = b1 * self.m[i] + (1.0 - b1) * g;
            self.v[i] = b2 * self.v[i] + (1.0 - b2) * g * g;
            self.weights[i] -= (rate * self.m[i] / (self.v[i].sqrt() + 1e-8)).narrow::<T>();
        });
    }
}

#[vertex(name = "user::Varints")]
struct Varints {
    bytes: Input<[u8]>,
    total: Output<u64>,
}

#[vertex]
fn read_varint(bytes: &mut impl Iterator<Item = u8>) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes.next()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(value);
        }
    }
    None
}

#[vertex]
impl Varints {
    fn compute(&self) {
        let (mut bytes, mut total) = (self.bytes.iter(), 0u64);
        while let Some(value) = read_varint(&mut bytes) {
            total = total.wrapping_add(value);
        }
        self.total.set(total);
    }
}

#[vertex(name = "user::UnionFind")]
struct UnionFind {
    #[edge(values = 0..parents.len())]
    from: Input<[u16]>,
    #[edge(len = from.len(), values = 0..parents.len())]
    to: Input<[u16]>,
    parents: Output<[u32]>,
}

#[vertex]
impl UnionFind {
    fn find(&self, mut node: usize) -> usize {
        loop {
            let parent = self.parents[node] as usize;
            if parent == node {
                break node;
            }
            self.parents[node] = self.parents[parent];
            node = parent;
        }
    }

    fn compute(&self) {
        (0..self.parents.len()).for_each(|node| self.parents[node] = node as u32);
        for (a, b) in self.from.iter().zip(self.to.iter()) {
            let (a, b) = (self.find(a.into()), self.find(usize::from(b)));
            self.parents[a.max(b)] = a.min(b) as u32;
        }
    }
}

struct Stack<const N: usize> {
    items: [u8; N],
    len: usize,
}

impl<const N: usize> Stack<N> {
    fn new() -> Self {
        Self { items: [0; N], len: 0 }
    }

    fn push(&mut self, item: u8) -> Result<(), ()> {
        *self.items.get_mut(self.len).ok_or(())? = item;
        self.len += 1;
        Ok(())
    }

    fn pop(&mut self) -> Option<u8> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }
}

#[vertex(name = "user::Brackets")]
struct Brackets {
    #[edge(values = 0..4)]
    text: Input<[u8]>,
    balanced: Output<bool>,
}

#[vertex]
impl Brackets {
    fn compute(&self) {
        let mut open = Stack::<8>::new();
        let nested = self
            .text
            .iter()
            .all(|token| if token % 2 == 0 { open.push(token).is_ok() } else { open.pop() == Some(token - 1) });
        self.balanced.set(nested && open.pop().is_none());
    }
}

#[vertex]
#[derive(Clone, Copy, PartialEq)]
enum Pooling {
    Max,
    Mean,
}

#[vertex(name = "user::Pool", instances([Max, Mean], [2, 3]))]
struct Pool<const KIND: Pooling, const WINDOW: usize> {
    #[edge(len = WINDOW * out.len())]
    x: Input<[Half]>,
    #[edge(align = 8)]
    out: Output<[Half]>,
}

#[vertex]
impl<const KIND: Pooling, const WINDOW: usize> Pool<KIND, WINDOW> {
    fn compute(&self, team: Team) {
        team.split(self.out.len()).each(|i| {
            let mut pooled = self.x[i * WINDOW].widen();
            for k in 1..WINDOW {
                let x = self.x[i * WINDOW + k].widen();
                pooled = if KIND == Pooling::Max { pooled.max(x) } else { pooled + x };
            }
            if let Pooling::Mean = KIND {
                pooled /= WINDOW as f32;
            }
            self.out[i] = pooled.narrow();
        });
    }
}

#[vertex(name = "user::RadixPass")]
struct RadixPass {
    keys: Input<[u32]>,
    #[edge(len = keys.len())]
    sorted: Output<[u32]>,
    #[state(values = 0..8)]
    digit: u8,
}

#[vertex]
impl RadixPass {
    fn compute(&self) {
        let bucket = |key: u32| (key >> (4 * self.digit)) as usize & 15;
        let mut starts = [0usize; 16];
        for key in self.keys {
            starts[bucket(key)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for key in self.keys {
            let slot = &mut starts[bucket(key)];
            self.sorted[*slot] = key;
            *slot += 1;
        }
    }
}

#[vertex(name = "user::Biquad")]
struct Biquad {
    signal: InOut<[f32]>,
    #[state(values = -0.5..0.5)]
    coefficients: [f32; 5],
    #[state(len = 2)]
    delay: State<[f32]>,
}

#[vertex]
impl Biquad {
    fn compute(&self) {
        let [b0, b1, b2, a1, a2] = self.coefficients;
        let (mut z1, mut z2) = (self.delay[0], self.delay[1]);
        for i in 0..self.signal.len() {
            let x = self.signal[i];
            let y = b0.mul_add(x, z1);
            (z1, z2) = (b1 * x - a1 * y + z2, b2 * x - a2 * y);
            self.signal[i] = y;
        }
        self.delay[0] = z1;
        self.delay[1] = z2;
    }
}

#[vertex(name = "user::Base64", requires(bytes.len() % 3 == 0))]
struct Base64 {
    bytes: Input<[u8]>,
    #[edge(len = bytes.len() / 3 * 4, align = 4)]
    text: Output<[u8]>,
}

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[vertex]
impl Base64 {
    fn compute(&self, worker: usize) {
        let quads = self.text.cast::<[u8; 4]>();
        for (i, [a, b, c]) in self.bytes.cast::<[u8; 3]>().iter().enumerate().skip(worker).step_by(WORKERS) {
            let word = u32::from_be_bytes([0, a, b, c]);
            quads[i] = [18, 12, 6, 0].map(|shift| ALPHABET[(word >> shift) as usize % 64]);
        }
    }
}

#[vertex(name = "user::Interpolate")]
struct Interpolate {
    x: InOut<[f32]>,
}

const KNOTS: [(f32, f32); 4] = [(-3.0, 0.0), (-1.0, 0.1), (1.0, 0.9), (3.0, 1.0)];

#[vertex]
impl Interpolate {
    fn compute(&self) {
        for i in 0..self.x.len() {
            let x = self.x[i].clamp(KNOTS[0].0, KNOTS[KNOTS.len() - 1].0);
            self.x[i] = KNOTS
                .windows(2)
                .find_map(|pair| match pair {
                    [(x0, y0), (x1, y1)] if x <= *x1 => Some(y0 + (y1 - y0) * (x - x0) / (x1 - x0)),
                    _ => None,
                })
                .unwrap_or(1.0);
        }
    }
}

#[vertex(name = "user::Xorshift")]
struct Xorshift {
    seed: State<u64>,
    #[state(values = 0.0..1.0)]
    keep: f32,
    x: InOut<[Half]>,
}

#[vertex]
impl Xorshift {
    fn compute(&self) {
        fn step(state: &mut u64) -> u32 {
            *state ^= *state << 13;
            *state ^= *state >> 7;
            *state ^= *state << 17;
            (*state >> 32) as _
        }

        let mut state = self.seed.get() | 1;
        let threshold = (self.keep * u32::MAX as f32) as u32;
        for i in 0..self.x.len() {
            if step(&mut state) >= threshold {
                self.x[i] = Half::default();
            }
        }
        self.seed.set(state);
    }
}

#[vertex(name = "user::CrossEntropy", requires(logits.len() > 0))]
struct CrossEntropy {
    #[edge(align = 8)]
    logits: Input<[Half]>,
    #[edge(values = 0..logits.len())]
    label: Input<u32>,
    loss: Output<f32>,
}

#[vertex]
impl CrossEntropy {
    fn compute(&self) -> bool {
        let peak = self.logits.iter().map(Half::widen).fold(f32::NEG_INFINITY, f32::max);
        let total = lanes(self.logits.len()).sum(|i| (self.logits[i].widen() - peak).exp());
        let loss = total.ln() + peak - self.logits[self.label.get() as usize].widen();
        self.loss.set(loss);
        loss.is_finite()
    }
}
