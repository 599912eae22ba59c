//! Tests of the whole product, from the outside. They are in `tests/`; this library holds what they share.

#[cfg(doctest)]
#[doc = include_str!("../../docs/command-line.md")]
mod command_line {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/attributes.md")]
mod attributes {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/findings.md")]
mod findings {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/graph.md")]
mod graph {}
