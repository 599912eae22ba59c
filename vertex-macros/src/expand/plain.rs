//! `#[derive(Plain)]`: reads and writes a struct member by member, so that it needs no `unsafe`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Fields, Generics, Member, parse_quote, spanned::Spanned};

use crate::ast::Runtime;

pub fn expand(item: &DeriveInput, fields: &Fields, runtime: &Runtime) -> TokenStream {
    let (ident, members) = (&item.ident, fields.members().collect::<Vec<_>>());
    let sizes: Vec<_> = fields.iter().map(|syn::Field { ty, .. }| quote!(::core::mem::size_of::<#ty>())).collect();
    let types: Vec<_> =
        fields.iter().map(|syn::Field { ty, .. }| quote_spanned!(ty.span()=> <#ty as #runtime::Plain>)).collect();
    let offsets: Vec<_> = members.iter().map(|member| quote!(::core::mem::offset_of!(Self, #member))).collect();
    let generics = bounded(&item.generics, &quote!(#runtime::Plain));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let misplaced = members.iter().map(|member| {
        format!(
            "C++ would align `{}` of `{ident}` further on: put padding before it, or reorder the members",
            quote!(#member)
        )
    });
    let places = places(item, fields, &offsets, &sizes, runtime);
    quote! {
        #[automatically_derived]
        impl #impl_generics #runtime::Plain for #ident #type_generics #where_clause {
            const ALIGN: ::core::primitive::usize = {
                #(::core::assert!(#offsets.is_multiple_of(#types::ALIGN), #misplaced);)*
                #runtime::greatest(&[::core::mem::align_of::<Self>(), #(#types::ALIGN),*])
            };
            const IS_DENSE: ::core::primitive::bool = #(#types::IS_DENSE &&)* 0 #(+ #sizes)* == ::core::mem::size_of::<Self>();

            #[inline(always)]
            fn read(__bytes: &[::core::primitive::u8]) -> Self {
                Self { #(#members: #types::read(&__bytes[#offsets..])),* }
            }

            #[inline(always)]
            fn write(self, __bytes: &mut [::core::primitive::u8]) {
                #(#types::write(self.#members, &mut __bytes[#offsets..]);)*
            }

            #[inline(always)]
            fn for_each_part(
                &self,
                __offset: ::core::primitive::usize,
                __visit: impl ::core::ops::Fn(::core::primitive::usize, #runtime::Part) + ::core::marker::Copy,
            ) {
                #(#types::for_each_part(&{ self.#members }, __offset + #offsets, __visit);)*
            }
        }

        const _: () = { #places };
    }
}

fn bounded(generics: &Generics, bound: &TokenStream) -> Generics {
    let mut generics = generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#bound));
    }
    generics
}

/// A struct with the same members, each of which is a place in tile memory.
fn places(
    item: &DeriveInput,
    fields: &Fields,
    offsets: &[TokenStream],
    sizes: &[TokenStream],
    runtime: &Runtime,
) -> TokenStream {
    let (ident, visibility, members) = (&item.ident, &item.vis, fields.members());
    let mut generics = bounded(&item.generics, &quote!(#runtime::Plain));
    // With `for`, a bound that does not hold is no error until a member is used.
    let bounds = fields
        .iter()
        .map(|syn::Field { ty, .. }| -> syn::WherePredicate { parse_quote!(for<'__any> #ty: #runtime::Members) });
    generics.make_where_clause().predicates.extend(bounds);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let mut of_place = generics.clone();
    of_place
        .params
        .extend::<[syn::GenericParam; 2]>([parse_quote!(__Direction), parse_quote!(__Mode: #runtime::Execution)]);
    let (place_generics, place_arguments, _) = of_place.split_for_impl();
    let whole = quote!(#runtime::Member<#ident #type_generics, __Direction, __Mode>);
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    let declarations = fields.iter().map(|syn::Field { vis, ident, colon_token, ty, .. }| {
        quote!(#vis #ident #colon_token <#ty as #runtime::Members>::Place<__Direction, __Mode>)
    });
    let (last, definition): (Member, _) = match fields {
        Fields::Unnamed(_) => (fields.len().into(), quote!((#(#declarations,)* #whole) #where_clause;)),
        _ => (parse_quote!(__whole), quote!(#where_clause { #(#declarations,)* __whole: #whole })),
    };
    let all = quote!(&[#(#offsets),*]);
    quote! {
        #[allow(dead_code, missing_debug_implementations, private_interfaces)]
        #visibility struct __Place #place_generics #definition

        #[automatically_derived]
        impl #place_generics #runtime::Place for __Place #place_arguments #where_clause {
            type Value = #ident #type_generics;
            type Direction = __Direction;
            type Mode = __Mode;

            #[inline(always)]
            fn whole(&self) -> #whole {
                self.#last
            }
        }

        #[automatically_derived]
        impl #impl_generics #runtime::Members for #ident #type_generics #where_clause {
            type Place<__Direction, __Mode: #runtime::Execution> = __Place #place_arguments;

            #[inline(always)]
            fn place<__Direction, __Mode: #runtime::Execution>(__whole: #whole) -> __Place #place_arguments {
                __Place {
                    #(#members: __whole.member::<#types>(
                        #offsets,
                        const { #runtime::next_member(#all, #offsets + #sizes, ::core::mem::size_of::<Self>()) },
                    ),)*
                    #last: __whole,
                }
            }
        }
    }
}
