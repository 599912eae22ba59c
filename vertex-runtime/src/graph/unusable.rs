//! Why a graph cannot use a tensor.

use std::{fmt, panic::Location, sync::Arc};

/// The most separate intervals in one view.
pub(super) const MAX_INTERVALS: usize = 1 << 25;

/// Why a view could not be made.
#[derive(Debug)]
pub(super) struct Flaw {
    /// The reason, followed by `origin`.
    pub message: String,
    /// The call that asked for the view.
    pub origin: &'static Location<'static>,
}

#[derive(Clone, Debug)]
pub(super) enum Unusable {
    Flawed(Arc<Flaw>),
    Foreign,
    TooScattered,
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flawed(flaw) => f.write_str(&flaw.message),
            Self::Foreign => f.write_str("the tensor belongs to another graph"),
            Self::TooScattered => write!(f, "the view is in more than {MAX_INTERVALS} separate pieces"),
        }
    }
}

impl From<Unusable> for String {
    fn from(why: Unusable) -> Self {
        why.to_string()
    }
}
