//! The typed binding, with one method a field, and the struct of buffers that it leads to.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Ident, ext::IdentExt, parse_quote};

use super::context::Vertex;

/// The user's name as the macro's own token, so that lints leave what it names alone.
fn own(ident: &Ident) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(Span::call_site().located_at(ident.span()));
    ident
}

pub fn expand(vertex: &Vertex<'_>) -> TokenStream {
    let Vertex { declaration, runtime, arguments, .. } = vertex;
    let (visibility, ident) = (&declaration.item.vis, &declaration.item.ident);
    let [binding, buffers] =
        ["Binding", "Buffers"].map(|suffix| format_ident!("{}{suffix}", ident.unraw().to_string()));
    let mut generics = vertex.generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.default = None);
    generics.const_params_mut().for_each(|parameter| parameter.default = None);
    let mut with_place = generics.clone();
    with_place.params.push(parse_quote!(__Place));
    let (where_clause, marker) =
        (&generics.where_clause, quote!(::core::marker::PhantomData<fn() -> #ident<#arguments>>));

    let setters = declaration.fields.iter().map(|field| {
        let (conditions, ident, ty, position) =
            (field.conditions(), own(&field.ident), &field.ty, vertex.position(field));
        let doc = format!("Gives `{}`.", field.poplar_name());
        quote! {
            #conditions
            #[doc = #doc]
            pub fn #ident(self, __value: impl #runtime::IntoArgument<#ty, __Place>) -> Self {
                Self(self.0.set_at(#position, #runtime::IntoArgument::into_argument(__value)), self.1)
            }
        }
    });
    let (declared, found): (Vec<_>, Vec<_>) = declaration
        .fields
        .iter()
        .map(|field| {
            let (conditions, ident, as_field, position) =
                (field.conditions(), own(&field.ident), vertex.as_field(field), vertex.position(field));
            let doc = format!("Where `{}` is.", field.poplar_name());
            (
                quote!(#conditions #[doc = #doc] pub #ident: #as_field::Placed),
                quote!(#conditions #ident: #as_field::placed(&__launch.extents(#position))),
            )
        })
        .unzip();

    quote! {
        /// A binding with one method for each field.
        #[must_use = "a binding does nothing until a tile or a graph takes it"]
        #visibility struct #binding #with_place (#runtime::Binding<__Place>, #marker) #where_clause;

        impl #with_place #binding<#arguments __Place> #where_clause {
            #(#setters)*
        }

        #[automatically_derived]
        impl #with_place #runtime::Bindable<__Place> for #binding<#arguments __Place> #where_clause {
            type Launch = #runtime::Bound<#ident<#arguments>>;

            fn into_binding(self) -> #runtime::Binding<__Place> {
                self.0
            }
        }

        impl #generics #ident<#arguments> #where_clause {
            /// Starts a binding by type, which has one method for each field.
            #visibility fn binding<__Place>() -> #binding<#arguments __Place>
            where
                Self: #runtime::Instantiated,
            {
                #binding(#runtime::Binding::new(<Self as #runtime::Instantiated>::instance()), ::core::marker::PhantomData)
            }
        }

        /// Where a launch has each field.
        #visibility struct #buffers #generics #where_clause {
            #(#declared,)*
            __vertex: #marker,
        }

        #[automatically_derived]
        impl #generics #runtime::Typed for #ident<#arguments> #where_clause {
            type Buffers = #buffers<#arguments>;

            fn buffers(__launch: &#runtime::Launch) -> Self::Buffers {
                #buffers { #(#found,)* __vertex: ::core::marker::PhantomData }
            }
        }
    }
}

/// A `binding()` about whose result the compiler will say nothing.
pub fn stub(vertex: &Vertex<'_>, poison: &TokenStream) -> TokenStream {
    let (syn::ItemStruct { vis, ident, .. }, arguments) = (&vertex.declaration.item, &vertex.arguments);
    let (impl_generics, _, where_clause) = vertex.generics.split_for_impl();
    let unknown = vertex.unknown_type(poison);
    quote! {
        impl #impl_generics #ident<#arguments> #where_clause {
            #[doc(hidden)]
            #vis fn binding() -> #unknown { #poison }
        }
    }
}
