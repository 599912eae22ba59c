//! Index expressions, which become calls that an edge and a slice both have.
//!
//! `Index` and `IndexMut` will not do for an edge: they cannot tell `=` from `+=`, cannot give lanes, and lend
//! references to memory that other edges may write.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{
    Arm, BinOp, Block, Expr, ExprIndex, FnArg, Ident, Pat, PatIdent, Signature, Type, UnOp,
    spanned::Spanned,
    visit_mut::{self, VisitMut},
};

use super::{
    locals::{Local, depth_of_value, depths},
    macros::within_one_function,
    methods::{is_changing, is_read_only},
};
use crate::spelling::mentions;

/// Returns whether anything changed.
pub fn rewrite(signature: &mut Signature, body: &mut Block) -> bool {
    let mut indexing = Indexing { locals: Vec::new(), closure_depth: 0, changed: false };
    for input in &mut signature.inputs {
        if let FnArg::Typed(typed) = input {
            indexing.visit_pat_mut(&mut typed.pat);
            indexing.note(depths(&Pat::Type(typed.clone()), None));
        }
    }
    indexing.visit_block_mut(body);
    indexing.changed
}

/// What is done with a place.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Write,
    /// A method is called on it, which `may_change` it.
    Receiver {
        may_change: bool,
    },
}

struct Indexing {
    locals: Vec<Local>,
    closure_depth: usize,
    changed: bool,
}

/// At the user's tokens for errors, and the macro's own for lints.
fn generated(span: Span) -> Span {
    Span::call_site().located_at(span)
}

fn unwrapped(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(paren) => unwrapped(&mut paren.expr),
        Expr::Group(group) => unwrapped(&mut group.expr),
        _ => expr,
    }
}

