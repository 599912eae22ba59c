//! An enum that vertices take as a parameter.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Fields, ItemEnum, LitStr, ext::IdentExt};

use crate::{
    ast::Options,
    check::is_qualified_name,
    errors::Errors,
    spelling::{conditions, screaming_case},
};

pub fn expand(item: &ItemEnum, options: &Options, errors: &mut Errors) -> TokenStream {
    let (runtime, ident, before) = (&options.runtime, &item.ident, errors.len());
    let of = options.name.as_ref().map_or(ident.unraw().to_string(), LitStr::value);
    if !is_qualified_name(&of) {
        errors.at(&options.name, "a name is a C++ one, such as \"popops::Operation\"");
    }
    for variant in item.variants.iter().filter(|variant| !matches!(variant.fields, Fields::Unit)) {
        errors
            .at(&variant.fields, "a parameter's variants hold no data: make this a parameter or a field of the vertex");
    }
    if !item.generics.params.is_empty() {
        errors.at(&item.generics, "an enum that is a parameter has no parameters of its own");
    }
    let variants = item.variants.iter().filter(|_| errors.len() == before).map(|variant| {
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
