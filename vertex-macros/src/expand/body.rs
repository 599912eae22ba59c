//! An `impl` with `compute` or helper methods, and a helper function.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Expr, Ident, ImplItem, ItemFn, ItemImpl, PathArguments, ReturnType, Signature, Stmt, Type, parse_quote,
    visit_mut::{self, VisitMut},
};

use super::{
    loops,
    source::{embed, location},
};
use crate::{
    ast::{Options, Runner, Runtime, parameters},
    check::Compute,
    rewrite::{self, add_mode_parameter, lower_generics, mode_ident},
    spelling::{bare, conditions, last_segment},
};

/// What is registered goes inside the function, which may be a method.
pub fn function(mut item: ItemFn, file: Option<TokenStream>, runtime: &Runtime) -> TokenStream {
    let source = embed(&item.block.brace_token, runtime);
    rewrite::function(&mut item.attrs, &mut item.sig, &mut item.block, None, runtime);
    item.block.stmts.splice(..0, source.into_iter().chain(file).map(|it| Stmt::Item(syn::Item::Verbatim(it))));
    item.into_token_stream()
}

/// With `poison`, the impl has errors, and a `compute` that is missing or malformed gets a stub.
pub fn implementation(
    mut block: ItemImpl,
    computes: Vec<Compute>,
    options: &Options,
    poison: Option<&TokenStream>,
) -> TokenStream {
    let runtime = &options.runtime;
    let (parameters, source) = (parameters(&block.generics), embed(&block.brace_token, runtime));
    lower_generics(&mut block.generics);
    let stub = (computes.is_empty() && !options.helpers).then(|| entry(&block, None, poison, runtime));
    let entries = computes.into_iter().map(|Compute { method, runner }| {
        let entry = entry(&block, runner.map(|runner| (&method.sig, runner)), poison, runtime);
        let conditions = conditions(&method.attrs);
        quote!(#conditions #entry)
    });
    let entries: TokenStream = entries.chain(stub).collect();

    // Constants stay on the type without the hidden parameter, so that they can still size an array.
    let (constants, methods): (Vec<_>, Vec<_>) =
        block.items.drain(..).partition(|item| matches!(item, ImplItem::Const(_)));
    let of_constants = (!constants.is_empty()).then(|| ItemImpl { items: constants, ..block.clone() });
    block.items = methods;
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        if let Some(of_constants) = &of_constants {
            OwnConstants(of_constants).visit_impl_item_fn_mut(method);
        }
        method.attrs.retain(|attribute| !attribute.path().is_ident("vertex"));
        rewrite::function(&mut method.attrs, &mut method.sig, &mut method.block, Some(&parameters), runtime);
    }
    add_mode_parameter(&mut block.generics, runtime, false);
    let mode = mode_ident();
    *block.self_ty = bare(&block.self_ty).clone();
    if let Type::Path(named) = &mut *block.self_ty
        && let Some(last) = named.path.segments.last_mut()
    {
        match &mut last.arguments {
            PathArguments::AngleBracketed(list) => list.args.push(parse_quote!(#mode)),
            none => *none = PathArguments::AngleBracketed(parse_quote!(<#mode>)),
        }
    }
    quote!(#of_constants #block #entries #source)
}

fn entry(
    block: &ItemImpl,
    compute: Option<(&Signature, Runner)>,
    poison: Option<&TokenStream>,
    runtime: &Runtime,
) -> TokenStream {
    let (mode, ty, (impl_generics, _, where_clause)) = (mode_ident(), &block.self_ty, block.generics.split_for_impl());
    let (kind, location, run) = match compute {
        Some((signature, runner)) => {
            let (kind, start, argument) = match runner {
                Runner::OneWorker => (quote!(Vertex), quote!(on_one_worker), None),
                Runner::EachWorker => (quote!(MultiVertex), quote!(on_each_worker), Some(quote!(__worker))),
                Runner::Team => (quote!(MultiVertex), quote!(on_team), Some(quote!(__team))),
                Runner::Supervisor => (quote!(SupervisorVertex), quote!(on_supervisor), Some(quote!(__supervisor))),
            };
            let run = quote! {
                let __vertex = <Self as #runtime::Declared>::decode(__frame);
                #runtime::#start(__frame.mode(), #[inline(always)] |#argument| __vertex.compute(#argument))
            };
            (kind, location(signature.ident.span(), runtime), run)
        }
        None => (quote!(Vertex), location(block.impl_token.span, runtime), poison.cloned().unwrap_or_default()),
    };
    let loops = loops::describe(block, runtime);
    let returns_bool = compute.is_some_and(|(signature, _)| returns_bool(signature));
    quote! {
        #[automatically_derived]
        impl #impl_generics #runtime::Body for #ty #where_clause {
            const KIND: #runtime::VertexKind = #runtime::VertexKind::#kind;
            const COMPUTE: #runtime::Location = #location;
            const RETURNS_BOOL: ::core::primitive::bool = #returns_bool;
            const LOOPS: #runtime::Loops = #loops;

            #[inline(always)]
            fn run<#mode: #runtime::Execution>(__frame: #runtime::Frame<#mode>) -> ::core::primitive::u8 {
                #run
            }
        }
    }
}

fn returns_bool(signature: &Signature) -> bool {
    matches!(&signature.output, ReturnType::Type(_, ty) if last_segment(ty).is_some_and(|last| last.ident == "bool"))
}

/// Points `Self::CONSTANT` at the `impl` to which the constants have moved.
struct OwnConstants<'a>(&'a ItemImpl);

impl OwnConstants<'_> {
    fn has(&self, ident: &Ident) -> bool {
        self.0.items.iter().any(|item| matches!(item, ImplItem::Const(constant) if constant.ident == *ident))
    }
}

impl VisitMut for OwnConstants<'_> {
    rewrite::within_one_function!();

    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        let segments: Vec<_> = path.path.segments.iter().map(|segment| &segment.ident).collect();
        match segments[..] {
            [owner, name] if owner == "Self" && self.has(name) => {
                let ty = &self.0.self_ty;
                if let Expr::Path(moved) = parse_quote!(<#ty>::#name) {
                    *path = moved;
                }
            }
            _ => visit_mut::visit_expr_path_mut(self, path),
        }
    }
}