fn is_compound_assignment(operator: &BinOp) -> bool {
    use BinOp::*;
    matches!(
        operator,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}

impl Indexing {
    fn local(&self, expr: &Expr) -> Option<&Local> {
        let Expr::Path(path) = expr else { return None };
        self.locals.iter().rev().find(|local| path.path.is_ident(&local.ident))
    }

    fn note(&mut self, depths: Vec<(Ident, usize)>) {
        for (ident, depth) in depths {
            if let Some(local) = self.locals.iter_mut().rfind(|local| local.ident == ident) {
                local.native_depth = depth;
            }
        }
    }

    /// How many more indices of `expr` are certainly an array's.
    fn native_depth(&self, expr: &Expr) -> usize {
        match expr {
            Expr::Index(index) => self.native_depth(&index.expr).saturating_sub(1),
            _ => self.local(expr).map_or_else(|| depth_of_value(expr), |local| local.native_depth),
        }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        visit(self);
        self.locals.truncate(outer);
    }

    /// Rewrites a place. If something follows it, as a field or a method does, its `*` needs parentheses.
    fn place(&mut self, expr: &mut Expr, usage: Use, followed: bool) {
        match expr {
            Expr::Paren(paren) => self.place(&mut paren.expr, usage, false),
            Expr::Group(group) => self.place(&mut group.expr, usage, followed),
            Expr::Field(field) => self.place(&mut field.base, usage, true),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.place(&mut unary.expr, usage, false),
            Expr::Index(index) if self.native_depth(&index.expr) > 0 => {
                self.place(&mut index.expr, usage, true);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Index(index) => {
                // With the macro's own span, an operation on it would be located at the attribute.
                let (start, end) = (index.expr.span(), index.bracket_token.span.join());
                let call = Box::new(Expr::Verbatim(self.reference(index, usage)));
                let place = Expr::Unary(syn::ExprUnary {
                    attrs: Vec::new(),
                    op: UnOp::Deref(syn::Token![*](start)),
                    expr: call,
                });
                *expr = if followed { Expr::Verbatim(quote_spanned!(end=> (#place))) } else { place };
            }
            _ => self.visit_expr_mut(expr),
        }
    }

    /// A call that gives something to dereference.
    fn reference(&mut self, index: &mut ExprIndex, usage: Use) -> TokenStream {
        let method = match usage {
            Use::Read => "__index",
            Use::Write => "__index_mut",
            Use::Receiver { .. } => "__index_receiver",
        };
        self.call(index, usage, method, None)
    }

    /// `base.method(index, argument)`. The call has the span of the brackets, which is what a finding points at.
    fn call(&mut self, index: &mut ExprIndex, usage: Use, method: &str, argument: Option<TokenStream>) -> TokenStream {
        self.changed = true;
        let span = index.bracket_token.span.join();
        let is_changeable = |local: &Local| local.mutable && local.closure_depth == self.closure_depth;
        let lend_mutably =
            usage == Use::Receiver { may_change: true } && self.local(&index.expr).is_some_and(is_changeable);
        let base = match (&mut *index.expr, usage) {
            (base, _) if lend_mutably => quote_spanned!(generated(span)=> (&mut #base)),
            // Not dereferenced, so that the next index still sees whether it has a `&mut`.
            (Expr::Index(inner), Use::Receiver { .. }) if self.native_depth(&inner.expr) == 0 => {
                self.reference(inner, usage)
            }
            (base, _) => {
                self.place(base, usage, true);
                base.to_token_stream()
            }
        };
        self.visit_expr_mut(&mut index.index);
        let (method, at) = (Ident::new(method, span), &index.index);
        let argument = argument.map(|argument| quote_spanned!(span=> , #argument));
        quote_spanned!(span=> #base.#method(#at #argument))
    }

    /// Rewrites `left = right`, or `left += right`, given the operator. As in Rust, `right` is evaluated first.
    fn assignment(&mut self, left: &mut Expr, operator: Option<&BinOp>, right: &mut Expr) -> Option<Expr> {
        let value = Ident::new("__value", right.span());
        self.visit_expr_mut(right);
        let Expr::Index(index) = unwrapped(left) else {
            self.destination(left);
            return None;
        };
        if self.native_depth(&index.expr) > 0 {
            self.destination(left);
            return None;
        }
        let span = generated(index.expr.span());
        let store = match operator {
            None => self.call(index, Use::Write, "__assign", Some(value.to_token_stream())),
            Some(operator) => {
                let old = Ident::new("__old", index.expr.span());
                let update = quote_spanned!(old.span()=> *#old #operator #value);
                let closure = quote_spanned!(span=> #[inline(always)] |#old| #update);
                self.call(index, Use::Write, "__update", Some(closure))
            }
        };
        Some(Expr::Verbatim(quote_spanned!(span=> match (#right,) { (#value,) => #store })))
    }

    /// The left of an assignment, which may take a tuple or an array apart.
    fn destination(&mut self, left: &mut Expr) {
        match left {
            Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|part| self.destination(part));
            }
            _ => self.place(left, Use::Write, false),
        }
    }
}

fn root(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Index(index) => root(&index.expr),
        Expr::Field(field) => root(&field.base),
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

impl VisitMut for Indexing {
    within_one_function!();

    /// An index in a type is in a constant, where no trait can be called.
    fn visit_type_mut(&mut self, _: &mut Type) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        let mutable = pattern.mutability.is_some() && pattern.by_ref.is_none();
        self.locals.push(Local {
            ident: pattern.ident.clone(),
            mutable,
            native_depth: 0,
            closure_depth: self.closure_depth,
        });
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let depths = depths(&local.pat, local.init.as_ref().map(|init| &*init.expr));
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.visit_pat_mut(&mut local.pat);
        self.note(depths);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        self.scoped(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let replacement = match expr {
            Expr::Assign(assign) => self.assignment(&mut assign.left, None, &mut assign.right),
            Expr::Binary(binary) if is_compound_assignment(&binary.op) => {
                self.assignment(&mut binary.left, Some(&binary.op), &mut binary.right)
            }
            _ => return self.other(expr),
        };
        if let Some(replacement) = replacement {
            *expr = replacement;
        }
    }
}

impl Indexing {
    /// What a `for` goes over. If it may be a view, a method is asked for the iterator.
    fn iterated(&mut self, expr: &mut Expr) {
        if !matches!(expr, Expr::Path(_) | Expr::Field(_) | Expr::Index(_)) || self.native_depth(expr) > 0 {
            return self.visit_expr_mut(expr);
        }
        let span = expr.to_token_stream().into_iter().last().span();
        self.changed = true;
        self.place(expr, Use::Read, true);
        *expr = Expr::Verbatim(quote_spanned!(span=> #expr.__iterated()));
    }

    /// Any expression but an assignment.
    fn other(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Index(_) | Expr::Field(_) => self.place(expr, Use::Read, false),
            Expr::Reference(reference) => {
                if matches!(*reference.expr, Expr::Index(_)) {
                    reference.and_token.span = generated(reference.and_token.span);
                }
                let usage = if reference.mutability.is_some() { Use::Write } else { Use::Read };
                self.place(&mut reference.expr, usage, false);
            }
            Expr::MethodCall(call) => {
                let method = call.method.to_string();
                let root = root(&call.receiver);
                let may_change =
                    !is_read_only(&method) && !mentions(call.args.to_token_stream(), &|ident| Some(ident) == root);
                let usage = if is_changing(&method) { Use::Write } else { Use::Receiver { may_change } };
                self.place(&mut call.receiver, usage, true);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Closure(_) => {
                self.closure_depth += 1;
                self.scoped(|this| visit_mut::visit_expr_mut(this, expr));
                self.closure_depth -= 1;
            }
            Expr::ForLoop(each) => self.scoped(|this| {
                this.iterated(&mut each.expr);
                this.visit_pat_mut(&mut each.pat);
                this.visit_block_mut(&mut each.body);
            }),
            Expr::If(_) | Expr::While(_) => self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            Expr::Const(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
