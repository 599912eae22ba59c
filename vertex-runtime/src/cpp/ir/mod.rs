//! Reads the LLVM IR text that clang writes for a file without optimising it.
//!
//! The text is not a stable format, so this knows only the few forms that clang 16 and later write for C++. Everything
//! else is [`Unsupported`]. Only what has been parsed here can reach the compiled body.

mod function;
mod instruction;
mod metadata;
mod module;
mod tokens;
mod types;
mod uses;
mod value;

pub(super) use function::{Function, Statement};
pub(super) use instruction::{Instruction, Operand};
pub(super) use metadata::{Node, tidy};
pub(super) use module::{Global, Module};
pub(super) use types::Type;
pub(super) use uses::{Extremum, Uses, is_block_operation};
pub(super) use value::{Offset, Value};

/// A construct that cannot be checked, named as in "the launch reaches ..".
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Unsupported(pub String);

pub(super) type Parsed<T> = Result<T, Unsupported>;

pub(super) fn unsupported<T>(what: impl Into<String>) -> Parsed<T> {
    Err(Unsupported(what.into()))
}
