//! The hidden parameter, which says which copy of the body is being compiled.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{
    Expr, Generics, Ident, Path, PathArguments, Type, parse_quote,
    visit_mut::{self, VisitMut},
};

use super::macros::within_one_function;
use crate::{ast::Runtime, spelling::single_ident};

/// The types that have it: how many arguments a user writes, and whether a layout may follow them.
const TYPES: &[(&str, usize, bool)] = &[
    ("Input", 1, true),
    ("Output", 1, true),
    ("InOut", 1, true),
    ("InOutIf", 2, true),
    ("State", 1, true),
    ("Rows", 1, true),
    ("Padded", 3, false),
    ("Lanes", 1, false),
    ("WorkerSums", 1, false),
    ("Mask", 0, false),
    ("LaneIndex", 0, false),
    ("Strided", 0, false),
    ("Team", 0, false),
    ("Supervisor", 0, false),
];

pub fn mode_ident() -> Ident {
    Ident::new("__Mode", Span::call_site())
}

pub fn add_mode_parameter(generics: &mut Generics, runtime: &Runtime, with_default: bool) {
    let (mode, default) = (mode_ident(), with_default.then(|| quote::quote!(= #runtime::Host)));
    generics.params.push(parse_quote!(#mode: #runtime::Execution #default));
}

/// Adds the parameter wherever one of those types is named, bare or by its path in the runtime.
pub struct Annotate<'a> {
    pub runtime: &'a Runtime,
    /// The function's type parameters, which hide any type of ours.
    hidden: Vec<Ident>,
    /// Whether it has added the parameter to a type that is certainly ours.
    certain: bool,
    /// For each name that may be the user's own, a constant that says whether it is ours.
    doubtful: Vec<TokenStream>,
}

impl<'a> Annotate<'a> {
    pub fn new(runtime: &'a Runtime, hidden: Vec<Ident>) -> Self {
        Self { runtime, hidden, certain: false, doubtful: Vec::new() }
    }

    pub fn has_changed(&self) -> bool {
        self.certain || !self.doubtful.is_empty()
    }

    /// Gives a free function the parameter, for the types that have been found in its signature.
    pub fn declare(&self, generics: &mut Generics) {
        let (runtime, mode, doubtful) = (self.runtime, mode_ident(), &self.doubtful);
        add_mode_parameter(generics, runtime, false);
        if !self.certain {
            let bound = parse_quote!(#runtime::IsOurs<{ #((#doubtful))||* }>: #runtime::Allows<#mode>);
            generics.make_where_clause().predicates.push(bound);
        }
    }
}

impl VisitMut for Annotate<'_> {
    within_one_function!();

    /// A lane loop would otherwise learn the parameter only from an edge that it indexes.
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        visit_mut::visit_expr_method_call_mut(self, call);
        if let Expr::Call(receiver) = &mut *call.receiver
            && let Expr::Path(function) = &mut *receiver.func
            && function.path.is_ident("lanes")
            && ["each", "fold", "sum", "min", "max", "one_by_one"].iter().any(|method| call.method == method)
        {
            let mode = mode_ident();
            function.path.segments[0].arguments = PathArguments::AngleBracketed(parse_quote!(::<#mode>));
        }
    }

    /// A user may have a type called `Mask` or `Team`, so the compiler is asked whose a bare name is.
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let name =
            single_ident(ty).filter(|ident| TYPES.iter().any(|(name, written, _)| *written == 0 && ident == name));
        let Some(name) = name.cloned() else { return visit_mut::visit_type_mut(self, ty) };
        if !self.hidden.contains(&name) {
            let (runtime, mode) = (self.runtime, mode_ident());
            let is_ours = quote!({ use #runtime::NotOurs as _; <#name>::__IS_OURS });
            *ty = parse_quote!(<#runtime::IsOurs<#is_ours> as #runtime::Resolves>::To<#name, #runtime::#name<#mode>>);
            self.doubtful.push(is_ours);
        }
    }

    fn visit_path_mut(&mut self, path: &mut Path) {
        visit_mut::visit_path_mut(self, path);
        let (runtime, mode, len) = (self.runtime, mode_ident(), path.segments.len());
        let in_runtime = path.segments.first().map(|it| &it.ident) == runtime.0.segments.last().map(|it| &it.ident);
        for (at, segment) in path.segments.iter_mut().enumerate().take(if in_runtime { len } else { 1 }) {
            let Some(&(name, written, has_layout)) = TYPES.iter().find(|(name, ..)| segment.ident == name) else {
                continue;
            };
            let is_last = at + 1 == len;
            match &mut segment.arguments {
                PathArguments::None if written == 0 && is_last && in_runtime => {
                    segment.arguments = PathArguments::AngleBracketed(parse_quote!(::<#mode>))
                }
                PathArguments::None if name == "Lanes" && !is_last => {
                    segment.arguments = PathArguments::AngleBracketed(parse_quote!(::<_, #mode>));
                }
                PathArguments::AngleBracketed(list)
                    if (written..=written + usize::from(has_layout)).contains(&list.args.len()) =>
                {
                    if has_layout && list.args.len() == written {
                        list.args.push(parse_quote!(#runtime::layout::Span));
                    }
                    list.args.push(parse_quote!(#mode));
                }
                _ => continue,
            }
            self.certain = true;
        }
    }
}
