//! `#[derive(Plain)]`: reads and writes a struct field by field, so that it needs no `unsafe`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Data, DeriveInput, spanned::Spanned};

use crate::{
    errors::Errors,
    parse::{self, Place},
    spelling::mentions,
};

pub fn derive(item: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let lists = |name| {
        item.attrs.iter().filter(move |it| it.path().is_ident(name)).filter_map(|it| it.meta.require_list().ok())
    };
    let runtime =
        parse::options(lists("plain").map(|list| list.tokens.clone()).collect(), Place::Plain, &mut errors).runtime;
    let Data::Struct(data) = &item.data else {
        errors.at(&item.ident, "only a struct can be `Plain`: any bytes must be a valid value");
        return errors.into_token_stream();
    };
    if !lists("repr").any(|list| mentions(list.tokens.clone(), &|word| word == "C" || word == "transparent")) {
        errors.at(&item.ident, "a view needs the layout that C++ gives the struct: add `#[repr(C)]`");
    }

    let (ident, members) = (&item.ident, data.fields.members().collect::<Vec<_>>());
    let types: Vec<_> =
        data.fields.iter().map(|syn::Field { ty, .. }| quote_spanned!(ty.span()=> <#ty as #runtime::Plain>)).collect();
    let mut generics = item.generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(syn::parse_quote!(#runtime::Plain)));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #errors

        #[automatically_derived]
        impl #impl_generics #runtime::Plain for #ident #type_generics #where_clause {
            const ALIGN: ::core::primitive::usize = #runtime::greatest(&[::core::mem::align_of::<Self>(), #(#types::ALIGN),*]);

            #[inline(always)]
            fn read(__bytes: &[::core::primitive::u8]) -> Self {
                Self { #(#members: #types::read(&__bytes[::core::mem::offset_of!(Self, #members)..])),* }
            }

            #[inline(always)]
            fn write(self, __bytes: &mut [::core::primitive::u8]) {
                #(#types::write(self.#members, &mut __bytes[::core::mem::offset_of!(Self, #members)..]);)*
            }

            #[inline(always)]
            fn non_finite(self) -> ::core::option::Option<::core::primitive::f32> {
                ::core::option::Option::None #(.or(#types::non_finite(self.#members)))*
            }
        }
    }
}
