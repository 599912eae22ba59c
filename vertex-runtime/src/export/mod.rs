//! A declaration as Poplar C++, or as a header for an assembly codelet.
//!
//! Only the declaration is exported. A Rust body does not run on an IPU, so `compute` is left to be written.

mod asm;
mod comment;
mod cpp;
mod field_type;
mod template;

pub use asm::asm;
pub use cpp::cpp;

use crate::{descriptor::LayoutKind, target::Target};

/// A declaration that C++ or assembly cannot express.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum ExportError {
    /// A name is a C++ keyword, or is otherwise taken.
    #[error("cannot export {vertex}: `{name}` means something else in C++, so give it another `name`")]
    Reserved { vertex: String, name: String },
    /// Two instantiations of a family take different kinds of argument.
    #[error("cannot export {first} with {second}: one C++ template cannot take both lists of arguments")]
    Parameters { first: String, second: String },
    /// The target does not have a layout, so the fields have no offsets there.
    #[error("cannot export {vertex}: `{field}` is {layout}, which {target} does not have")]
    Layout { vertex: String, field: &'static str, layout: LayoutKind, target: Target },
    /// A negative argument is in the name.
    #[error("cannot export {vertex}: how Poplar spells a negative argument in a symbol is not known")]
    Symbol { vertex: String },
}
