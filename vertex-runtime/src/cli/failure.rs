//! Why a command did not finish, and the status that it exits with.

use std::{io, process::ExitCode};

use crate::{export::ExportError, files::FileError, registry::LookupError, tile::BindError};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    File(#[from] FileError),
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
            Self::Lookup(_) | Self::File(_) | Self::Print(_) => 2,
        })
    }
}
