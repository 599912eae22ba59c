//! Catches a panic in a user's code, with its location and without printing it.

use std::{
    any::Any,
    cell::Cell,
    collections::BTreeSet,
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, Once, PoisonError},
};

use crate::{finding::Location, numbers::registers};

thread_local! {
    static PANICKED_AT: Cell<Option<Location>> = const { Cell::new(None) };
}

/// Puts a hook before the program's own, which takes only the panics of [`quietly`].
pub(crate) fn install_hook() {
    static INSTALLED: Once = Once::new();
    // If a panic aborts, the usual message is all that the user will get.
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        INSTALLED.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |info| match info.location() {
                Some(at) if registers::with(|registers| registers.launching.get()) => {
                    PANICKED_AT.set(Some(Location { file: intern(at.file()), line: at.line(), column: at.column() }));
                }
                _ => usual(info),
            }));
        });
    }
}

/// A hook only borrows the name of the file. A program has few files, so each is kept for good.
fn intern(file: &str) -> &'static str {
    static FILES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
    files.get(file).copied().unwrap_or_else(|| {
        let kept = &*String::from(file).leak();
        files.insert(kept);
        kept
    })
}

/// Runs a user's code, and gives what it unwound with if it did not return.
///
/// # Panics
/// If such code is already running on this thread: a body cannot bind or launch.
#[inline(always)]
pub(crate) fn quietly<R>(code: impl FnOnce() -> R) -> Result<R, Box<dyn Any + Send>> {
    assert!(!registers::with(|registers| registers.launching.replace(true)), "a body cannot bind or launch a vertex");
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    registers::with(|registers| registers.launching.set(false));
    result
}

/// The message and location of the panic that [`quietly`] has just caught.
pub(crate) fn explain(payload: &(dyn Any + Send)) -> (String, Option<Location>) {
    let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    (text.unwrap_or("a panic with no message").to_owned(), PANICKED_AT.take())
}
