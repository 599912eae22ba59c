//! What the tests ask of a sweep's result.

use vertex_runtime::{
    finding::Kind,
    sweep::{Cause, Failure, Summary, SweepError},
};

#[track_caller]
pub fn failure(outcome: Result<Summary, SweepError>) -> Failure {
    match outcome {
        Err(SweepError::Failed(failure)) => *failure,
        other => panic!("no case failed: {other:?}"),
    }
}

/// The kind of the first finding, unless the failure is a difference between results.
pub fn kind(failure: &Failure) -> Option<Kind> {
    if let Cause::Fault(fault) = &failure.cause { Some(fault.findings[0].kind) } else { None }
}

/// The lines that describe the input, joined by semicolons.
pub fn given(failure: &Failure) -> String {
    let text = failure.to_string();
    text.lines().skip(1).map_while(|line| line.strip_prefix("  ")).collect::<Vec<_>>().join("; ")
}
