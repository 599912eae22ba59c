//! Why a file, or an assignment, is refused before any tile sees it.

use std::{
    io,
    path::{Path, PathBuf},
};

/// The most bytes in a file, packed or unpacked: enough to fill a tile several times over from 64-bit numbers.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// A file that cannot be read or written, or an assignment that cannot be understood.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum FileError {
    /// A file is missing, damaged, too big, or holds something other than arrays of numbers.
    #[error("cannot read {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// A file was not written, and is as it was.
    #[error("cannot write {}: {cause}", .path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// An assignment is malformed, or repeats another.
    #[error("cannot set `{}`: {cause}", .key.escape_debug())]
    Set { key: String, cause: io::Error },
}

impl FileError {
    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }
}

pub(super) fn invalid(why: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.to_string())
}

/// `claim` is the start of a sentence, such as "it unpacks to".
pub(super) fn too_big(claim: &str) -> io::Error {
    let why = format!("{claim} more than the limit of {} MiB, and a tile holds under 1 MiB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, why)
}

/// Says which array of a file an error is about.
pub(super) fn in_array(key: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("array `{}`: {error}", key.escape_debug()))
}
