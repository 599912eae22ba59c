//! The tile's numbers: element types, half and quarter arithmetic, and the floating-point environment.

pub(crate) mod control;
mod element;
mod environment;
pub(crate) mod float_check;
mod generator;
mod half;
pub(crate) mod integer_check;
pub(crate) mod lanewise;
mod minifloat;
mod number;
mod packed;
pub(crate) mod plain;
mod quarter;
pub(crate) mod rounding;
pub(crate) mod scalar;
pub(crate) mod transcendental;
mod values;

pub use element::{Element, ElementType};
pub use environment::{FloatEnvironment, Overflow, Rounding, Traps};
pub use generator::Generator;
pub use half::Half;
pub(crate) use number::SITE_OF_SUM;
pub use number::{Convert, Float, Integer, Number, Ordered};
pub use packed::{Float2, Float4, Half2, Half4, Packed};
pub(crate) use plain::Part;
pub use plain::Plain;
pub use quarter::{Quarter, QuarterFormat, QuarterMetadata};
pub(crate) use values::Widened;
pub use values::{HostElement, Precision, Value, Values};
