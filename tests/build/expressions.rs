//! Random expressions of integers, halves and floats, with no more parentheses than Rust needs.
//!
//! Their operands change a local and an edge that other operands read, so the order of evaluation shows in the result.
//! None can overflow or divide by zero, which would stop the launch.

const VERTICES: usize = 4;
const EXPRESSIONS: usize = 40;
const DEPTH: u32 = 4;
const INTEGERS: [&str; 9] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize"];

/// Rust's levels of precedence, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Atom,
}

struct Expr(String, Level);

impl Expr {
    fn at(&self, least: Level) -> String {
        if self.1 >= least { self.0.clone() } else { format!("({})", self.0) }
    }

    fn binary(&self, symbol: &str, level: Level, right: &Self) -> Self {
        // Comparisons do not chain, and `as T <` would start a list of generic arguments.
        let is_ambiguous =
            self.1 == level && level == Level::Comparison || symbol.starts_with('<') && self.0.contains(" as ");
        let right = if right.1 > level { right.0.clone() } else { right.at(Level::Atom) };
        Self(format!("{} {symbol} {right}", self.at(if is_ambiguous { Level::Atom } else { level })), level)
    }

    fn method(&self, call: &str) -> Self {
        atom(format!("{}.{call}", self.at(Level::Atom)))
    }

    fn cast(&self, ty: &str) -> Self {
        Self(format!("{} as {ty}", self.at(Level::Cast)), Level::Cast)
    }

    fn prefix(&self, symbol: &str) -> Self {
        Self(format!("{symbol}{}", self.at(Level::Prefix)), Level::Prefix)
    }
}

fn atom(text: impl Into<String>) -> Expr {
    Expr(text.into(), Level::Atom)
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn choice(&mut self, depth: u32, mut branch: impl FnMut(&mut Self) -> Expr) -> Expr {
        atom(format!("(if {} {{ {} }} else {{ {} }})", self.truth(depth).0, branch(self).0, branch(self).0))
    }

    fn integer(&mut self, ty: &'static str, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.below(8) {
                0 => atom(format!("{}_{ty}", self.below(128))),
                1 => atom(format!("{ty}::{}", self.pick(&["MIN", "MAX"]))),
                2 => atom("state").cast(ty),
                3 => atom("self.shared[0]").cast(ty),
                _ => atom(self.pick(&["a", "b", "c"])).cast(ty),
            };
        };
        let (other, mut own) = (self.pick(&INTEGERS), |this: &mut Self| this.integer(ty, depth));
        // Two of these can be added, subtracted or multiplied in any type.
        let small = |expr: Expr| expr.binary("%", Level::Product, &atom("11"));
        match self.below(16) {
            0 | 1 => self.integer(other, depth).cast(ty),
            2 => own(self).binary("^", Level::BitXor, &small(own(self)).binary("+", Level::Sum, &atom("3"))),
            3 => small(own(self)).binary("+", Level::Sum, &small(own(self))),
            4 => small(own(self)).binary("*", Level::Product, &small(own(self))),
            5 => {
                let divisor = own(self).binary("&", Level::BitAnd, &atom("63")).binary("|", Level::BitOr, &atom("1"));
                own(self).binary(self.pick(&["/", "%"]), Level::Product, &divisor)
            }
            6 | 7 => {
                let (symbol, level) = self.pick(&[("&", Level::BitAnd), ("|", Level::BitOr), ("^", Level::BitXor)]);
                own(self).binary(symbol, level, &own(self))
            }
            8 | 9 => {
                let bits = ty[1..].parse().unwrap_or(32);
                let places = self.integer(other, depth).binary("&", Level::BitAnd, &atom((bits - 1).to_string()));
                own(self).binary(self.pick(&["<<", ">>"]), Level::Shift, &places)
            }
            10 if ty.starts_with('i') => small(own(self)).prefix("-").binary("-", Level::Sum, &small(own(self))),
            10 => own(self).prefix("!"),
            11 => {
                let method = self.pick(&["wrapping_add", "wrapping_sub", "wrapping_mul", "saturating_add", "min"]);
                own(self).method(&format!("{method}({})", own(self).0))
            }
            12 => self.choice(depth, &mut own),
            13 if self.below(2) == 0 => self.truth(depth).cast(ty),
            13 => self.half(depth).method("widen()").binary("*", Level::Product, &atom("37.5")).cast(ty),
            _ => self.effect(depth).cast(ty),
        }
    }

    /// A `u32` that changes what other operands read.
    fn effect(&mut self, depth: u32) -> Expr {
        let value = self.integer("u32", depth).0;
        atom(match self.below(5) {
            0 => format!("({{ state = {value}; state }})"),
            1 => format!("({{ state ^= {value}; 5_u32 }})"),
            2 => "bump(&mut state)".to_owned(),
            3 => format!("self.exchange({value})"),
            _ => format!("({{ self.shared[bump(&mut state) as usize % 2] ^= {value}; state }})"),
        })
    }

    fn half(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.below(4) {
                0 => atom(format!("Half::from_f32({})", self.pick(&["0.1", "-3.3", "1e-5", "700.7", "1e6"]))),
                at => atom(format!("self.halves[{}]", at - 1)),
            };
        };
        match self.below(9) {
            0..4 => {
                let (symbol, level) =
                    self.pick(&[("+", Level::Sum), ("-", Level::Sum), ("*", Level::Product), ("/", Level::Product)]);
                self.half(depth).binary(symbol, level, &self.half(depth))
            }
            4 => self.half(depth).prefix("-"),
            5 => self.half(depth).method(&format!("{}({})", self.pick(&["min", "max"]), self.half(depth).0)),
            6 => self.choice(depth, |this| this.half(depth)),
            7 => {
                let [a, b, c] = [(); 3].map(|()| self.half(depth).method("widen()"));
                a.binary("*", Level::Product, &atom("0.3"))
                    .binary("*", Level::Product, &b)
                    .binary("+", Level::Sum, &c)
                    .method("narrow::<Half>()")
            }
            _ => {
                let ty = self.pick(&INTEGERS[..8]);
                self.integer(ty, depth).method("cast::<Half>()")
            }
        }
    }

    fn truth(&mut self, depth: u32) -> Expr {
        let (ty, symbol) = (self.pick(&INTEGERS), self.pick(&["==", "!=", "<", "<=", ">", ">="]));
        match (self.below(7), depth.checked_sub(1)) {
            (0, Some(depth)) => self.truth(depth).binary("&&", Level::And, &self.truth(depth)),
            (1, Some(depth)) => self.truth(depth).binary("||", Level::Or, &self.truth(depth)),
            (2, Some(depth)) => self.truth(depth).prefix("!").binary("^", Level::BitXor, &self.truth(depth)),
            (3, _) => self.half(depth).binary(symbol, Level::Comparison, &self.half(depth)),
            _ => self.integer(ty, depth).binary(symbol, Level::Comparison, &self.integer(ty, depth)),
        }
    }
}

