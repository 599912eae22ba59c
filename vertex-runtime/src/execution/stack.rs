//! Counts a body's large local variables against the tile's memory, and its depth against the host's stack.

use std::cell::Cell;

use super::{Incident, Site};
use crate::{finding::Kind, target::WORKERS};

/// The host's stack that a body may use. Threads have 2 MiB unless they ask for more.
pub(crate) const HOST_BYTES: usize = 3 << 19;

/// What runaway recursion is told, in Rust and in C++.
pub(crate) const TOO_DEEP: &str = "calls are nested too deep for any stack";
pub(crate) const TOO_DEEP_HINT: &str = "look for recursion that does not end, or write it as a loop";

#[derive(Clone, Copy)]
struct Stack {
    /// The tile's memory that the launch's fields leave free.
    free: u32,
    /// How many workers need a stack.
    workers: u32,
    /// The bytes of each worker's live local arrays.
    used: usize,
    /// The host's stack pointer when the launch started.
    host_start: usize,
}

thread_local! {
    static STACK: Cell<Stack> = const { Cell::new(Stack { free: 0, workers: 1, used: 0, host_start: 0 }) };
}

#[inline(always)]
fn host_pointer() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}

#[inline(always)]
pub(crate) fn begin_launch(free: u32, all_workers: bool) {
    let workers = if all_workers { WORKERS as u32 } else { 1 };
    STACK.set(Stack { free, workers, used: 0, host_start: host_pointer() });
}

/// The bytes that each worker's stack may take.
#[cfg(feature = "cpp")]
pub(crate) fn room() -> u32 {
    STACK.get().free / STACK.get().workers
}

/// Counts a local of `bytes`, and stops the launch if the workers' stacks no longer fit.
#[inline(never)]
pub(crate) fn push(bytes: usize, site: Site) {
    let Stack { free, workers, used, host_start } = STACK.get();
    let used = used + bytes;
    if used * workers as usize > free as usize {
        let whose = if workers == 1 { String::new() } else { format!(" on each of {workers} workers") };
        let message = format!("local variables take {used} bytes{whose}, and the tile has {free} free");
        Incident::new(Kind::StackOverflow, site, message, "declares this").stop();
    }
    STACK.set(Stack { free, workers, used, host_start });
}

#[inline]
pub(crate) fn pop(bytes: usize) {
    let stack = STACK.get();
    STACK.set(Stack { used: stack.used - bytes, ..stack });
}

/// Stops the launch before runaway recursion overflows the host's stack, which would abort the process.
#[inline]
pub(crate) fn check_depth(site: Site) {
    #[cold]
    fn too_deep(site: Site) -> ! {
        Incident::new(Kind::StackOverflow, site, TOO_DEEP, "enters this again").with_hint(TOO_DEEP_HINT).stop()
    }

    if STACK.get().host_start.saturating_sub(host_pointer()) > HOST_BYTES {
        too_deep(site);
    }
}
