//! Sends the methods and constants of numbers that differ on a tile to the runtime's versions.

use quote::quote;
use syn::{
    Expr, ExprCall, ExprMethodCall, Ident, parse_quote, parse_quote_spanned,
    spanned::Spanned,
    visit_mut::{self, VisitMut},
};

use super::{
    macros::outside_constants,
    probe::{Probe, generated, is_constant, parenthesised, take},
};
use crate::spelling::is_among;

const OF_FLOATS: &[&str] = &[
    "sqrt", "recip", "exp", "ln", "sin", "cos", "tanh", "powf", "powi", "mul_add", "exp2", "exp_m1", "ln_1p", "log2",
    "log10", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "cbrt", "hypot",
];
const OF_INTEGERS: &[&str] = &[
    "pow",
    "abs",
    "next_power_of_two",
    "next_multiple_of",
    "reverse_bits",
    "swap_bytes",
    "leading_zeros",
    "leading_ones",
    "trailing_zeros",
    "trailing_ones",
    "count_ones",
    "count_zeros",
];
const FAMILIES_OF_INTEGERS: &[&str] = &["wrapping_", "checked_", "saturating_", "overflowing_"];
/// Slices have these too, and theirs take `&mut self`. So they count only where their result is used.
const ROTATIONS: &[&str] = &["rotate_left", "rotate_right"];
const PRIMITIVES: &[&str] = &["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "isize", "f32", "f64"];
/// Methods that give an iterator, and that lanes do not have.
const ADAPTERS: &[&str] = &[
    "iter",
    "into_iter",
    "map",
    "copied",
    "cloned",
    "filter",
    "filter_map",
    "flat_map",
    "flatten",
    "take",
    "take_while",
    "skip",
    "rev",
    "chain",
    "step_by",
];

fn differs(method: &Ident) -> bool {
    [OF_FLOATS, OF_INTEGERS, ROTATIONS].iter().any(|names| is_among(method, names))
        || FAMILIES_OF_INTEGERS.iter().any(|family| method.to_string().starts_with(family))
}

pub struct Numbers<'a>(pub &'a Probe<'a>);

impl Numbers<'_> {
    /// Replaces a receiver with one whose methods are the tile's, if it is a primitive.
    fn adapt(&self, receiver: &mut Expr, method: &Ident, ty: Option<&Ident>) {
        let (mode, span) = (&self.0.mode, generated(receiver.span()));
        let runtime = self.0.runtime;
        let (ty, on_tile) = (ty.map(|ty| quote!(::<#ty>)), Ident::new("__on_tile", method.span()));
        let mut adapter: ExprMethodCall = parse_quote_spanned!(span=> #runtime::Receiver #ty(&()).#on_tile::<#mode>());
        if let Expr::Call(ExprCall { args, .. }) = &mut *adapter.receiver
            && let Expr::Reference(reference) = &mut args[0]
        {
            *reference.expr = parenthesised(take(receiver), span);
        }
        *receiver = Expr::MethodCall(adapter);
    }

    fn method(&self, call: &mut ExprMethodCall) {
        let is_iterator = match &*call.receiver {
            Expr::MethodCall(inner) => is_among(&inner.method, ADAPTERS),
            Expr::Paren(paren) => matches!(*paren.expr, Expr::Range(_)),
            _ => false,
        };
        if is_iterator && is_among(&call.method, &["sum", "product"]) {
            self.0.wrap("terms", call.method.span(), &mut call.receiver);
            if let Expr::MethodCall(terms) = &mut *call.receiver {
                let is_product = call.method == "product";
                terms.turbofish = Some(parse_quote!(::<#is_product, _>));
            }
        } else if differs(&call.method) && !(is_constant(&call.receiver) && is_among(&call.method, OF_FLOATS)) {
            self.adapt(&mut call.receiver, &call.method, None);
        }
    }

    /// `f32::sqrt(x)` as a method call.
    fn as_method(&self, call: &mut ExprCall) -> Option<Expr> {
        let (ty, method) = primitive_item(&call.func).filter(|(_, method)| differs(method))?;
        let mut arguments = std::mem::take(&mut call.args).into_iter();
        let mut receiver = arguments.next()?;
        self.adapt(&mut receiver, &method, Some(&ty));
        let mut call: ExprMethodCall = parse_quote_spanned!(method.span()=> ().#method());
        (*call.receiver, call.args) = (receiver, arguments.collect());
        Some(Expr::MethodCall(call))
    }
}

/// The two parts of a path such as `usize::MAX`.
fn primitive_item(expr: &Expr) -> Option<(Ident, Ident)> {
    let Expr::Path(path) = expr else { return None };
    let [ty, item] = path.path.segments.iter().map(|segment| &segment.ident).collect::<Vec<_>>()[..] else {
        return None;
    };
    is_among(ty, PRIMITIVES).then(|| (ty.clone(), item.clone()))
}

/// The tile's value of a constant that depends on the width of a pointer.
fn constant(expr: &Expr) -> Option<Expr> {
    let (ty, name) = primitive_item(expr)?;
    let tile = match ty.to_string().as_str() {
        "usize" => quote!(::core::primitive::u32),
        "isize" => quote!(::core::primitive::i32),
        _ => return None,
    };
    match name.to_string().as_str() {
        "MAX" | "MIN" => Some(parse_quote_spanned!(generated(ty.span())=> (#tile::#name as #ty))),
        "BITS" => Some(parse_quote_spanned!(generated(ty.span())=> #tile::#name)),
        _ => None,
    }
}

impl VisitMut for Numbers<'_> {
    outside_constants!();

    fn visit_stmt_mut(&mut self, statement: &mut syn::Stmt) {
        match statement {
            syn::Stmt::Expr(Expr::MethodCall(call), Some(_)) if is_among(&call.method, ROTATIONS) => {
                visit_mut::visit_expr_method_call_mut(self, call);
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let replacement = match expr {
            Expr::MethodCall(call) => return self.method(call),
            Expr::Call(call) => self.as_method(call),
            _ => constant(expr),
        };
        if let Some(replacement) = replacement {
            *expr = replacement;
        }
    }
}
