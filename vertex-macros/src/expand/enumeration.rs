//! An enum that vertices take as a parameter.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemEnum, LitStr, ext::IdentExt};

use crate::{
    ast::Options,
    spelling::{conditions, screaming_case},
};

/// Unless it `is_valid`, it gets no variants.
pub fn expand(item: &ItemEnum, options: &Options, is_valid: bool) -> TokenStream {
    let (runtime, ident) = (&options.runtime, &item.ident);
    let of = options.name.as_ref().map_or(ident.unraw().to_string(), LitStr::value);
    let variants = item.variants.iter().filter(|_| is_valid).map(|variant| {
        let conditions = conditions(&variant.attrs);
        let (name, variant) = (screaming_case(&variant.ident), &variant.ident);
        quote! {
            #conditions
            (Self::#variant as ::core::primitive::u32, Self::#variant, #runtime::TemplateArgument::Variant { of: #of, name: #name })
        }
    });
    let (impl_generics, type_generics, where_clause) = item.generics.split_for_impl();
    quote! {
        #item

        #[automatically_derived]
        impl #impl_generics #runtime::Enumeration for #ident #type_generics #where_clause {
            const VARIANTS: &'static [(::core::primitive::u32, Self, #runtime::TemplateArgument)] = &[#(#variants),*];
        }
    }
}
