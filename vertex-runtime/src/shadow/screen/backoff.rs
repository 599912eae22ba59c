//! When to try the screen again, for a launch that it has been no help to.

use std::cell::Cell;

/// After each failure in a row, twice as many launches go straight to the checker.
#[derive(Debug, Default)]
pub(crate) struct Backoff {
    wait: Cell<u8>,
    left: Cell<u8>,
}

impl Backoff {
    /// Whether to screen this launch.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.left.replace(self.left.get().saturating_sub(1)) == 0
    }

    #[inline(always)]
    pub fn note(&self, has_helped: bool) {
        self.left.set(if has_helped { 0 } else { self.wait.get() });
        self.wait.set(if has_helped { 0 } else { self.wait.get() << 1 | 1 });
    }
}
