//! The struct as its body sees it, and its entries in the registry.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Fields, GenericArgument, GenericParam, Generics, spanned::Spanned};

use super::{
    binding,
    context::{Vertex, variant},
    descriptor::Describer,
    source,
};
use crate::{
    ast::{Analysis, Declaration, Field, ParameterKind, parameters},
    rewrite::{add_mode_parameter, lower_generics, lower_uses, mode_ident},
    spelling::single_ident,
};

impl Vertex<'_> {
    /// The arguments of `Field::View`.
    fn view_arguments(&self, field: &Field) -> TokenStream {
        let (runtime, mode) = (self.runtime, mode_ident());
        let layouts = [&field.outer, &field.rows]
            .map(|it| it.layout.as_ref().map_or(quote!(#runtime::layout::Span), |it| self.layout(it)));
        quote!(#(#layouts,)* #mode)
    }

    fn definition(&self, poison: Option<&TokenStream>) -> TokenStream {
        let syn::ItemStruct { attrs, vis, struct_token, ident, .. } = &self.declaration.item;
        let (mode, mut generics) = (mode_ident(), self.generics.clone());
        add_mode_parameter(&mut generics, self.runtime, true);
        let where_clause = &generics.where_clause;
        let fields = self.declaration.fields.iter().map(|field| {
            let Field { attributes, visibility, ident, .. } = field;
            let (as_field, arguments) = (self.as_field(field), self.view_arguments(field));
            let ty = match poison.filter(|_| field.broken) {
                Some(poison) => self.unknown_type(poison),
                None => quote_spanned!(field.ty.span()=> #as_field::View<#arguments>),
            };
            quote!(#(#attributes)* #visibility #ident: #ty)
        });
        let used = generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(parameter) => Some(parameter.ident.to_token_stream()),
            GenericParam::Lifetime(parameter) => Some(quote!(& #parameter ())),
            GenericParam::Const(_) => None,
        });
        quote! {
            #(#attrs)*
            #vis #struct_token #ident #generics #where_clause {
                #(#fields,)*
                __mode: #mode,
                __parameters: ::core::marker::PhantomData<fn() -> (#(#used,)*)>,
            }
        }
    }

    fn declared(&self, descriptor: &TokenStream, decode: &TokenStream) -> TokenStream {
        let Self { runtime, arguments, .. } = self;
        let (ident, mode) = (&self.declaration.item.ident, mode_ident());
        let (impl_generics, _, where_clause) = self.generics.split_for_impl();
        let with_mode = self.with_mode();
        let with_mode = with_mode.split_for_impl().0;
        quote! {
            #[automatically_derived]
            impl #impl_generics #runtime::Declared for #ident<#arguments> #where_clause {
                const DESCRIPTOR: &'static #runtime::Descriptor = #descriptor;
                type In<#mode: #runtime::Execution> = #ident<#arguments #mode>;

                #[inline(always)]
                fn decode<#mode: #runtime::Execution>(__frame: #runtime::Frame<#mode>) -> Self::In<#mode> {
                    #decode
                }
            }

            #[automatically_derived]
            impl #with_mode #runtime::Draw for #ident<#arguments #mode> #where_clause {
                type Mode = #mode;

                #[inline(always)]
                fn __mode(&self) -> &#mode {
                    &self.__mode
                }
            }
        }
    }

    /// Lets a body name fields that the struct could not be given.
    fn with_any_field(&self, poison: &TokenStream) -> TokenStream {
        let (ident, arguments, mode) = (&self.declaration.item.ident, &self.arguments, mode_ident());
        let (generics, unknown) = (self.with_mode(), self.unknown_type(poison));
        let (impl_generics, _, where_clause) = generics.split_for_impl();
        quote! {
            impl #impl_generics ::core::ops::Deref for #ident<#arguments #mode> #where_clause {
                type Target = #unknown;
                fn deref(&self) -> &Self::Target { #poison }
            }
        }
    }

    fn with_mode(&self) -> Generics {
        let mut generics = self.generics.clone();
        add_mode_parameter(&mut generics, self.runtime, false);
        generics
    }

    fn decode(&self) -> TokenStream {
        let (ident, fields) = (&self.declaration.item.ident, &self.declaration.fields);
        let views = fields.iter().map(|field| {
            let (as_field, arguments, position) =
                (self.as_field(field), self.view_arguments(field), self.position(field));
            let (conditions, ident) = (field.conditions(), &field.ident);
            let over_read = field.over_read.unwrap_or(0);
            quote!(#conditions #ident: #as_field::view::<#arguments>(__frame, #position, #over_read))
        });
        // A field that only a contract or the hardware reads is not dead.
        let uses = fields.iter().map(|field| {
            let (conditions, ident) = (field.conditions(), &field.ident);
            quote!(#conditions let _ = &__vertex.#ident;)
        });
        quote! {
            let __vertex = #ident { #(#views,)* __mode: __frame.mode(), __parameters: ::core::marker::PhantomData };
            #(#uses)*
            __vertex
        }
    }

    /// The sweep's generator, as a function of the vertex's parameters.
    fn generator(&self) -> Option<TokenStream> {
        let Self { runtime, arguments, .. } = self;
        let generate = lower_uses(self.declaration.options.generate.as_ref()?, &self.parameters, runtime);
        let ((impl_generics, _, where_clause), ident) = (self.generics.split_for_impl(), &self.declaration.item.ident);
        Some(quote! {
            #[automatically_derived]
            impl #impl_generics #runtime::Generated for #ident<#arguments> #where_clause {
                const GENERATE: fn(&mut #runtime::Case) = #generate;
            }
        })
    }

    fn registration(&self, instance: &[GenericArgument]) -> TokenStream {
        let (runtime, ident) = (self.runtime, &self.declaration.item.ident);
        let arguments = self.parameters.iter().zip(instance).map(|(parameter, argument)| match (&parameter.kind, argument) {
            (ParameterKind::Enum(of), GenericArgument::Type(variant)) => {
                let variant = single_ident(variant).map_or(variant.to_token_stream(), |variant| quote!(<#of>::#variant));
                quote_spanned!(argument.span()=> { #runtime::discriminant::<#of>(&#variant, #variant as ::core::primitive::u32) })
            }
            (ParameterKind::Bool | ParameterKind::Integer, GenericArgument::Type(constant)) => quote!({ #constant }),
            _ => argument.to_token_stream(),
        });
        let recipe = self
            .declaration
            .options
            .generate
            .is_some()
            .then(|| quote!(#runtime::submit! { #runtime::Recipe::new::<__Vertex>(&__INSTANCE) }));
        // Every use goes through the alias, so that an argument which breaks a bound is reported at one place.
        let alias = quote_spanned!(ident.span()=> __Vertex);
        let options = &self.declaration.options;
        let instance = options.cpp.as_ref().map_or(quote!(#runtime::Instance::new::<#alias>()), |file| {
            let (flags, root) = (&options.cpp_flags, quote!(::core::env!("CARGO_MANIFEST_DIR")));
            quote! {{
                #[allow(unused_imports)]
                use #runtime::NoBody as _;
                static __FILE: #runtime::CppFile = #runtime::cpp_file(#root, #file, &[#(#flags),*], &__INSTANCE);
                let __descriptor = <#alias as #runtime::Declared>::DESCRIPTOR;
                #runtime::Instance::with_cpp(__descriptor, #runtime::MaybeBody::<#alias>::RUST, &__FILE)
            }}
        });
        quote! {
            const _: () = {
                type __Vertex = #ident<#(#arguments),*>;
                static __INSTANCE: #runtime::Instance = #instance;
                #runtime::submit! { #runtime::Registration(&__INSTANCE) }
                #recipe

                #[automatically_derived]
                impl #runtime::Instantiated for #alias {
                    fn instance() -> &'static #runtime::Instance {
                        &__INSTANCE
                    }
                }
            };
        }
    }
}

/// With `poison`, the declaration has errors, and only what other code refers to is made.
pub fn expand(declaration: &Declaration, analysis: &Analysis, poison: Option<TokenStream>) -> TokenStream {
    let mut generics = declaration.item.generics.clone();
    lower_generics(&mut generics);
    let arguments = generics.params.iter().map(|parameter| match parameter {
        GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => quote!(#lifetime,),
        GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
            quote!(#ident,)
        }
    });
    let (runtime, parameters) = (&declaration.options.runtime, parameters(&declaration.item.generics));
    let vertex = Vertex { declaration, runtime, parameters, arguments: arguments.collect(), generics };
    let (definition, describer) = (vertex.definition(poison.as_ref()), Describer(&vertex));
    let assertions = describer.shared_assertions();
    if let Some(poison) = poison {
        let (declared, binding) = (vertex.declared(&poison, &poison), binding::stub(&vertex, &poison));
        let unnamed = matches!(declaration.item.fields, Fields::Unnamed(_)).then(|| vertex.with_any_field(&poison));
        return quote!(#definition #declared #binding #assertions #unnamed);
    }

    let positions = declaration.fields.iter().map(|field| {
        let (conditions, variant) = (field.conditions(), variant(field));
        quote!(#conditions #variant)
    });
    let declared = vertex.declared(&describer.descriptor(analysis), &vertex.decode());
    let (binding, generator) = (binding::expand(&vertex), vertex.generator());
    let registrations = analysis.instances.iter().map(|instance| vertex.registration(instance));
    let source = if let Fields::Named(named) = &declaration.item.fields {
        source::embed(&named.brace_token, runtime)
    } else {
        None
    };
    quote! {
        #definition
        const _: () = {
            enum __Position { #(#positions),* }
            #assertions
            #declared
            #binding
            #generator
            #source
            #(#registrations)*
        };
    }
}
