//! The `#[vertex]` attribute and `#[derive(Plain)]`. Depend on `vertex-runtime`, which re-exports and documents them.
//!
//! An item goes through `parse`, `check` and `expand`. The first two collect errors and carry on, so that all are
//! reported at once, and the last cannot fail. `rewrite` makes the changes to function bodies.
#![forbid(unsafe_code)]

mod ast;
mod check;
mod errors;
mod expand;
mod parse;
mod rewrite;
mod spelling;
mod stages;

use proc_macro::TokenStream;

/// Declares a vertex (on a struct), its `compute` (on an `impl`), a helper (on a function) or a parameter (on an enum).
#[proc_macro_attribute]
pub fn vertex(options: TokenStream, item: TokenStream) -> TokenStream {
    stages::vertex(options.into(), item.into()).into()
}

/// Lets an edge be viewed as a vector of a `#[repr(C)]` struct.
#[proc_macro_derive(Plain, attributes(plain))]
pub fn plain(item: TokenStream) -> TokenStream {
    stages::plain(&syn::parse_macro_input!(item)).into()
}
