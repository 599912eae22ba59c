//! Takes each kind of item through `parse`, `check` and `expand`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Item};

use crate::{
    ast::Declaration,
    check,
    errors::Errors,
    expand::{self, body, embed},
    parse::{self, Place},
};

pub fn vertex(options: TokenStream, item: TokenStream) -> TokenStream {
    // The compiler has already reported an item that does not parse.
    let Ok(item) = syn::parse2::<Item>(item.clone()) else { return item };
    let mut errors = Errors::default();
    let written = item.clone();
    let expansion = match item {
        Item::Struct(item) => {
            let (options, fields) =
                (parse::options(options, Place::Struct, &mut errors), parse::fields(&item, &mut errors));
            let mut declaration = Declaration { options, item, fields };
            let analysis = check::declaration(&mut declaration, &mut errors);
            let file = embed::file(&written, &declaration.options.runtime);
            let structure = expand::structure::expand(&declaration, &analysis, errors.poison());
            quote!(#structure #file)
        }
        Item::Impl(item) => {
            let options = parse::options(options, Place::Impl, &mut errors);
            match check::implementation(&item, options.helpers, &mut errors) {
                Some(computes) => {
                    let file = embed::file(&written, &options.runtime);
                    let implementation = body::implementation(item, computes, &options, errors.poison().as_ref());
                    quote!(#implementation #file)
                }
                None => item.into_token_stream(),
            }
        }
        Item::Fn(item) => {
            let runtime = parse::options(options, Place::Function, &mut errors).runtime;
            body::function(item, embed::file(&written, &runtime), &runtime)
        }
        Item::Enum(item) => {
            let (options, before) = (parse::options(options, Place::Enum, &mut errors), errors.len());
            check::enumeration(&item, &options, &mut errors);
            let file = embed::file(&written, &options.runtime);
            let enumeration = expand::enumeration::expand(&item, &options, errors.len() == before);
            quote!(#enumeration #file)
        }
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

pub fn plain(item: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let lists = item.attrs.iter().filter(|it| it.path().is_ident("plain")).filter_map(|it| it.meta.require_list().ok());
    let options = parse::options(lists.map(|list| list.tokens.clone()).collect(), Place::Plain, &mut errors);
    let expansion = check::plain(item, &mut errors).map(|fields| expand::plain::expand(item, fields, &options.runtime));
    let file = embed::file(&item.clone().into(), &options.runtime);
    quote!(#errors #expansion #file)
}
