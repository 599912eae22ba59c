//! Why rewritten code stops a launch or reports, where the cause is known when it is rewritten.

use crate::{execution::stack, finding::Kind, text::counted};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::cpp) enum Reason {
    StackFull,
    TooDeep,
    FuelSpent,
    /// The construct, named as in "the launch reaches ..".
    Unsupported(String),
    Undefined(String),
    Assertion(String),
    /// The function that would end the program.
    Abort(String),
    Unreachable,
    /// The function that would use the heap.
    Heap(String),
    /// An access outside a local variable of so many bytes.
    OutsideLocal(u32),
    /// An index outside a vector of so many lanes.
    OutsideLanes(u32),
    BadCall,
    DivisionByZero,
    /// The operation whose signed result does not fit.
    SignedOverflow(&'static str),
    WideShift,
    DoublePrecision,
}

impl Reason {
    /// The reasons that the support IR names, with which every list of them starts.
    pub(super) const FIRST: [Self; 3] = [Self::StackFull, Self::TooDeep, Self::FuelSpent];

    pub fn kind(&self) -> Kind {
        match self {
            Self::StackFull | Self::TooDeep => Kind::StackOverflow,
            Self::FuelSpent => Kind::AccessBudget,
            Self::Unsupported(_) | Self::Undefined(_) => Kind::Unsupported,
            Self::Assertion(_) | Self::Abort(_) | Self::Unreachable => Kind::Panic,
            Self::Heap(_) => Kind::HeapAllocation,
            Self::OutsideLocal(_) | Self::OutsideLanes(_) | Self::BadCall => Kind::OutOfBounds,
            Self::DivisionByZero => Kind::DivisionByZero,
            Self::SignedOverflow(_) | Self::WideShift => Kind::IntegerOverflow,
            Self::DoublePrecision => Kind::DoublePrecision,
        }
    }

    /// The finding's message and its remedy.
    pub fn explain(&self) -> (String, &'static str) {
        match self {
            Self::StackFull => ("the stack has outgrown the tile's memory".to_owned(), self.kind().hint()),
            Self::TooDeep => (stack::TOO_DEEP.to_owned(), stack::TOO_DEEP_HINT),
            Self::FuelSpent => (
                "a worker has gone round its loops so often that it seems to spin for ever".to_owned(),
                "workers run one after another here, so one that waits for another waits for ever\n\
                 if the work is real, set an access budget that covers it",
            ),
            Self::Unsupported(what) => (
                format!("the launch reaches {what}, which cannot be emulated"),
                "give it a plain C++ form, under a macro that `-D` or `-U __IPU__` can choose",
            ),
            Self::Undefined(name) => (
                format!("the launch reaches `{name}`, which has no definition"),
                "if another file defines it, load that too; assembly, and some builtins, cannot be emulated",
            ),
            Self::Assertion(condition) => (
                format!("the assertion `{condition}` fails"),
                "if this depends on sizes or state, rule it out with `requires(..)` in a declaration",
            ),
            Self::Abort(name) => (format!("the body calls `{name}`"), "a codelet fails by returning false"),
            Self::Unreachable => (
                "the launch reaches a trap, or code that is marked unreachable".to_owned(),
                "a function that returns a value must do so on every path",
            ),
            Self::Heap(name) => (
                format!("the body calls `{name}`, but a tile has no heap"),
                "use a local array, or an edge for scratch",
            ),
            Self::OutsideLocal(bytes) => (
                format!("an access is out of bounds: the local variable has {}", counted(*bytes as usize, "byte")),
                "a tile would use whatever lies beside it on the stack: check the index against the array's length",
            ),
            Self::OutsideLanes(lanes) => (
                format!("an index is out of bounds: the vector has {}", counted(*lanes as usize, "lane")),
                "check the index against the number of lanes",
            ),
            Self::BadCall => (
                "a call goes through a pointer that is not to a function of its type".to_owned(),
                "look for a pointer that is null, cast or never set",
            ),
            Self::DivisionByZero => ("an integer is divided by zero".to_owned(), "guard the divisor"),
            Self::SignedOverflow(operation) => (
                format!("a signed {operation} overflows, which C++ leaves undefined"),
                "compute in a wider type, or in `unsigned` if it is meant to wrap",
            ),
            Self::WideShift => (
                "a shift is by the width of its type or more, which C++ leaves undefined".to_owned(),
                "mask the amount, or shift a wider type",
            ),
            Self::DoublePrecision => (
                "this computes in double, which a tile does slowly in software".to_owned(),
                "write constants as floats, such as `0.5f`",
            ),
        }
    }
}
