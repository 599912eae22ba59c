//! Index expressions, which become calls that an edge and a slice both have.
//!
//! `Index` and `IndexMut` will not do for an edge: they cannot tell `=` from `+=`, cannot give lanes, and lend
//! references to memory that other edges may write.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::{
    Arm, BinOp, Block, Expr, ExprField, ExprIndex, FnArg, Ident, Pat, PatIdent, Signature, Type, UnOp,
    spanned::Spanned,
    visit_mut::{self, VisitMut},
};

use super::{
    locals::{Local, depth_of_value, depths, is_shared},
    macros::outside_constants,
    methods::{is_changing, is_read_only},
    operators::{is_compound_assignment, update},
    probe::{Probe, generated},
};
use crate::spelling::{bare, mentions};

pub fn rewrite(signature: &mut Signature, body: &mut Block, probe: &Probe<'_>) {
    let mut indexing = Indexing { probe, locals: Vec::new(), closure_depth: 0 };
    for input in &mut signature.inputs {
        if let FnArg::Typed(typed) = input {
            indexing.declare(&mut typed.pat, !matches!(bare(&typed.ty), Type::Reference(_)));
            indexing.note(depths(&Pat::Type(typed.clone()), None));
        }
    }
    indexing.visit_block_mut(body);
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

impl Use {
    /// The version of a method that suits this use.
    fn method(self, name: &str) -> String {
        match self {
            Self::Read => name.to_owned(),
            Self::Write => format!("{name}_mut"),
            Self::Receiver { .. } => format!("{name}_receiver"),
        }
    }
}

struct Indexing<'a> {
    probe: &'a Probe<'a>,
    locals: Vec<Local>,
    closure_depth: usize,
}

fn unwrapped(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(paren) => unwrapped(&mut paren.expr),
        Expr::Group(group) => unwrapped(&mut group.expr),
        _ => expr,
    }
}

