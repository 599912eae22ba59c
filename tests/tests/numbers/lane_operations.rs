//! Each operation on lanes gives the bits of the same operation on one element.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use vertex_runtime::{
    lanes::InstructionSet,
    numbers::{HostElement, Values},
    prelude::*,
};
use vertex_tests::{assert_same_bits, every_way};

const LEN: usize = 333;

/// Random encodings after every pair of `special` values.
fn operands<T: Element>(special: &[T]) -> (Vec<T>, Vec<T>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let pairs = special.iter().flat_map(|&a| special.iter().map(move |&b| (a, b)));
    let any = std::iter::repeat_with(|| {
        [random.next_u64(), random.next_u64()].map(|bits| T::read(&bits.to_le_bytes())).into()
    });
    pairs.chain(any).take(LEN).unzip()
}

/// A named function of two elements, at the position of the row that a vertex computes it in.
type Model<T> = (&'static str, fn(T, T) -> T);

fn check<T: Element + HostElement>(vertex: &str, special: &[T], models: &[Model<T>]) {
    let (a, b) = operands(special);
    let binding =
        Binding::named(&format!("{vertex}<{}>", T::TYPE)).unwrap().set("a", Values::new(&a)).set("b", Values::new(&b));
    let results = every_way::<T>(&binding, "results");
    assert_eq!(results.len(), models.len() * LEN);
    for (row, (name, model)) in results.chunks(LEN).zip(models) {
        let expected: Vec<T> = a.iter().zip(&b).map(|(&a, &b)| model(a, b)).collect();
        assert_same_bits(row, &expected, &format!("{name} of {}", T::TYPE));
    }
}

#[vertex(instances([f32, Half]))]
struct FloatOperations<T: Float> {
    a: Input<[T]>,
    b: Input<[T]>,
    #[edge(len = 24 * a.len())]
    results: Output<[T]>,
}

#[vertex]
impl<T: Float> FloatOperations<T> {
    fn compute(&self) {
        lanes(self.a.len()).each(|i| {
            let (a, b) = (self.a[i], self.b[i]);
            let arithmetic =
                [a + b, a - b, a * b, a / b, -a, a.abs(), a.min(b), a.max(b), a.sqrt(), a.rsqrt(), a.floor(), a.ceil()];
            let maths = [a.exp(), a.ln(), a.sin(), a.cos(), a.tanh(), a.erf(), a.powf(b)];
            let chosen = [a.eq(b), a.ne(b), a.le(b), a.gt(b), a.is_nan() ^ a.ge(b)].map(|mask| mask.select(a, T::ONE));
            for (row, result) in arithmetic.into_iter().chain(maths).chain(chosen).enumerate() {
                self.results[row * self.a.len() + i] = result;
            }
        });
    }
}

fn check_floats<T: Float + HostElement>() {
    let special = [0.0, -0.0, 1.0, -2.5, 6e-8, 1e-42, 65504.0, f32::MAX, f32::NAN].map(Float::narrow::<T>);
    let infinity = T::read(&if size_of::<T>() == 2 { 0x7C00 } else { f32::INFINITY.to_bits() }.to_le_bytes());
    let models: [Model<T>; 24] = [
        ("+", |a, b| a + b),
        ("-", |a, b| a - b),
        ("*", |a, b| a * b),
        ("/", |a, b| a / b),
        ("neg", |a, _| -a),
        ("abs", |a, _| a.abs()),
        ("min", T::min),
        ("max", T::max),
        ("sqrt", |a, _| a.sqrt()),
        ("rsqrt", |a, _| a.rsqrt()),
        ("floor", |a, _| a.floor()),
        ("ceil", |a, _| a.ceil()),
        ("exp", |a, _| a.exp()),
        ("ln", |a, _| a.ln()),
        ("sin", |a, _| a.sin()),
        ("cos", |a, _| a.cos()),
        ("tanh", |a, _| a.tanh()),
        ("erf", |a, _| a.erf()),
        ("powf", T::powf),
        ("==", |a, b| if a == b { a } else { T::ONE }),
        ("!=", |a, b| if a != b { a } else { T::ONE }),
        ("<=", |a, b| if a <= b { a } else { T::ONE }),
        (">", |a, b| if a > b { a } else { T::ONE }),
        ("is_nan ^ >=", |a, b| if a.is_nan() ^ (a >= b) { a } else { T::ONE }),
    ];
    check("FloatOperations", &[&special[..], &[infinity, -infinity]].concat(), &models);
}

#[test]
fn floats_and_halves() {
    check_floats::<f32>();
    check_floats::<Half>();
}

#[vertex(instances([u8, i8, u16, i16, u32, i32, u64, i64]))]
struct IntegerOperations<T: Integer> {
    a: Input<[T]>,
    b: Input<[T]>,
    #[edge(len = 16 * a.len())]
    results: Output<[T]>,
}

#[vertex]
impl<T: Integer> IntegerOperations<T> {
    fn compute(&self) {
        lanes(self.a.len()).each(|i| {
            let (a, b) = (self.a[i], self.b[i]);
            // The least value has no magnitude, and its quotient by -1 overflows.
            let safe = a.max(T::MIN + T::ONE);
            let wrapping = [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), safe / b];
            let bitwise = [a & b, a | b, a ^ b, !a, a.wrapping_shl(b), a.wrapping_shr(b), a.min(b), safe.abs()];
            let by_float = (a.cast::<f32>() * -1.5).cast();
            let converted =
                [by_float, a.cast::<Half>().cast(), a.cast::<i8>().cast(), a.cast::<bool>().to_mask().select(b, a)];
            for (row, result) in wrapping.into_iter().chain(bitwise).chain(converted).enumerate() {
                self.results[row * self.a.len() + i] = result;
            }
        });
    }
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        #[test]
        fn $integer() {
            let models: [Model<$integer>; 16] = [
                ("+", $integer::wrapping_add),
                ("-", $integer::wrapping_sub),
                ("*", $integer::wrapping_mul),
                ("/", |a, b| if b == 0 { 0 } else { a.max($integer::MIN + 1) / b }),
                ("&", |a, b| a & b),
                ("|", |a, b| a | b),
                ("^", |a, b| a ^ b),
                ("!", |a, _| !a),
                ("<<", |a, b| a.wrapping_shl(i128::from(b) as u32)),
                (">>", |a, b| a.wrapping_shr(i128::from(b) as u32)),
                ("min", Ord::min),
                ("abs", |a, _| i128::from(a.max($integer::MIN + 1)).unsigned_abs() as $integer),
                ("by way of float", |a, _| (a as f32 * -1.5) as $integer),
                ("by way of half", |a, _| Half::from_f32(a as f32).to_f32() as $integer),
                ("by way of i8", |a, _| i128::from(i128::from(a) as i8) as $integer),
                ("by way of bool", |a, b| if a != 0 { b } else { a }),
            ];
            check("IntegerOperations", &[0, 1, 7, !0, $integer::MIN, $integer::MAX], &models);
        }
    )*};
}

