//! The checker behind checked mode: it finds races, unwritten memory, and dependences between the indices of a loop.
//!
//! A launch reaches it only if the [`screen`] has not shown it to be clean.
//!
//! # Algorithm
//!
//! Workers have no barrier inside a phase, so two accesses race if they are in one phase, by different workers, to one
//! place, and one is a write. No order of execution needs exploring: it is enough to know who touched each byte.
//!
//! **Scalar code** keeps that in shadow memory, as Memcheck and ThreadSanitizer do. The [`tables`] have a tag for each
//! byte, which a body tests and updates inline, and the sets of readers and writers of each word that is shared. They are filled in
//! one [page](pages) at a time, so a launch pays for what it touches. Anything unusual goes to the [`Checker`].
//!
//! **A lane loop** makes the same accesses in every chunk, a fixed stride on. So its first chunk records each as a
//! [`Run`] over the whole loop, and the other chunks record nothing. When the loop ends, its runs are tested for
//! [`dependence`]. Their [`hulls`] then often show that no two workers met, which settles the usual splits in
//! constant time. Only runs that those cannot clear, or that meet scalar code, reach the tables.
//!
//! A word that two workers contend for is [judged](races) at the end of the phase, when their last values are known.
//!
//! # What it misses
//!
//! - It sees one execution. A fault on a path that these inputs do not take needs other inputs, as `sweep` makes.
//! - Workers run one after another, so after a race the values are those of one order only.
//! - A read of unwritten memory is reported at the load, and is not followed through locals.

mod checker;
mod dependence;
mod findings;
mod fresh;
mod hulls;
mod pages;
mod plan;
mod races;
mod run;
mod scope;
mod screen;
mod tables;

pub(crate) use checker::{Checker, Observer, Scratch};
pub(crate) use dependence::Indexing;
pub(crate) use findings::FieldElement;
pub(crate) use plan::{FieldSet, Plan, members};
pub(crate) use run::{Run, Touch};
pub(crate) use scope::Scope;
pub(crate) use screen::{Backoff, Screen, ScreenScope, Style};
pub(crate) use tables::Tables;
#[cfg(feature = "cpp")]
pub(crate) use tables::{Exposed, record, tag};
