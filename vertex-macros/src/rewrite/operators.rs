//! Puts a check before each operator that can overflow or raise an exception.
//!
//! `a * b` becomes `match (a, b) { (l, r) => { probe.times(&l, &r); l * r } }`. The operator itself stays, so it has
//! the types, the inference and the error messages that it had.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    BinOp, Expr, ExprBinary, ExprMatch, Ident, Lit, UnOp, parse_quote_spanned,
    spanned::Spanned,
    visit_mut::{self, VisitMut},
};

use super::{
    macros::outside_constants,
    probe::{Probe, generated, is_below_32, is_constant, parenthesised, take},
};
use crate::spelling::single_ident;

pub struct Operators<'a>(pub &'a Probe<'a>);

/// The probe's method for an operator, if it has one.
fn check_of(operator: &BinOp) -> Option<&'static str> {
    use BinOp::*;
    Some(match operator {
        Add(_) | AddAssign(_) => "plus",
        Sub(_) | SubAssign(_) => "minus",
        Mul(_) | MulAssign(_) => "times",
        Div(_) | DivAssign(_) => "divide",
        Rem(_) | RemAssign(_) => "remainder",
        Shl(_) | ShlAssign(_) => "shift_left",
        Shr(_) | ShrAssign(_) => "shift_right",
        Eq(_) | Ne(_) => "equal",
        Lt(_) | Le(_) | Gt(_) | Ge(_) => "order",
        _ => return None,
    })
}

pub fn is_compound_assignment(operator: &BinOp) -> bool {
    use BinOp::*;
    matches!(operator, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(operator, BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_) | ShlAssign(_) | ShrAssign(_))
}

