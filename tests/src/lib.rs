//! Tests of the whole product, from the outside. They are in `tests/`; this library holds what they share.

mod every_way;

pub use every_way::{all_settings, assert_same_bits, every_way, rows_every_way};

#[cfg(doctest)]
#[doc = include_str!("../../docs/command-line.md")]
mod command_line {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/attributes.md")]
mod attributes {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/cpp.md")]
mod cpp {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/export.md")]
mod export {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/findings.md")]
mod findings {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/sweep.md")]
mod sweep {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/graph.md")]
mod graph {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/operations.md")]
mod operations {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bodies.md")]
mod bodies {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/debugging.md")]
mod debugging {}
