//! How a pass writes a call to the runtime's checks.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprMethodCall, Ident, Lit, parse_quote_spanned};

use super::mode_ident;
use crate::ast::Runtime;

/// The receiver of the calls in one function or contract.
pub struct Probe<'a> {
    pub runtime: &'a Runtime,
    /// The hidden parameter, or `Host` where there is none.
    pub mode: TokenStream,
    /// False in a contract, which runs on the host.
    on_tile: bool,
}

impl<'a> Probe<'a> {
    pub fn of_body(runtime: &'a Runtime, has_mode: bool) -> Self {
        let mode = if has_mode { mode_ident().into_token_stream() } else { quote!(#runtime::Host) };
        Self { runtime, mode, on_tile: true }
    }

    pub fn of_contract(runtime: &'a Runtime) -> Self {
        Self { on_tile: false, ..Self::of_body(runtime, false) }
    }

    /// The runtime's path as if the user had written it at `span`, so that an error in a call of it points there.
    pub fn runtime_at(&self, span: Span) -> TokenStream {
        let place = |mut token: proc_macro2::TokenTree| {
            // `$crate` means what it does only with its own span.
            token.set_span(if token.to_string().ends_with("crate") { token.span().located_at(span) } else { span });
            token
        };
        self.runtime.to_token_stream().into_iter().map(place).collect()
    }

    /// A call of `method`. A finding that it raises points at `span`.
    pub fn call(&self, method: &str, span: Span, arguments: TokenStream) -> TokenStream {
        let (Self { runtime, mode, on_tile }, method) = (self, Ident::new(method, span));
        let receiver = quote_spanned!(generated(span)=> #runtime::Probe::<#mode, #on_tile>::NEW);
        quote_spanned!(span=> #receiver.#method(#arguments))
    }

    /// Passes `expr` through `method`, which gives it back.
    pub fn wrap(&self, method: &str, span: Span, expr: &mut Expr) {
        let call = self.call(method, span, TokenStream::new());
        let mut call: ExprMethodCall = parse_quote_spanned!(span=> #call);
        call.args.push(take(expr));
        *expr = Expr::MethodCall(call);
    }
}

/// At the user's tokens for errors, and the macro's own for lints.
pub fn generated(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// Moves an expression out of the tree, without the parentheses that it no longer needs.
pub fn take(expr: &mut Expr) -> Expr {
    match std::mem::replace(expr, Expr::Verbatim(TokenStream::new())) {
        Expr::Paren(mut paren) => take(&mut paren.expr),
        other => other,
    }
}

pub fn parenthesised(expr: Expr, span: Span) -> Expr {
    Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token: syn::token::Paren(span), expr: Box::new(expr) })
}

/// Whether `expr` has only literals and what are spelt as constants. The compiler evaluates that, and reports overflow.
pub fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Const(_) => true,
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| !last.ident.to_string().contains(char::is_lowercase))
        }
        Expr::Paren(paren) => is_constant(&paren.expr),
        Expr::Group(group) => is_constant(&group.expr),
        Expr::Unary(unary) => is_constant(&unary.expr),
        Expr::Cast(cast) => is_constant(&cast.expr),
        // The compiler does not know that a `usize` has only 32 bits.
        Expr::Binary(binary) if matches!(binary.op, syn::BinOp::Shl(_)) => {
            is_constant(&binary.left) && is_below_32(&binary.right)
        }
        Expr::Binary(binary) => is_constant(&binary.right) && is_constant(&binary.left),
        _ => false,
    }
}

pub fn is_below_32(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(syn::ExprLit { lit: Lit::Int(value), .. }) if value.base10_parse::<u8>().is_ok_and(|value| value < 32))
}
