//! How a screening copy of a body gives up.

/// The payload that unwinds it.
struct Doubt;

/// Ends a screening copy, which has met something that may be a finding. The launch starts again under the checker.
///
/// It takes no arguments and does not return, so a loop that may call it keeps nothing in memory for its sake.
#[cold]
#[inline(never)]
pub(crate) fn doubt() -> ! {
    std::panic::resume_unwind(Box::new(Doubt))
}
