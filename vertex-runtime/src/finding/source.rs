//! Places in a codelet's source, and the text that the macro embeds to quote them.

use std::{
    fmt,
    sync::{PoisonError, RwLock},
};

/// A place in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Location {
    /// The path as the compiler saw it.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, in characters from 1.
    pub column: u32,
}

impl From<&'static std::panic::Location<'static>> for Location {
    fn from(site: &'static std::panic::Location<'static>) -> Self {
        Self { file: site.file(), line: site.line(), column: site.column() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The text between the braces of an item marked `#[vertex]`, or the whole of a C++ file.
#[derive(Debug)]
pub struct Source {
    /// Where the opening brace is.
    pub start: Location,
    /// The text, braces included.
    pub text: &'static str,
}

inventory::collect!(Source);

/// The files that have been read at run time.
static LOADED: RwLock<Vec<&'static Source>> = RwLock::new(Vec::new());

impl Source {
    #[cfg(feature = "cpp")]
    pub(crate) fn register(&'static self) {
        LOADED.write().unwrap_or_else(PoisonError::into_inner).push(self);
    }

    /// The source that holds `location`.
    pub(crate) fn containing(location: Location) -> Option<&'static Self> {
        let loaded = LOADED.read().unwrap_or_else(PoisonError::into_inner);
        inventory::iter::<Self>().chain(loaded.iter().rev().copied()).find(|source| {
            let lines = || source.start.line..source.start.line + source.text.lines().count() as u32;
            source.start.file == location.file && lines().contains(&location.line)
        })
    }

    /// The text, indented so that its first line has the columns that it has in the file.
    pub(super) fn aligned_text(&self) -> String {
        " ".repeat(self.start.column.saturating_sub(1) as usize) + self.text
    }
}
