//! What is not known to mean the same is refused, all at once, each with its line and a remedy.
//!
//! A line that must be refused ends in a comment with some words of the refusal. No other line may be.
#![allow(clippy::all, unused, reason = "the bodies are only read")]

use vertex_runtime::{
    export::{self, ExportError},
    prelude::*,
    registry,
};

const SOURCE: &str = include_str!("refusals.rs");
const NOTHING: usize = usize::MAX; // refused: 64 bits

fn unmarked(index: usize, x: f32) -> f32 {
    let near_miss = (index / 2 - index % 2) as f32 + x.sqrt();
    let wide = index * 2_654_435_761; // refused: not marked
    let last = usize::MAX; // refused: 64 bits
    x.exp() // refused: not marked
}

#[vertex]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) } // refused: calls itself
}

#[vertex]
fn borrowed(n: u32) -> impl Iterator<Item = u32> {
    let mut total = 0;
    (0..n).map(move |it| std::mem::replace(&mut total, it)) // refused: may change
}

trait Halve {
    fn midpoint(self, other: Self) -> Self;
}

impl Halve for u8 {
    fn midpoint(self, _: Self) -> Self {
        0
    }
}

struct Guard(u32); // refused: destructor

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Padded(u8, u32);

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Uneven(Float2, f32);

#[derive(Clone, Copy, PartialEq)]
struct Pair(u32, u32);

#[vertex(name = "refused::Everything")]
struct Everything {
    x: InOut<[f32]>,
    n: u32,
}

#[vertex]
#[rustfmt::skip]
impl Everything {
    fn compute(&self) {
        self.types();
        self.names();
        self.lanes();
        self.effects();
        self.x[0] = unmarked(1, 2.0) + factorial(self.n) as f32 + borrowed(3).count() as f32;
    }

    fn types(&self) {
        let double = self.x[0] as f64; // refused: f64
        let list = vec![1, 2]; // refused: heap
        let collected: Vec<u32> = Vec::new(); // refused: heap
        let text = "text"; // refused: text
        let wide = 1_u128; // refused: u128
        let sentinel = NOTHING;
        let inferred: usize = self.x[0] as _; // refused: 64 bits
        let product = 100_000_usize * 100_000 % 7; // refused: does not fit
        let size = size_of::<usize>(); // refused: size
        let whole = self.x.cast::<Padded>()[0]; // refused: padding
        let member = self.x.cast::<Padded>()[0].1;
        let uneven = self.x.cast::<Uneven>(); // refused: same size
    }

    fn names(&self) {
        let unknown = self.x.iter().size_hint(); // refused: not in the export's table
        let hidden = 1_u8.midpoint(2); // refused: your trait `Halve`
        let by_name = self.x.iter().map(f32::exp); // refused: passed by name
        let near_miss = self.x.iter().map(f32::abs);
        let of_constant = 10_f32.powf(self.x[0]); // refused: on a constant
        let near_miss = f32::powf(10.0, self.x[0]) + 2_f32.sqrt();
        let elsewhere = codelets::normalise_image::pack_pixels; // refused: not a constant
        let outside = std::hint::black_box(1); // refused: not in the export's table
        let bits = self.random(0); // refused: random
        println!("{}", self.n); // refused: printing
        #[cfg(debug_assertions)] // refused: `#[cfg]`
        self.x.set(0, 1.0);
        let ref borrowed = self.n; // refused: `ref`
        let ((a, 0) | (_, a)) = (self.n, self.n); // refused: alternatives
        let same = Pair(1, 2) == Pair(2, 1); // refused: `==`
    }

    fn lanes(&self) {
        let all = Lanes::splat(1.0_f32).to_array(); // refused: 32 lanes
        let numbered = Lanes::from_fn(|lane| lane as u32); // refused: 32 lanes
        let eight = Lanes::cycle([1_u8; 8]); // refused: divide 4
        let kept = lanes(4).fold(0.0, |kept, i| kept + self.x[i]).abs(); // refused: 32 lanes
        lanes(4).each(|i| assert!(self.x[i].is_nan().count() == 0)); // refused: 32 lanes
    }

    fn fallen_back(&self) -> bool {
        let tenth = 0.1; // refused: f64
        tenth > 0.2
    }

    fn effects(&self) {
        self.fallen_back();
        let guard = Guard(1);
        [(1, 2)].sort_unstable_by(|a, b| a.0.cmp(&b.0)); // refused: ties
        let mut evens = (0..4).step_by(2);
        evens = (0..6).step_by(2); // refused: cannot assign
        let (mut halves, mut at) = ([Half::ZERO; 2], 0);
        halves[at] += { at = 1; Half::ONE }; // refused: affect each other
    }
}

#[test]
fn each_refusal_has_its_line_and_a_remedy() {
    let instance = registry::find("refused::Everything").unwrap();
    let Err(ExportError::Refused(refusals)) = export::codelets(&[instance], Target::Ipu2) else { panic!("it exports") };
    let mut wrong = Vec::new();
    for (line, text) in (1..).zip(SOURCE.lines()) {
        let found: Vec<_> = refusals.iter().filter(|refusal| refusal.location.line == line).collect();
        let is_right = match text.split_once(concat!("// ", "refused: ")) {
            Some((_, words)) => found.iter().any(|it| it.message.contains(words) && !it.remedy.is_empty()),
            None => found.is_empty(),
        };
        wrong.extend(
            (!is_right)
                .then(|| format!("{line}: {text}\n{:?}", found.iter().map(|it| &it.message).collect::<Vec<_>>())),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(export::cpp(&[instance], Target::Ipu2).is_ok());
}

macro_rules! made {
    ($factor:expr) => {
        #[vertex(name = "refused::Made")]
        struct Made {
            x: InOut<f32>,
        }

        #[vertex]
        impl Made {
            fn compute(&self) {
                self.x.set(self.x.get() * $factor);
            }
        }
    };
}

made!(1.0 + 2.0);

#[test]
fn a_vertex_that_a_macro_makes_is_refused() {
    let error = export::check("refused::Made").unwrap_err().to_string();
    assert!(error.contains("outside any macro") && error.contains("refusals.rs"), "{error}");
}