/// `*old += value` with its check, where `old` is a `&mut`. The pass over index expressions finds the place.
pub fn update(probe: &Probe<'_>, old: &Ident, operator: &BinOp, value: &Ident) -> TokenStream {
    let span = old.span();
    let check = check_of(operator).map(|check| probe.call(check, span, quote!(&*#old, &#value))).into_iter();
    let fit = matches!(operator, BinOp::ShlAssign(_)).then(|| probe.call("fit_in_place", span, quote!(#old)));
    let update = quote_spanned!(span=> *#old #operator #value);
    quote_spanned!(generated(span)=> { #(#check;)* #update; #fit })
}

/// Whether its spelling shows that `expr` is not a float.
fn is_not_float(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => !matches!(&literal.lit, Lit::Float(_)) && !literal.lit.suffix().starts_with('f'),
        Expr::MethodCall(call) => call.method == "len",
        Expr::Cast(cast) => single_ident(&cast.ty).is_some_and(|ty| ty.to_string().starts_with(['u', 'i'])),
        // A variant, such as `Operation::Add`.
        Expr::Path(path) => path.path.segments.len() > 1 && !is_constant(expr),
        _ => false,
    }
}

fn last_span(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(binary) => last_span(&binary.right),
        _ => expr.to_token_stream().into_iter().last().span(),
    }
}

fn first_span(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(binary) => first_span(&binary.left),
        _ => expr.span(),
    }
}

/// `(match (values..) { (names..) => { check; result } })`, built without parsing the values again.
fn bound(values: Vec<Expr>, names: &[&Ident], check: &TokenStream, result: &TokenStream) -> Expr {
    let span = generated(names[0].span());
    let mut bound: ExprMatch = parse_quote_spanned!(span=> match () { (#(#names,)*) => { #check; #result } });
    if let Expr::Tuple(tuple) = &mut *bound.expr {
        tuple.elems.extend(values);
    }
    parenthesised(Expr::Match(bound), span)
}

impl Operators<'_> {
    fn binary(&mut self, binary: &mut ExprBinary) -> Option<Expr> {
        let (start, end, operator) = (first_span(&binary.left), last_span(&binary.right), binary.op);
        let check = check_of(&operator).filter(|_| !is_compound_assignment(&operator));
        let is_comparison = matches!(check, Some("equal" | "order"));
        let is_safe = is_comparison && (is_not_float(&binary.left) || is_not_float(&binary.right));
        for operand in [&mut binary.left, &mut binary.right] {
            if matches!(operator, BinOp::And(_) | BinOp::Or(_)) {
                self.condition(operand)
            } else {
                self.visit_expr_mut(operand)
            }
        }
        let (check, left, right) =
            (check.filter(|_| !is_safe)?, Ident::new("__left", start), Ident::new("__right", end));
        let check = self.0.call(check, start, quote!(&#left, &#right));
        let mut values = vec![take(&mut binary.left), take(&mut binary.right)];
        let mut result = quote!(#left #operator #right);
        if is_comparison {
            // A comparison only borrows its operands.
            values.iter_mut().for_each(borrow);
            result = [quote_spanned!(start=> *#left #operator), quote_spanned!(end=> *#right)].into_iter().collect();
        } else if matches!(operator, BinOp::Shl(_)) {
            result = self.0.call("fit", start, result);
        }
        Some(bound(values, &[&left, &right], &check, &result))
    }

    /// Visits a `bool`, whose `!` needs no fitting to 32 bits.
    fn condition(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => self.condition(&mut unary.expr),
            _ => self.visit_expr_mut(expr),
        }
    }

    /// Visits an index. If its outermost sums and products overflow 32 bits, it is out of bounds, which is reported.
    fn index(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Binary(binary) if matches!(binary.op, BinOp::Add(_)) => {
                self.index(&mut binary.left);
                self.index(&mut binary.right);
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::Mul(_)) => {
                visit_mut::visit_expr_binary_mut(self, binary)
            }
            _ => self.visit_expr_mut(expr),
        }
    }
}

fn borrow(value: &mut Expr) {
    let span = generated(first_span(value));
    let (and_token, expr) = (syn::Token![&](span), Box::new(parenthesised(take(value), span)));
    *value = Expr::Reference(syn::ExprReference { attrs: Vec::new(), and_token, mutability: None, expr });
}

impl VisitMut for Operators<'_> {
    outside_constants!();

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if let syn::Pat::Guard(guarded) = pattern {
            self.condition(&mut guarded.guard);
        }
    }

    fn visit_expr_index_mut(&mut self, index: &mut syn::ExprIndex) {
        self.visit_expr_mut(&mut index.expr);
        self.index(&mut index.index);
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        self.condition(&mut branch.cond);
        self.visit_block_mut(&mut branch.then_branch);
        branch.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_constant = is_constant(expr);
        match expr {
            // A right shift by a small constant cannot fail.
            Expr::Binary(binary) if matches!(binary.op, BinOp::Shr(_)) && is_below_32(&binary.right) => {
                self.visit_expr_mut(&mut binary.left)
            }
            Expr::Binary(binary) if !is_constant => {
                if let Some(checked) = self.binary(binary) {
                    *expr = checked;
                }
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) && !is_constant => {
                let (operator, value) = (unary.op, Ident::new("__operand", last_span(&unary.expr)));
                self.visit_expr_mut(&mut unary.expr);
                let check = self.0.call("negate", operator.span(), quote!(&#value, &()));
                *expr = bound(vec![take(&mut unary.expr)], &[&value], &check, &quote!(#operator #value));
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                let span = unary.op.span();
                self.visit_expr_mut(&mut unary.expr);
                self.0.wrap("fit", span, expr);
            }
            Expr::Cast(cast) => {
                let (span, ty) = (first_span(&cast.expr), single_ident(&cast.ty).map(Ident::to_string));
                let may_be_float = !is_constant && !is_not_float(&cast.expr);
                self.visit_expr_mut(&mut cast.expr);
                match ty.as_deref() {
                    Some("usize" | "isize") if may_be_float => {
                        let (value, as_token, ty) = (Ident::new("__operand", span), cast.as_token, &cast.ty);
                        let is_float = self.0.call("is_float", span, quote!(&#value));
                        let result = self.0.call("fit_cast", span, quote!(#is_float, #value #as_token #ty));
                        *expr = bound(vec![take(&mut cast.expr)], &[&value], &quote!(()), &result);
                    }
                    Some("usize" | "isize") => self.0.wrap("fit", span, expr),
                    Some("f64") if !is_constant => self.0.wrap("double", span, expr),
                    _ => {}
                }
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
