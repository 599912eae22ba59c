//! The `#[vertex]` attribute and `#[derive(Plain)]`. Depend on `vertex-runtime`, which re-exports them.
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
///
// The manual's page links to other pages. The first definition of a link wins, so these lead to the API instead.
/// [sweep]: https://docs.rs/vertex-runtime/latest/vertex_runtime/sweep/
/// [C++ file]: https://docs.rs/vertex-runtime/latest/vertex_runtime/cpp/
/// [kinds of finding]: https://docs.rs/vertex-runtime/latest/vertex_runtime/finding/enum.Kind.html
///
// The page's examples need the runtime, so the `tests` crate runs them.
#[cfg_attr(not(doctest), doc = include_str!("../attributes.md"))]
#[proc_macro_attribute]
pub fn vertex(options: TokenStream, item: TokenStream) -> TokenStream {
    stages::vertex(options.into(), item.into()).into()
}

/// Lets an edge be viewed as a vector of a `#[repr(C)]` struct. The trait `Plain` has an example.
#[proc_macro_derive(Plain, attributes(plain))]
pub fn plain(item: TokenStream) -> TokenStream {
    stages::plain(&syn::parse_macro_input!(item)).into()
}
