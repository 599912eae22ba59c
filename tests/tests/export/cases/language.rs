//! Rust's own constructs, written to trip a translator.

use vertex_runtime::prelude::*;

use self::geometry::{Point, Shape, norm as length};

mod geometry {
    use std::ops::{Add, AddAssign, Mul, Neg};

    #[derive(Clone, Copy, Default)]
    pub struct Point<T> {
        pub x: T,
        pub y: T,
    }

    impl Point<f32> {
        pub const ORIGIN: Self = Self { y: -1.0, x: 0.5 };

        pub fn scale(&mut self, by: f32) -> &mut Self {
            *self = *self * by;
            self
        }
    }

    impl Add for Point<f32> {
        type Output = Self;

        fn add(self, other: Self) -> Self::Output {
            Self { x: self.x + other.x, y: self.y + other.y }
        }
    }

    impl AddAssign for Point<f32> {
        fn add_assign(&mut self, other: Self) {
            *self = *self + other;
        }
    }

    impl Mul<f32> for Point<f32> {
        type Output = Self;

        fn mul(self, by: f32) -> Self {
            Self { x: self.x * by, y: self.y * by }
        }
    }

    impl Neg for Point<f32> {
        type Output = Self;

        fn neg(self) -> Self {
            self * -1.0
        }
    }

    #[derive(Clone, Copy)]
    pub enum Shape {
        Empty,
        Circle(f32),
        Box { corner: Point<f32>, sides: (f32, f32) },
    }

    pub fn norm(Point { x, y }: &Point<f32>) -> f32 {
        (x * x + y * y).sqrt()
    }
}

/// It has the name of the one that is imported, and is not called.
#[vertex]
#[expect(dead_code)]
fn norm(_: &Point<f32>) -> f32 {
    0.0
}

#[vertex(name = "language::Records")]
struct Records {
    #[edge(len = 4)]
    x: Input<[f32]>,
    #[edge(len = 6, allow(non_finite))]
    out: Output<[f32]>,
}

#[vertex]
impl Records {
    fn compute(&self) {
        let mut point = Point { y: self.x[0], ..Point::ORIGIN };
        point.scale(2.0).scale(self.x[1]).x += 1.0;
        point += -Point { x: self.x[2], ..Default::default() };
        let shapes = [Shape::Circle(self.x[3]), Shape::Box { sides: (1.0, self.x[0]), corner: point }, Shape::Empty];
        for (at, shape) in shapes.iter().enumerate() {
            self.out[at] = match shape {
                Shape::Circle(radius) if *radius > 0.0 => radius * std::f32::consts::PI,
                Shape::Box { corner, sides: (_, height) } => length(corner) + height,
                Shape::Circle(_) | Shape::Empty => -1.0,
            };
        }
        // A reference outlives the turn of the loop that made it.
        let pairs = [(1, point), (2, Point::ORIGIN), (3, point * 0.5)];
        let mut best = &pairs[0].1;
        for (_, candidate) in &pairs {
            if length(candidate) < length(best) {
                best = candidate;
            }
        }
        self.out[3] = best.y;
        let mut grid = [[0.0; 2]; 3];
        for (row, values) in grid.iter_mut().enumerate() {
            let [left, right] = values;
            (*left, *right) = (self.x[row], self.x[row + 1]);
        }
        let copy = grid;
        grid[1][0] = 9.0;
        self.out[4] = grid.iter().flat_map(|row| row.iter()).sum::<f32>() - copy[1][0];
        let weights: &[f32] = if self.x[0] > 0.0 { &[1.0, 2.0] } else { &[3.0, 4.0, 5.0] };
        self.out[5] = weights.iter().zip(self.x).map(|(weight, x)| weight * x).sum();
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Low = 3,
    Middle,
    High = 10,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(u32)]
enum Flag {
    Top = 1 << 31,
    Bottom = 1,
}

#[vertex]
fn squared<T: Float>(value: T) -> T {
    value * value
}

#[vertex]
fn primes(are_odd: bool) -> &'static [u32] {
    if are_odd { &[3, 5, 7] } else { &[2, 3] }
}

