//! A vertex as Poplar C++, or as a header for an assembly codelet.
//!
//! | Function | Writes | Features |
//! |---|---|---|
//! | `codelets` | Classes, with their Rust bodies translated | `export` |
//! | `check` | The same, and sweeps it as the twin of the Rust | `export` and `cpp` |
//! | [`cpp()`] | Classes whose `compute` is left to be written | |
//! | [`asm()`] | The symbol and the offsets of one class | |

mod asm;
#[cfg(feature = "export")]
mod body;
#[cfg(feature = "export")]
mod codelets;
mod comment;
mod cpp;
pub(crate) mod embedded;
mod field_type;
mod names;
mod template;
#[cfg(all(feature = "cpp", feature = "export"))]
mod twin;

pub use asm::asm;
#[cfg(feature = "export")]
pub use codelets::{Codelets, Remark, codelets, table};
pub use cpp::cpp;
#[cfg(all(feature = "cpp", feature = "export"))]
pub use twin::{CheckError, check, check_with};

use crate::{descriptor::LayoutKind, target::Target};

/// A vertex that C++ or assembly cannot express.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum ExportError {
    /// A body has things that are not known to mean the same in C++.
    #[cfg(feature = "export")]
    #[error("cannot export the body:\n\n{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
    Refused(Vec<Remark>),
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
