//! Forced inlining. Code that is not inlined into `compute` is compiled without its instruction set, and crawls.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{
    Attribute, Block, Expr, parse_quote, parse_quote_spanned,
    visit_mut::{self, VisitMut},
};

use super::{macros::within_one_function, mode_ident};
use crate::ast::Runtime;

/// An unoptimised build gains nothing by inlining, and would pay in stack and build time.
fn always(span: Span) -> Attribute {
    parse_quote_spanned!(span=> #[cfg_attr(not(debug_assertions), inline(always))])
}

fn is_about_inlining(attribute: &Attribute) -> bool {
    attribute.path().is_ident("inline") || attribute.path().is_ident("cold")
}

/// Inlines a function, unless its author has said otherwise. Then, given `runtime`, it enables the set for itself.
pub fn function(attributes: &mut Vec<Attribute>, body: &mut Block, runtime: Option<&Runtime>) {
    let keeps_apart = |attribute: &Attribute| {
        attribute.path().is_ident("cold") || attribute.meta.to_token_stream().to_string().contains("never")
    };
    if !attributes.iter().any(|attribute| is_about_inlining(attribute) && keeps_apart(attribute)) {
        attributes.retain(|attribute| !is_about_inlining(attribute));
        attributes.push(always(Span::call_site()));
    } else if let Some(runtime) = runtime {
        let (mode, always) = (mode_ident(), always(Span::call_site()));
        *body = parse_quote!({ #runtime::out_of_line::<#mode, _>(#always move || #body) });
    }
}

pub struct Closures;

impl VisitMut for Closures {
    within_one_function!();

    /// An argument needs no block round it, and without one an error about the closure points at the closure.
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        self.visit_expr_mut(&mut call.receiver);
        for argument in &mut call.args {
            match argument {
                Expr::Closure(closure) if !closure.attrs.iter().any(is_about_inlining) => {
                    closure.attrs.push(always(closure.inputs_begin.span));
                    self.visit_expr_mut(&mut closure.body);
                }
                _ => self.visit_expr_mut(argument),
            }
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Closure(closure) = expr
            && !closure.attrs.iter().any(is_about_inlining)
        {
            let span = Span::call_site().located_at(closure.inputs_begin.span);
            closure.attrs.push(always(span));
            // On stable Rust a closure may have an attribute only in certain places, of which the end of a block is one.
            *expr = Expr::Block(syn::ExprBlock {
                attrs: Vec::new(),
                label: None,
                block: Block { brace_token: syn::token::Brace(span), stmts: vec![syn::Stmt::Expr(expr.clone(), None)] },
            });
        }
    }
}
