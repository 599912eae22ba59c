//! C++ expressions as text, and what evaluating one may do.

use std::fmt;

use crate::export::body::tree::VariableId;

/// How tightly an expression binds. Shifts and bitwise operators are loosest, so they always get their parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Loose,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Postfix,
}

#[derive(Clone)]
pub(super) struct Code {
    pub text: String,
    precedence: Precedence,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Code {
    /// A name, a call, or anything else that needs no parentheses.
    pub fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), precedence: Precedence::Postfix }
    }

    pub fn call(function: &str, arguments: &[Self]) -> Self {
        Self::atom(format!("{function}({})", list(arguments)))
    }

    /// Text in which `($0 == 0)`, say, has parentheses only to show that it is no atom.
    pub fn from_template(text: String, is_parenthesised: bool) -> Self {
        if is_parenthesised {
            Self { text: text[1..text.len() - 1].to_owned(), precedence: Precedence::Loose }
        } else {
            Self::atom(text)
        }
    }

    /// Its text, in parentheses unless it binds as tightly as `least`.
    pub fn at(&self, least: Precedence) -> String {
        if self.precedence >= least { self.text.clone() } else { format!("({self})") }
    }

    pub fn prefix(&self, symbol: &str) -> Self {
        match (symbol, self.text.split_at_checked(1), self.precedence) {
            ("&", Some(("*", rest)), Precedence::Prefix) | ("*", Some(("&", rest)), Precedence::Prefix) => Self {
                text: rest.to_owned(),
                precedence: if rest.starts_with(['*', '&']) { Precedence::Prefix } else { Precedence::Postfix },
            },
            _ => Self { text: format!("{symbol}{}", self.at(Precedence::Postfix)), precedence: Precedence::Prefix },
        }
    }

    pub fn member(&self, name: &str) -> Self {
        Self::atom(match (self.text.strip_prefix('*'), self.precedence) {
            (Some(pointer), Precedence::Prefix) => format!("{pointer}->{name}"),
            _ => format!("{}.{name}", self.at(Precedence::Postfix)),
        })
    }

    pub fn index(&self, at: impl fmt::Display) -> Self {
        Self::atom(format!("{}[{at}]", self.at(Precedence::Postfix)))
    }

    pub fn binary(&self, symbol: &str, other: &Self) -> Self {
        use Precedence::*;
        let (precedence, left, right) = match symbol {
            "*" | "/" | "%" => (Product, Product, Prefix),
            "+" | "-" => (Sum, Sum, Product),
            "&&" => (And, And, And),
            "||" if self.precedence == Or => (Or, Or, Comparison),
            "||" => (Or, Comparison, Comparison),
            "==" | "!=" | "<" | "<=" | ">" | ">=" => (Comparison, Sum, Sum),
            _ => (Loose, Prefix, Prefix),
        };
        // clang takes `!a == b` and `!a & b` for slips.
        let left = if self.text.starts_with('!') && !matches!(precedence, And | Or) { Postfix } else { left };
        Self { text: format!("{} {symbol} {}", self.at(left), other.at(right)), precedence }
    }

    pub fn choose(&self, yes: &Self, no: &Self) -> Self {
        let [condition, yes, no] = [self, yes, no].map(|part| part.at(Precedence::Or));
        Self { text: format!("{condition} ? {yes} : {no}"), precedence: Precedence::Loose }
    }

    /// All of `tests`, or any of them, as `symbol` says. No tests are all true.
    pub fn join(symbol: &str, tests: impl IntoIterator<Item = Self>) -> Self {
        let needed = tests.into_iter().filter(|test| symbol == "||" || !test.is_true());
        needed.reduce(|all, test| all.binary(symbol, &test)).unwrap_or_else(|| Self::atom("true"))
    }

    pub fn is_true(&self) -> bool {
        self.text == "true"
    }
}

pub(super) fn list(items: &[impl fmt::Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// `statements` in braces.
pub(super) fn braced(statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.lines());
    let indented: String =
        lines.map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect();
    format!("{{\n{indented}}}")
}

/// What some code may do beyond giving a value. Each is an upper bound.
#[derive(Clone, Copy, Default)]
pub(super) struct Effects {
    /// It depends on something that can change.
    pub reads: bool,
    /// It writes to an edge, or through a reference.
    pub stores: bool,
    /// The outermost variable that it changes.
    pub assigns: Option<VariableId>,
    /// The outermost variable that it takes the address of.
    pub borrows: Option<VariableId>,
    pub has_lane_loop: bool,
}

impl Effects {
    pub fn writes(self) -> bool {
        self.stores || self.assigns.is_some()
    }

    pub fn add(&mut self, other: Self) {
        let outermost = |a: Option<_>, b: Option<_>| a.into_iter().chain(b).min();
        *self = Self {
            reads: self.reads || other.reads,
            stores: self.stores || other.stores,
            assigns: outermost(self.assigns, other.assigns),
            borrows: outermost(self.borrows, other.borrows),
            has_lane_loop: self.has_lane_loop || other.has_lane_loop,
        };
    }

    /// As they are seen from outside a function or a closure whose own variables start at `first`.
    pub fn outside(self, first: VariableId) -> Self {
        Self { assigns: self.assigns.filter(|&id| id < first), borrows: self.borrows.filter(|&id| id < first), ..self }
    }

    /// Whether it matters which of the two happens first.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes() && (other.reads || other.writes()) || self.reads && other.writes()
    }
}
