//! Holds an export against the Rust that it was made from.

use super::{ExportError, codelets};
use crate::{
    cpp::{self, LoadError},
    registry::{self, LookupError},
    sweep::{Summary, Sweep, SweepError},
};

/// Why an export was not shown to match its Rust.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// No vertex has such a name.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// It was refused.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// There is no clang, or it did not compile the export.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The C++ faulted, or gave another result.
    #[error(transparent)]
    Sweep(#[from] SweepError),
}

impl std::fmt::Debug for CheckError {
    /// The message, since that is what a test that returns this shows.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// Exports every instantiation that [matches](registry::matching) `pattern`, and sweeps the C++ as the twin of the Rust.
///
/// It needs clang. The registry stays as it is, so other tests of the same program still run the Rust.
///
/// ```no_run
/// vertex_runtime::export::check("Scale")?;
/// # Ok::<(), vertex_runtime::export::CheckError>(())
/// ```
///
/// # Errors
/// If no vertex matches, the export is refused, clang is missing or fails, or the C++ faults or gives another result.
pub fn check(pattern: &str) -> Result<Summary, CheckError> {
    check_with(pattern, &Sweep::default())
}

/// [`check`], with the cases, the seed and the target of `sweep`.
///
/// # Errors
/// As for [`check`].
pub fn check_with(pattern: &str, sweep: &Sweep) -> Result<Summary, CheckError> {
    let exported = codelets(&registry::matching(pattern)?, sweep.target.unwrap_or_default())?;
    Ok(sweep.run_exactly(&cpp::twins_in(&exported.text)?)?)
}
