//! What the parts of a struct's expansion share.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Type, spanned::Spanned};

use crate::{
    ast::{Declaration, Field, LAYOUTS, Parameter, Runtime},
    check::is_known_type,
    spelling::{mentions, single_ident},
};

/// What every part of a struct's expansion needs.
pub struct Vertex<'a> {
    pub declaration: &'a Declaration,
    pub runtime: &'a Runtime,
    pub parameters: Vec<Parameter>,
    /// The user's generics, with enums lowered.
    pub generics: Generics,
    /// The parameters as arguments, each followed by a comma.
    pub arguments: TokenStream,
}

impl Vertex<'_> {
    /// `<Type as Field>`, at the user's tokens.
    pub fn as_field(&self, field: &Field) -> TokenStream {
        let (runtime, ty) = (self.runtime, &field.ty);
        let mut whole = match &field.stored {
            Some(stored) => quote_spanned!(ty.span()=> #runtime::Count<#stored, #ty>),
            None => ty.to_token_stream(),
        };
        if mentions(whole.clone(), &|word| !is_known_type(&word.to_string())) {
            whole = self.vetted(whole, quote!(is_field));
        }
        quote_spanned!(ty.span()=> <#whole as #runtime::Field>)
    }

    /// Whether `tokens` can differ between instantiations.
    pub fn is_generic(&self, tokens: TokenStream) -> bool {
        mentions(tokens, &|ident| ident == "Self" || self.parameters.iter().any(|it| it.ident == *ident))
    }

    /// A type about whose uses the compiler will say nothing.
    pub fn unknown_type(&self, poison: &TokenStream) -> TokenStream {
        let runtime = self.runtime;
        quote!(#runtime::Vetted<{ #poison }, ()>)
    }

    /// `ty`, in such a way that failing `check` is one error, and not one at each use.
    fn vetted(&self, ty: TokenStream, check: TokenStream) -> TokenStream {
        let runtime = self.runtime;
        if self.is_generic(ty.clone()) {
            return ty;
        }
        quote!(#runtime::Vetted<{ #runtime::#check::<#ty>() }, #ty>)
    }

    /// The field's position, which only the compiler knows once `cfg` has had its say.
    pub fn position(&self, field: &Field) -> TokenStream {
        let variant = variant(field);
        quote!(__Position::#variant as ::core::primitive::usize)
    }

    /// The layouts that we name need no import.
    pub fn layout(&self, layout: &Type) -> TokenStream {
        let runtime = self.runtime;
        match single_ident(layout).filter(|ident| LAYOUTS.iter().any(|known| ident == known)) {
            Some(ident) => quote!(#runtime::layout::#ident),
            None => self.vetted(layout.to_token_stream(), quote!(is_layout)),
        }
    }
}

/// The field's variant of `__Position`.
pub fn variant(field: &Field) -> syn::Ident {
    let mut variant = field.ident.clone();
    variant.set_span(proc_macro2::Span::call_site());
    variant
}
