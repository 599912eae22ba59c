//! Reads attributes into the [`ast`](crate::ast). Each option is read alone, so one mistake does not hide the next.

mod field;
mod list;
mod options;

pub use field::fields;
pub use options::{Place, options};
