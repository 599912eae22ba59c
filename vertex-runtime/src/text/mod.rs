//! Wording and layout that the messages of several layers share.

mod list;
#[cfg(any(feature = "cli", feature = "profile"))]
mod table;

pub(crate) use list::{write_element, write_list};
#[cfg(any(feature = "cli", feature = "profile"))]
pub(crate) use table::table;

/// `count` and `noun`, as in "1 row" and "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Implements `Debug` as `Display`, since `Debug` is what a failing test prints.
macro_rules! debug_as_display {
    ($($error:ty),*) => {$(
        impl std::fmt::Debug for $error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "\n{self}")
            }
        }
    )*};
}
pub(crate) use debug_as_display;
