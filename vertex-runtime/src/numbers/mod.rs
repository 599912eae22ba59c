//! The tile's numbers: element types, half and quarter arithmetic, and the floating-point environment.

mod element;
mod environment;
mod generator;
mod half;
mod minifloat;
mod number;
mod packed;
mod quarter;
pub(crate) mod registers;
pub(crate) mod rounding;
mod transcendental;
mod values;

pub use element::{Element, ElementType, Plain};
pub use environment::{FloatEnvironment, Overflow, Rounding, Traps};
pub use generator::Generator;
pub use half::Half;
pub use number::{Convert, Float, Integer, Number};
pub use packed::{Float2, Float4, Half2, Half4, Packed};
pub use quarter::{Quarter, QuarterFormat, QuarterMetadata};
pub(crate) use values::Widened;
pub use values::{HostElement, Precision, Value, Values};
