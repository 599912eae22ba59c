//! Emits the code. Whatever has an error still expands, as a stub, so that one mistake is one error.

mod binding;
mod body;
mod descriptor;
mod enumeration;
pub mod plain;
mod source;
mod structure;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Item;

use crate::{
    ast::Declaration,
    check,
    errors::Errors,
    parse::{self, Place},
};

pub fn item(options: TokenStream, item: TokenStream) -> TokenStream {
    // The compiler has already reported an item that does not parse.
    let Ok(item) = syn::parse2::<Item>(item.clone()) else { return item };
    let mut errors = Errors::default();
    let expansion = match item {
        Item::Struct(item) => {
            let (options, fields) =
                (parse::options(options, Place::Struct, &mut errors), parse::fields(&item, &mut errors));
            let mut declaration = Declaration { options, item, fields };
            let analysis = check::declaration(&mut declaration, &mut errors);
            structure::expand(&declaration, &analysis, errors.poison())
        }
        Item::Impl(item) => body::implementation(item, &parse::options(options, Place::Impl, &mut errors), &mut errors),
        Item::Fn(item) => body::function(item, &parse::options(options, Place::Function, &mut errors).runtime),
        Item::Enum(item) => enumeration::expand(&item, &parse::options(options, Place::Enum, &mut errors), &mut errors),
        other => {
            errors.at(
                quote!(vertex),
                "`#[vertex]` goes on a struct, its `impl`, a helper function, or an enum that is a parameter",
            );
            other.into_token_stream()
        }
    };
    quote!(#errors #expansion)
}
