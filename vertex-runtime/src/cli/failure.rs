//! Why a command did not finish, and the status that it exits with.

use std::{io, process::ExitCode};

use serde_json::json;

use super::console::{self, BAD, styled};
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
    /// With `json`, standard output still gets its one value.
    pub fn report(&self, json: bool) -> ExitCode {
        console::complain(&format!("{}: {self}", styled(BAD, "error")));
        if json && !matches!(self, Self::Faulted(_) | Self::Print(_)) {
            let mistakes = if let Self::Bind(refusal) = self { &refusal.mistakes[..] } else { &[] };
            let error = self.to_string();
            let value = json!({ "ok": false, "error": error, "mistakes": mistakes, "cycles": null, "findings": [] });
            let _ = console::print_json(&value);
        }
        ExitCode::from(match self {
            Self::Bind(_) | Self::Export(_) | Self::Faulted(_) => 1,
            Self::Lookup(_) | Self::File(_) | Self::Print(_) => 2,
        })
    }
}