#[vertex]
fn applied(count: u32, function: impl Fn(u32) -> u32) -> u32 {
    (0..count).map(|it| function(it)).map(&function).sum()
}

const fn squares() -> [u16; 20] {
    let (mut table, mut at) = ([0; 20], 0);
    while at < 20 {
        table[at] = (at * at) as u16;
        at += 1;
    }
    table
}

const SQUARES: [u16; 20] = squares();
const STEPS: &[(i8, f32)] = &[(-128, 1e-3), (5, f32::NEG_INFINITY)];
static THIRD: f64 = 1.0 / 3.0;
const WIDTH: usize = 2 * WORKERS;

#[vertex]
fn halved_twice(value: u32) -> Option<u32> {
    let halve = |value: u32| (value % 2 == 0).then_some(value / 2);
    Some(halve(halve(value)?)? + 1)
}

#[vertex]
fn multiples(of: u32) -> impl Iterator<Item = u32> {
    (1..4).map(move |it| it * of)
}

#[vertex]
fn twice<F>(mut action: F)
where
    F: FnMut(u32),
{
    action(1);
    action(2);
}

#[vertex(name = "language::Control", instances([0, 3]))]
struct Control<const SKIPPED: usize> {
    #[edge(len = 8)]
    x: Input<[u8]>,
    #[edge(len = 24)]
    out: InOut<[u32]>,
}

#[vertex]
impl<const SKIPPED: usize> Control<SKIPPED> {
    const KEPT: usize = 8 - SKIPPED;

    fn compute(&self) -> bool {
        let (x, out) = (|at: usize| u32::from(self.x[at % 8]), self.out);
        'rows: for row in 0..4 {
            for column in (0..row + 2).rev() {
                match x(row + column) {
                    0 => break 'rows,
                    1..=3 | 9 => continue 'rows,
                    4 => continue,
                    5 => break,
                    big @ 12.. => out[0] ^= big,
                    other => out[1] = out[1].wrapping_add(other),
                }
            }
            out[2] ^= 1 << row;
        }
        let mut at = SKIPPED;
        out[3] = loop {
            at += 1;
            if x(at) > 9 || at >= Self::KEPT {
                break x(at) * 2;
            }
        };
        out[4] = 'found: {
            for at in 0..=7 {
                if x(at) == 7 {
                    break 'found at as u32;
                }
            }
            99
        };
        let mut value = Some(x(0) * 16 + 4);
        while let Some(rest) = value
            && let Some(next) = halved_twice(rest)
            && next > 1
        {
            value = Some(next);
        }
        out[5] = value.unwrap();
        // The end of a range is taken once, and its variable is a copy.
        let mut end = x(1) as usize % 5;
        for mut at in 0..end {
            end += 1;
            at *= 3;
            out[6] ^= at as u32;
        }
        out[7] = (u32::MAX - x(2)..u32::MAX).step_by(6).count() as u32;
        for near in (u32::MAX - x(2)..u32::MAX).step_by(6) {
            out[8] ^= near;
        }
        let level = if x(3) < 5 {
            Level::Low
        } else if x(3) < 10 {
            Level::Middle
        } else {
            Level::High
        };
        out[9] = level as u32
            + 100 * u32::from(level > Level::Low)
            + 1000 * u32::from(matches!(level, Level::High if x(4) > 2));
        out[10] = u32::from(SQUARES[x(5) as usize % SQUARES.len()]) + (STEPS[x(5) as usize % 2].0 as u32 >> 28);
        out[11] = (THIRD as f32 * x(6) as f32).to_bits() + [1_u32; WIDTH].iter().sum::<u32>();
        out[12] = multiples(x(7)).sum();
        let mut total = 0;
        twice(|it| total = total * 10 + it);
        let mut counter = move || {
            total += 1;
            total
        };
        out[13] = counter() * 1000 + counter() + total;
        let (mut a, mut b, late);
        (a, b) = (x(0), x(1));
        (a, b) = (b, a + b);
        if a > b / 2 {
            late = a;
        } else {
            late = 3_000_000_000 as u64 as u32;
        }
        let a = a + 1;
        let a = {
            let b = a * 2;
            b + a
        };
        out[14] = late ^ a ^ b;
        // A literal is an `i32` unless something else decides, however much later.
        let (wide, narrow) = (200 + 100, 200);
        out[15] = (wide as u8) as u32 + (!narrow >> 1) as u32 + u32::from(self.x[0].min(narrow));
        self.out.set(16 + at % 2, {
            at += 1;
            at as u32
        });
        let Some(first) = (0..8).find(|&at| x(at) > 3) else { return true };
        assert_ne!(x(first), 0, "it is over {}", 3);
        out[18] = first as u32;
        // Only `f32` is both a float of Rust's and an element.
        out[19] = squared(4097.0).cast::<u32>() ^ lanes(first).sum(|i| i.values().gt(1).select(3.3, 7.7)).cast::<u32>();
        out[20] =
            (if x(0) > 5 { Flag::Top } else { Flag::Bottom } as u64 >> 20) as u32 + u32::from(Flag::Top < Flag::Bottom);
        out[21] = primes(x(0) > 5)[1] + (0..3).flat_map(|_| [7, 8].iter()).sum::<u32>();
        out[22] = applied(x(1), |it| it + 1);
        true
    }
}

