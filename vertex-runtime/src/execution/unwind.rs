//! Catches a panic in a user's code, with its location and without printing it.

use std::{
    any::Any,
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use super::{Incident, Site};
use crate::finding::Location;

#[cfg(panic = "abort")]
compile_error!(
    "vertex-runtime stops a faulty codelet by unwinding it, so with `panic = \"abort\"` a finding would kill the \
     process without a word: remove that setting from the profile"
);

thread_local! {
    /// Whether code under [`quietly`] is running, so that a panic will be caught and reported.
    static QUIET: Cell<bool> = const { Cell::new(false) };
    static PANICKED_AT: Cell<Option<Site>> = const { Cell::new(None) };
}

/// Puts a hook before the program's own, which takes only the panics that [`quietly`] will catch.
pub(crate) fn install_hook() {
    static INSTALLED: Once = Once::new();
    if !std::thread::panicking() {
        INSTALLED.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |info| match info.location() {
                Some(at) if QUIET.get() => PANICKED_AT.set(Some(Site::new(at.file(), at.line(), at.column()))),
                _ => usual(info),
            }));
        });
    }
}

/// Runs a user's code, and gives what it unwound with if it did not return.
#[inline(always)]
pub(crate) fn quietly<R>(code: impl FnOnce() -> R) -> Result<R, Box<dyn Any + Send>> {
    let was_quiet = QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    QUIET.set(was_quiet);
    result
}

/// The message and location of the panic that [`quietly`] has just caught.
pub(crate) fn explain(payload: &(dyn Any + Send)) -> (String, Option<Location>) {
    let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    let text = text.or(payload.downcast_ref::<Incident>().map(Incident::message));
    (text.unwrap_or("a panic with no message").to_owned(), PANICKED_AT.take().map(Site::location))
}
