//! Why C++ could not be loaded.

use std::{io, path::PathBuf};

use crate::finding::Location;

/// The oldest clang whose IR is understood.
pub(super) const OLDEST_CLANG: u32 = 16;

/// C++ that could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum LoadError {
    /// There is no compiler.
    #[error(
        "running C++ needs clang {OLDEST_CLANG} or later, and {found}\n\
         install it (`apt install clang`, `brew install llvm` or `conda install clangxx`), or set VERTEX_CLANG to its path"
    )]
    NoClang { found: String },
    /// A file could not be read or written, or the compiler could not be started.
    #[error("cannot {action} {}: {error}", path.display())]
    Io { action: &'static str, path: PathBuf, error: io::Error },
    /// clang refused a file. The messages are its own.
    #[error("{} does not compile:\n{messages}", path.display())]
    Compile { path: PathBuf, messages: String },
    /// Two of the files have a class of one name.
    #[error("`{name}` is defined twice, at {first} and at {second}")]
    Duplicate { name: String, first: Location, second: Location },
    /// The files do not have the class that a declaration or a pattern names. `others` says what they do have.
    #[error("{} has no vertex `{name}`{others}", path.display())]
    Missing { name: String, path: PathBuf, others: String },
    /// A declaration and its class differ. Each difference is one line.
    #[error("the declaration of {name} at {declared} disagrees with its class at {class}:\n  {}", differences.join("\n  "))]
    Disagreement { name: String, declared: Location, class: Location, differences: Vec<String> },
}

impl LoadError {
    pub(super) fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { action, path: path.into(), error }
    }
}