/// A carriage return, a backslash at the end of a line and `*/` stay in comments: \
#[vertex(name = "language::Names")]
struct Names {
    #[edge(len = 2, name = "those")]
    this: Input<[u32]>,
    own: u32,
    #[edge(len = 2)]
    out: Output<[u32]>,
}

const EOF: u32 = 3;
const NULL: u32 = 4;

#[derive(Clone, Copy)]
struct Vector {
    int: u32,
    int_: u32,
}

#[vertex]
fn assert(default: u32) -> u32 {
    default ^ EOF ^ NULL
}

#[vertex]
#[allow(non_snake_case)]
impl Names {
    fn compute(&self) {
        // This ends in a backslash \
        let (int, half, errno, r#for, größe, __x, vx) = (self.this[0], self.this[1], self.own, 1, 2, 3, 4);
        let (int_, int_2, uint8_t, workerId) = (int ^ 1, int ^ 2, half as u8, 7);
        let int = Vector { int: int_, int_: int_2 };
        assert!(vx == 4, "a line\nint broken; */ ??/");
        self.out[0] = assert(int.int) ^ int.int_.rotate_left(3) ^ errno ^ r#for ^ größe ^ __x ^ vx ^ workerId;
        self.out[1] = self.out() ^ u32::from(uint8_t);
    }

    fn out(&self) -> u32 {
        self.out[0] >> 1
    }
}

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Cell {
    flag: u8,
    count: u32,
    weights: [Half; 2],
}

/// A struct with padding is reached member by member, and memory is seen as two types.
#[vertex(name = "language::Members", requires(bytes.len() % 12 == 0, bytes.len() > 0))]
struct Members {
    #[edge(align = 4)]
    bytes: InOut<[u8]>,
}

#[vertex]
impl Members {
    fn compute(&self) {
        let (cells, floats, words) = (self.bytes.cast::<Cell>(), self.bytes.cast::<f32>(), self.bytes.cast::<u32>());
        for at in 0..cells.len() {
            cells[at].count ^= u32::from(cells[at].flag) + size_of::<Cell>() as u32;
            cells[at].weights[at % 2] = Half::ONE;
        }
        words[1] = 7;
        floats[1] = 2.0;
        words[0] = words[1];
    }
}
