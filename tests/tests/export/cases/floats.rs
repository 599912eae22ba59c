//! The methods of floats, halves and short vectors.

use std::cmp::Ordering;

use vertex_runtime::{numbers::Packed, prelude::*};

/// Which NaN it is depends on the host.
#[vertex]
fn bits(value: f32) -> u32 {
    if value.is_nan() { 1 } else { value.to_bits() }
}

#[vertex(name = "table::OfFloat", instances([f32, Half]))]
struct OfFloat<T: Float> {
    #[edge(len = 2)]
    x: Input<[T]>,
    #[edge(len = 32)]
    out: InOut<[u32]>,
}

#[vertex]
impl<T: Float> OfFloat<T> {
    fn compute(&self) {
        let values = [self.x[0], self.x[1], T::ZERO, -T::ONE, T::MIN, T::MAX, T::INFINITY, T::NEG_INFINITY];
        for a in values {
            for b in [self.x[1], T::from_f32(0.1), T::from_f32(f32::NAN), T::from_f32(a.widen() * 3.0)] {
                let results = [a.recip(), a.sqrt(), a.rsqrt(), a.floor(), a.ceil(), a.erf(), a.exp(), a.ln(), a.sin()];
                let more = [a.cos(), a.tanh(), a.powf(b), a.min(b), b.max(a), a.abs(), -a, a.clamp(-T::ONE, T::ONE)];
                let casts =
                    [a.narrow::<Half>().to_bits().into(), a.cast::<i8>() as u32, b.cast(), b.cast::<bool>().into()];
                let all = results.into_iter().chain(more).map(|value| bits(value.widen())).chain(casts);
                for (at, value) in all.chain([b.is_nan() as u32, (a.cast::<i64>() >> 20) as u32]).enumerate() {
                    self.out[at] = self.out[at].wrapping_mul(31) ^ value;
                }
            }
        }
    }
}

#[vertex(name = "table::OfSingle")]
struct OfSingle {
    #[edge(len = 2)]
    x: Input<[f32]>,
    #[edge(len = 48)]
    out: InOut<[u32]>,
}

#[vertex]
impl OfSingle {
    fn compute(&self) {
        for a in [self.x[0], self.x[1] / 4.0, 2.5, -0.0, f32::EPSILON, f32::MIN_POSITIVE, f32::INFINITY] {
            let (b, mut at) = (self.x[1], 0);
            let mut put = |value: f32| {
                self.out[at] = self.out[at].wrapping_mul(31) ^ bits(value);
                at += 1;
            };
            for value in
                [a.round(), a.round_ties_even(), a.trunc(), a.fract(), a.signum(), a.to_degrees(), a.to_radians()]
            {
                put(value);
            }
            for value in [a.exp2(), a.exp_m1(), a.ln_1p(), a.log2(), a.log10(), a.tan(), a.asin(), a.acos(), a.atan()] {
                put(value);
            }
            for value in [a.sinh(), a.cosh(), a.cbrt(), a.atan2(b), a.hypot(b), a.copysign(b), a.rem_euclid(b), a % b] {
                put(value);
            }
            put(a.powi(b as i32 % 9));
            put(a.powi(5));
            put(a.mul_add(b, 0.1));
            put(Half::nearest(a * 3e4));
            put(Half::from_bits((a * 3000.0) as u16).to_f32() + f32::from_bits(a.to_bits() >> 2));
            put(f32::from(a.is_finite()) + 2.0 * f32::from(a.is_infinite()) + 4.0 * f32::from(Half::NAN.is_nan()));
            put(f32::from(a.is_sign_negative()) + 2.0 * f32::from(a.is_sign_positive()));
            let order = a.total_cmp(&b);
            let tests = [order.is_lt(), order.is_le(), order.is_gt(), order.is_ge(), order.is_eq()];
            put(tests.iter().fold(0.0, |all, &holds| 2.0 * all + f32::from(holds)));
            put(order.reverse() as i8 as f32 + 3.0 * Ordering::Equal.then(order) as i8 as f32);
            put(a.partial_cmp(&b.sqrt()).map_or(9.0, |order| order as i8 as f32));
        }
    }
}

#[vertex(name = "table::OfPacked")]
struct OfPacked {
    #[edge(align = 8, len = 8)]
    halves: InOut<[Half]>,
    #[edge(align = 8, len = 4)]
    floats: InOut<[f32]>,
    #[edge(align = 8, len = 4)]
    shorts: Output<[i16]>,
}

#[vertex]
impl OfPacked {
    fn compute(&self) {
        let (halves, pairs) = (self.halves.cast::<Half4>(), self.floats.cast::<Float2>());
        let mut wide = halves[0].widen() * self.floats.cast::<Float4>()[0] - Float4::splat(0.25);
        wide[1] += 1.0;
        halves[1] += -wide.narrow::<Half>() * halves[0] / Half::from_f32(3.0);
        let [a, b]: [f32; 2] = (pairs[0] + pairs[1] * 0.1).into();
        pairs[0] = Packed([b, a]);
        pairs[1][0] = wide.0[3];
        self.halves.cast::<Half2>()[0] *= Half2::from([self.halves[5], self.halves[6]]);
        self.shorts.cast::<Packed<i16, 4>>()[0] = (wide * 1e4).cast();
    }
}
