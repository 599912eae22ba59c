//! What a declaration says, as data: names, fields, layouts and contracts.

mod contract;
mod encoding;
mod field;
pub mod layout;
mod name;
mod row;
mod values;
mod vertex;

pub use contract::{Formula, Shape};
pub use encoding::LayoutKind;
pub use field::{FieldDescriptor, Form, Placement, Role};
pub use name::{Enumeration, TemplateArgument};
pub(crate) use name::{closest, fold_spelling};
pub(crate) use row::FieldRow;
pub(crate) use values::Interval;
pub use values::{RangeEnd, ValueRange};
pub use vertex::{Constraint, Descriptor, MAX_FIELDS, Separation, StateLayout, VertexKind};