impl Indexing<'_> {
    fn local(&self, expr: &Expr) -> Option<&Local> {
        let Expr::Path(path) = expr else { return None };
        self.locals.iter().rev().find(|local| path.path.is_ident(&local.ident))
    }

    fn declare(&mut self, pattern: &mut Pat, is_shared: bool) {
        let known = self.locals.len();
        self.visit_pat_mut(pattern);
        self.locals[known..].iter_mut().for_each(|local| local.may_be_unique = !is_shared);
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

    /// Whether `expr` is reached through an index that may be a view's, as `bodies[i].at` is.
    fn follows_index(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Paren(paren) => self.follows_index(&paren.expr),
            Expr::Group(group) => self.follows_index(&group.expr),
            Expr::Field(field) => self.follows_index(&field.base),
            Expr::Index(index) => self.native_depth(&index.expr) == 0,
            _ => false,
        }
    }

    /// Whether a method that is called on a member under `expr` could change an ordinary value there.
    fn may_be_changed(&self, expr: &Expr) -> bool {
        let local = |ident: &Ident| self.locals.iter().rfind(|local| local.ident == *ident);
        root(expr).and_then(local).is_some_and(|local| local.mutable || local.may_be_unique)
    }

    /// Rewrites a place. If something follows it, as a field or a method does, its `*` needs parentheses.
    fn place(&mut self, expr: &mut Expr, usage: Use, followed: bool) {
        let start = expr.span();
        let (call, end) = match expr {
            Expr::Paren(paren) => return self.place(&mut paren.expr, usage, false),
            Expr::Group(group) => return self.place(&mut group.expr, usage, followed),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                return self.place(&mut unary.expr, usage, false);
            }
            Expr::Field(field) => {
                let is_lent = usage == (Use::Receiver { may_change: true }) && self.may_be_changed(&field.base);
                if is_lent || !self.follows_index(&field.base) {
                    return self.lent(&mut field.base, usage);
                }
                let (usage, method) = if usage == Use::Write { (usage, "__get_mut") } else { (Use::Read, "__get") };
                (self.leaf(field, usage, method, None), field.member.span())
            }
            Expr::Index(index) if self.native_depth(&index.expr) > 0 => {
                self.place(&mut index.expr, usage, true);
                return self.visit_expr_mut(&mut index.index);
            }
            Expr::Index(index) => {
                (self.call(index, usage, &usage.method("__index"), None), index.bracket_token.span.join())
            }
            _ => return self.visit_expr_mut(expr),
        };
        // With the macro's own span, an operation on it would be located at the attribute.
        let place = quote_spanned!(start=> *#call);
        *expr = if followed { Expr::Verbatim(quote_spanned!(end=> (#place))) } else { dereference(call, start) };
    }

    /// Rewrites the base of a member that is used where it is, and so of a whole element if it is in tile memory.
    fn lent(&mut self, base: &mut Expr, usage: Use) {
        match base {
            Expr::Field(field) => self.lent(&mut field.base, usage),
            _ => self.place(base, usage, true),
        }
    }

    /// Rewrites a place that a member or another index follows. In tile memory, nothing is loaded for it.
    fn through(&mut self, expr: &mut Expr, usage: Use) {
        match expr {
            Expr::Paren(paren) if self.follows_index(&paren.expr) => {
                *expr = (*paren.expr).clone();
                self.through(expr, usage);
            }
            Expr::Group(group) => self.through(&mut group.expr, usage),
            Expr::Field(field) => self.through(&mut field.base, usage),
            Expr::Index(index) if self.native_depth(&index.expr) == 0 => {
                let (span, call) =
                    (index.bracket_token.span.join(), self.call(index, usage, &usage.method("__at"), None));
                *expr = Expr::Verbatim(quote_spanned!(span=> (*#call)));
            }
            _ => self.place(expr, usage, true),
        }
    }

    /// A call on the member that ends a chain. It has the span of the member, which is what a finding points at.
    fn leaf(&mut self, field: &mut ExprField, usage: Use, method: &str, argument: Option<TokenStream>) -> TokenStream {
        let (runtime, span) = (self.probe.runtime_at(field.member.span()), field.member.span());
        let (method, unique) =
            (Ident::new(method, span), (usage == Use::Write).then(|| syn::Token![mut](generated(span))));
        self.through(&mut field.base, usage);
        quote_spanned!(span=> #runtime::Leaf(&#unique #field).#method(#argument))
    }

    /// `base.method(index, argument)`. The call has the span of the brackets, which is what a finding points at.
    fn call(&mut self, index: &mut ExprIndex, usage: Use, method: &str, argument: Option<TokenStream>) -> TokenStream {
        let span = index.bracket_token.span.join();
        let is_changeable = |local: &Local| local.mutable && local.closure_depth == self.closure_depth;
        let lend_mutably =
            usage == Use::Receiver { may_change: true } && self.local(&index.expr).is_some_and(is_changeable);
        let base = match (&mut *index.expr, usage) {
            (base, _) if lend_mutably => quote_spanned!(generated(span)=> (&mut #base)),
            // Not dereferenced, so that the next index still sees whether it has a `&mut`.
            (Expr::Index(inner), Use::Receiver { .. }) if self.native_depth(&inner.expr) == 0 => {
                self.call(inner, usage, "__at_receiver", None)
            }
            (base, _) => {
                self.through(base, usage);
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
        let (old, value) = (Ident::new("__old", left.span()), Ident::new("__value", right.span()));
        let span = generated(left.span());
        let update = operator.map(|operator| update(self.probe, &old, operator, &value));
        let argument = match &update {
            Some(update) => quote_spanned!(span=> #[inline(always)] |#old| #update),
            None => value.to_token_stream(),
        };
        self.visit_expr_mut(right);
        let store = match unwrapped(left) {
            Expr::Index(index) if self.native_depth(&index.expr) == 0 => {
                self.call(index, Use::Write, if update.is_some() { "__update" } else { "__assign" }, Some(argument))
            }
            Expr::Field(field) if self.follows_index(&field.base) => {
                self.leaf(field, Use::Write, if update.is_some() { "__change" } else { "__set" }, Some(argument))
            }
            _ => {
                self.destination(left);
                let update = update?;
                let place = quote_spanned!(old.span()=> &mut #left);
                quote_spanned!(span=> { let #old = #place; #update })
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

fn dereference(call: TokenStream, span: proc_macro2::Span) -> Expr {
    let (op, expr) = (UnOp::Deref(syn::Token![*](span)), Box::new(Expr::Verbatim(call)));
    Expr::Unary(syn::ExprUnary { attrs: Vec::new(), op, expr })
}

impl VisitMut for Indexing<'_> {
    outside_constants!();

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        let mutable = pattern.mutability.is_some() && pattern.by_ref.is_none();
        self.locals.push(Local {
            ident: pattern.ident.clone(),
            mutable,
            may_be_unique: true,
            native_depth: 0,
            closure_depth: self.closure_depth,
        });
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let depths = depths(&local.pat, local.init.as_ref().map(|init| &*init.expr));
        let is_shared = local.init.as_ref().is_some_and(|init| is_shared(&init.expr));
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.declare(&mut local.pat, is_shared);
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

impl Indexing<'_> {
    /// What a `for` goes over. If it may be a view, a method is asked for the iterator.
    fn iterated(&mut self, expr: &mut Expr) {
        if !matches!(expr, Expr::Path(_) | Expr::Field(_) | Expr::Index(_)) || self.native_depth(expr) > 0 {
            return self.visit_expr_mut(expr);
        }
        let span = expr.to_token_stream().into_iter().last().span();
        self.place(expr, Use::Read, true);
        *expr = Expr::Verbatim(quote_spanned!(span=> #expr.__iterated()));
    }

    /// Any expression but an assignment.
    fn other(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Index(_) | Expr::Field(_) => self.place(expr, Use::Read, false),
            Expr::Reference(reference) => {
                if self.follows_index(&reference.expr) {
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
                if method == "len" && matches!(*call.receiver, Expr::Field(_)) {
                    self.through(&mut call.receiver, Use::Read);
                } else {
                    self.place(&mut call.receiver, usage, true);
                }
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
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
