//! Declarations that must compile, under strict lints and among hostile names, and mean what they say.
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, clippy::nursery, elided_lifetimes_in_paths, missing_debug_implementations)]
#![deny(single_use_lifetimes, trivial_casts, trivial_numeric_casts, unused_qualifications, unused_results)]
#![deny(unused_lifetimes, unused_import_braces, let_underscore_drop, redundant_lifetimes, unnameable_types)]

mod forms;
mod helpers;
mod indexing;
mod parameters;
pub mod scope;