pub fn vertices(seed: u64) -> String {
    let mut random = Random(seed);
    let mut vertex = |number: usize| {
        let statement = |at: usize| match INTEGERS.get(at % 12) {
            Some(ty) => format!("        self.out[{at}] = {};\n", random.integer(ty, DEPTH).cast("u64").0),
            None => format!("        self.out[{at}] = bits({});\n", random.half(DEPTH).0),
        };
        let statements: String = (0..EXPRESSIONS).map(statement).collect();
        format!(
            "
#[vertex(name = \"generated::Expressions{number}\")]
struct Expressions{number} {{
    #[edge(len = 3)]
    integers: Input<[i64]>,
    #[edge(len = 3)]
    halves: Input<[Half]>,
    #[edge(len = 2)]
    shared: InOut<[u32]>,
    #[edge(len = {EXPRESSIONS})]
    out: Output<[u64]>,
}}

#[vertex]
impl Expressions{number} {{
    fn compute(&self) {{
        let (a, b) = (self.integers[0], self.integers[1].wrapping_mul(0x1E37_79B9_7F4A_7C15));
        let (c, mut state) = (self.integers[2].wrapping_mul(4099), 1_u32);
{statements}    }}

    fn exchange(&self, value: u32) -> u32 {{
        let old = self.shared[0];
        self.shared[0] = value;
        old
    }}
}}
"
        )
    };
    let helpers = "
#[vertex]
fn bump(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(69_069).wrapping_add(1);
    *state >> 8
}

/// Which NaN it is depends on the host.
#[vertex]
fn bits(value: Half) -> u64 {
    if value.is_nan() { 0x7E00 } else { value.to_bits().into() }
}
";
    (0..VERTICES).map(&mut vertex).collect::<String>() + helpers
}
