//! What the checker needs to know of the launch that is running.

use std::cell::Cell;

use super::{FieldSet, Plan};
use crate::memory::ByteSet;

pub(crate) struct Scope<'t> {
    pub plan: &'t Plan,
    pub memory: &'t [Cell<u8>],
    /// The bytes that were written before the launch.
    pub written: &'t ByteSet,
    /// The fields that have a byte which is not among them.
    pub unwritten: FieldSet,
    /// The fields whose every access goes to the observer.
    pub observed: FieldSet,
    /// The fields that the checker must hear of although a body cannot write them.
    pub watched_inputs: FieldSet,
    /// Whether every access must reach the checker, to be observed or counted against a budget.
    pub sees_all: bool,
    /// It is false when a checked copy runs in fast mode, for the sake of the floating-point environment.
    pub is_on: bool,
}

impl Scope<'_> {
    /// The fields whose reads must be looked up among the written bytes.
    #[inline(always)]
    pub fn verified(&self) -> FieldSet {
        self.unwritten | self.plan.write_first
    }

    /// The fields of which it matters what this launch has written.
    #[inline(always)]
    pub fn filled(&self) -> FieldSet {
        self.verified() | self.plan.must_fill | self.plan.aliased
    }
}
