//! What a launch reports, as data and as text.

mod in_graph;
mod kind;
mod render;
mod report;
mod source;
mod underline;

pub use in_graph::InGraph;
pub use kind::{Kind, Level, Levels};
pub use report::{Access, Fault, Finding, Report, Severity};
pub use source::Location;
#[doc(hidden)]
pub use source::Source;
