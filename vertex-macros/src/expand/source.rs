//! Locations, and the source text that findings quote. An installed program has no files to read it from.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::token::Brace;

use crate::ast::Runtime;

pub fn location(span: Span, runtime: &Runtime) -> TokenStream {
    let span = span.unwrap();
    let (file, line, column) = (span.file(), span.line() as u32, span.column() as u32);
    quote!(#runtime::Location { file: #file, line: #line, column: #column })
}

pub fn embed(braces: &Brace, runtime: &Runtime) -> Option<TokenStream> {
    let (text, start) = (braces.span.join().source_text()?, location(braces.span.join(), runtime));
    Some(quote!(#runtime::submit! { #runtime::Source { start: #start, text: #text } }))
}
