//! Why a command did not finish, and the status that it exits with.

use std::{io, process::ExitCode};

use crate::{
    export::ExportError,
    files::FileError,
    registry::{LookupError, listed},
    tile::BindError,
};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    File(#[from] FileError),
    #[cfg(feature = "cpp")]
    #[error(transparent)]
    Cpp(#[from] crate::cpp::LoadError),
    #[error("`{name}` does not name one vertex of the C++ files{}", listed("; they have:", .names))]
    NotInFiles { name: String, names: Vec<String> },
    /// The C++ file of a declaration cannot be loaded.
    #[error("{0}")]
    Body(&'static str),
    #[error("cannot write to standard output: {0}")]
    Print(io::Error),
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error(transparent)]
    Export(#[from] ExportError),
    /// A launch or a sweep failed, and the command has printed all about it.
    #[error("{0}")]
    Faulted(String),
}

impl Failure {
    pub fn status(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Bind(_) | Self::Export(_) | Self::Faulted(_) => 1,
            #[cfg(feature = "cpp")]
            Self::Cpp(_) => 2,
            Self::Lookup(_) | Self::File(_) | Self::NotInFiles { .. } | Self::Body(_) | Self::Print(_) => 2,
        })
    }
}
