//! A body in another language, which runs as machine code of its own.

use std::fmt;

use crate::{field::Context, finding::Kind, shadow::Plan};

/// It is given a whole launch at once, and tells the checker of its accesses itself.
pub(crate) trait ForeignBody: fmt::Debug + Send + Sync {
    /// Whether it can run with no checker.
    fn has_fast_copy(&self) -> bool;

    /// Gives the set of workers that returned false.
    fn run(&self, plan: &Plan, context: &Context<'_>) -> u8;

    /// The remedy for a kind of finding, where the usual one is in terms of Rust.
    fn remedy(&self, kind: Kind) -> Option<&'static str>;
}
