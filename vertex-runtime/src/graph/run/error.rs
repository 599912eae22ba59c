//! Why an engine stops or refuses.

use crate::{
    finding::Fault,
    text::{counted, debug_as_display},
};

/// Why a run stopped, or the host's read or write was refused. The engine is still usable.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum RunError {
    /// A vertex failed. The outputs of its compute set have not been sent home.
    #[error("compute set `{set}` failed:\n{fault}")]
    Fault { set: String, fault: Fault },
    /// A loop reached [`Options::loop_limit`](super::Options::loop_limit).
    #[error("the loop on {predicate} has not ended after {limit} iterations; if it will, raise `loop_limit`")]
    LoopLimit { predicate: String, limit: u64 },
    /// In checked mode, the host or a predicate reads what nothing has written.
    #[error("{element} is read, but nothing has written it")]
    Unwritten { element: String },
    /// The host reads or writes a variable that has no memory of its own between runs.
    #[error(
        "`{variable}` is transient, so it has no contents between runs; `keep` it, or use it in a step of the program"
    )]
    Transient { variable: String },
    /// The engine was compiled with fewer programs.
    #[error("there is no program {program}: the engine has {}", counted(*programs, "program"))]
    NoProgram { program: usize, programs: usize },
    /// The tensor is unusable, or cannot be written, or has another number of elements.
    #[error("{0}")]
    Tensor(String),
}

debug_as_display!(RunError);