integers!(u8 i8 u16 i16 u32 i32 u64 i64);

/// Counts the floats from `first` on whose `rsqrt` is not `1.0 / x.sqrt()`, in each half of the lanes.
#[vertex]
struct RootErrors {
    first: u32,
    count: usize,
    step: u32,
    errors: Output<u32>,
}

#[vertex]
impl RootErrors {
    fn compute(&self) {
        let errors = lanes(self.count).sum(|i| {
            let encodings = ((i.values() >> 1 & !15 | i.values() & 15) * self.step + self.first).to_array();
            let x = Lanes::from_fn(|lane| f32::from_bits(encodings[lane]));
            x.rsqrt().ne(1.0 / x.sqrt()).select(1, 0)
        });
        self.errors.set(errors);
    }
}

fn root_errors(first: u32, floats: usize, step: u32) -> Result<u32, Error> {
    let mut tile = Tile::default().with(Settings { instruction_set: InstructionSet::default(), ..Mode::Fast.into() });
    let launch = tile.bind(RootErrors::binding().first(first).count(2 * floats).step(step))?;
    tile.run(&launch)?;
    Ok(tile.read(launch.errors)[0])
}

#[test]
fn rsqrt_rounds_both_steps_correctly() -> Result<(), Error> {
    // Roots with a mantissa of all ones come from just below a power of four.
    assert_eq!(root_errors(4_f32.to_bits() - 4096, 8192, 1)?, 0);
    assert_eq!(root_errors(0, 1 << 17, 16_301)?, 0);
    // The floats from 1 to 4 give every mantissa of a root. An unoptimised build takes a sample.
    let step = if cfg!(debug_assertions) { 127 } else { 1 };
    assert_eq!(root_errors(1_f32.to_bits(), (1 << 24) / step, step as u32)?, 0);
    Ok(())
}
