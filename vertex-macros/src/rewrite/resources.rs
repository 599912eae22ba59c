//! Watches what a body uses besides its edges: time, the stack and the heap.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Block, Expr, FnArg, Ident, Local, Pat, PatIdent, Signature, Stmt, Type, parse_quote_spanned,
    spanned::Spanned,
    visit::{self, Visit},
    visit_mut::{self, VisitMut},
};

use super::{
    macros::outside_constants,
    methods::is_read_only,
    probe::{Probe, generated, take},
};
use crate::spelling::{conditions, is_among, mentions};

pub fn rewrite(signature: &mut Signature, body: &mut Block, probe: &Probe<'_>) {
    let mut resources = Resources { probe, locals: Vec::new(), has_self: signature.receiver().is_some(), calls: false };
    for input in &mut signature.inputs {
        if let FnArg::Typed(typed) = input {
            resources.visit_pat_mut(&mut typed.pat);
        }
    }
    resources.visit_block_mut(body);
    if resources.calls && signature.ident != "compute" {
        let enter = probe.call("enter", signature.ident.span(), TokenStream::new());
        body.stmts.insert(0, syn::parse_quote!(#enter;));
    }
}

struct Resources<'a> {
    probe: &'a Probe<'a>,
    /// The locals in scope, each with whether a loop could change it.
    locals: Vec<(Ident, bool)>,
    has_self: bool,
    /// Whether the function calls what may be another of the user's.
    calls: bool,
}

/// Collects the conditions on which a loop may end.
#[derive(Default)]
struct Conditions(TokenStream);

impl Visit<'_> for Conditions {
    fn visit_expr(&mut self, expr: &Expr) {
        let (condition, consequences) = match expr {
            Expr::If(branch) => (&branch.cond, expr.to_token_stream()),
            Expr::Match(choice) => (&choice.expr, expr.to_token_stream()),
            Expr::Closure(_) => return,
            _ => return visit::visit_expr(self, expr),
        };
        if mentions(consequences, &|word| word == "break" || word == "return") {
            condition.to_tokens(&mut self.0);
            visit::visit_expr(self, expr);
        }
    }
}

/// Whether a `for` over `iterated` can end only by leaving its body.
fn is_endless(iterated: &Expr) -> bool {
    match iterated {
        Expr::Range(range) => range.end.is_none(),
        Expr::Paren(paren) => is_endless(&paren.expr),
        Expr::MethodCall(call) => {
            call.method == "cycle" || call.method != "take" && call.method != "zip" && is_endless(&call.receiver)
        }
        Expr::Call(call) => mentions(call.func.to_token_stream(), &|word| {
            is_among(word, &["repeat", "repeat_with", "successors", "from_fn"])
        }),
        _ => false,
    }
}

/// Whether `expr` is spelt like something that allocates.
fn allocates(expr: &Expr) -> bool {
    match expr {
        Expr::Macro(call) => call.mac.path.is_ident("vec"),
        Expr::MethodCall(call) => is_among(&call.method, &["collect", "to_vec"]),
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(path) if path.path.segments.iter().any(|it| it.ident == "Box" || it.ident == "Vec"))
        }
        _ => false,
    }
}

/// Whether the value of a `let` could be large, or own memory on the heap.
fn may_be_large(value: &Expr) -> bool {
    match value {
        Expr::MethodCall(call) => {
            call.method == "clone" || !is_read_only(&call.method.to_string()) && !allocates(value)
        }
        Expr::Call(_) | Expr::Macro(_) => !allocates(value),
        Expr::Tuple(tuple) => tuple.elems.iter().any(may_be_large),
        _ => matches!(
            value,
            Expr::Array(_)
                | Expr::Repeat(_)
                | Expr::Struct(_)
                | Expr::Index(_)
                | Expr::Block(_)
                | Expr::If(_)
                | Expr::Match(_)
        ),
    }
}

impl Resources<'_> {
    /// Visits the `body` of a loop that may never end, and makes it consult the loop's watch first.
    ///
    /// `condition` is that of a `while`, and the locals `from` that position on are those of a `for`.
    fn watched_body(&mut self, span: Span, condition: Option<&Expr>, body: &mut Block, from: usize) -> Option<Span> {
        let mut conditions = Conditions(condition.to_token_stream());
        conditions.visit_block(body);
        let is_visible = |at: usize, ident: &Ident| self.locals[at + 1..].iter().all(|(later, _)| later != ident);
        let watched = self.locals.iter().enumerate().filter(|(at, (ident, changes))| {
            (*changes || *at >= from) && is_visible(*at, ident) && mentions(conditions.0.clone(), &|word| word == ident)
        });
        let (watched, runtime, judge) =
            (watched.map(|(_, (ident, _))| ident), self.probe.runtime, Ident::new("judge", span));
        let watch = Ident::new("__watch", Span::call_site());
        let hashes = quote!([#(#runtime::Fingerprint(&#watched).__hash()),*]);
        let judgement = quote_spanned!(span=> #watch.#judge(#hashes));
        let check = quote_spanned!(generated(span)=> if #watch.is_due() { #judgement; });
        self.visit_block_mut(body);
        body.stmts.insert(0, Stmt::Expr(Expr::Verbatim(check), None));
        Some(span)
    }

    /// The statements that count the locals of a `let` against the stack. One that is never used is left to its lint.
    fn guards(&self, local: &Local, bound: &[(Ident, bool)], rest: &[Stmt]) -> Vec<Stmt> {
        let is_typed_array = matches!(&local.pat, Pat::Type(typed) if matches!(*typed.ty, Type::Array(_)));
        if !local.init.as_ref().is_some_and(|init| is_typed_array || may_be_large(&init.expr)) {
            return Vec::new();
        }
        let used = bound
            .iter()
            .filter(|(ident, _)| rest.iter().any(|it| mentions(it.to_token_stream(), &|word| word == ident)));
        let guards = used.map(|(ident, _)| {
            let (conditions, guard) =
                (conditions(&local.attrs), self.probe.call("local", ident.span(), quote!(&#ident)));
            parse_quote_spanned!(generated(ident.span())=> #conditions let __stack = #guard;)
        });
        guards.collect()
    }

    /// Gives a clear error where a field of the vertex is put in a struct that names an edge's type.
    fn keep(&self, member: &mut syn::FieldValue) {
        if let Expr::Field(field) = &member.expr
            && matches!(&*field.base, Expr::Path(path) if self.has_self && path.path.is_ident("self"))
        {
            let (runtime, span) = (self.probe.runtime_at(field.span()), generated(field.span()));
            member.expr = parse_quote_spanned!(span=> match ::core::marker::PhantomData {
                __member if false => #runtime::member_of(__member),
                __member => #runtime::KeptAs::kept(#field, __member),
            });
        }
    }
}

impl VisitMut for Resources<'_> {
    outside_constants!();

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        // A name with a capital is a constant or a variant, and not a local.
        if !pattern.ident.to_string().starts_with(char::is_uppercase) {
            self.locals.push((pattern.ident.clone(), pattern.mutability.is_some()));
        }
    }

    fn visit_field_value_mut(&mut self, member: &mut syn::FieldValue) {
        self.visit_expr_mut(&mut member.expr);
        self.keep(member);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        let outer = self.locals.len();
        visit_mut::visit_arm_mut(self, arm);
        self.locals.truncate(outer);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let (outer, mut rest) = (self.locals.len(), std::mem::take(&mut block.stmts).into_iter());
        while let Some(mut statement) = rest.next() {
            let mut guards = Vec::new();
            if let Stmt::Local(local) = &mut statement {
                let known = self.locals.len();
                self.visit_pat_mut(&mut local.pat);
                let mut bound = self.locals.split_off(known);
                guards = self.guards(local, &bound, rest.as_slice());
                match &mut local.init {
                    Some(init) => self.visit_local_init_mut(init),
                    // It may have no value yet when a loop starts.
                    None => bound.iter_mut().for_each(|(_, changes)| *changes = false),
                }
                self.locals.append(&mut bound);
            } else {
                self.visit_stmt_mut(&mut statement);
            }
            block.stmts.push(statement);
            block.stmts.append(&mut guards);
        }
        self.locals.truncate(outer);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (outer, allocates) = (self.locals.len(), allocates(expr));
        self.calls |= match expr {
            Expr::MethodCall(call) => matches!(&*call.receiver, Expr::Path(path) if path.path.is_ident("self")),
            _ => matches!(expr, Expr::Call(_)),
        };
        let watched = match expr {
            Expr::While(repeat) => {
                let (span, condition) = (repeat.while_token.span, (*repeat.cond).clone());
                self.visit_expr_mut(&mut repeat.cond);
                self.watched_body(span, Some(&condition), &mut repeat.body, usize::MAX)
            }
            Expr::Loop(repeat) => self.watched_body(repeat.loop_token.span, None, &mut repeat.body, usize::MAX),
            Expr::ForLoop(each) if is_endless(&each.expr) => {
                self.visit_expr_mut(&mut each.expr);
                self.visit_pat_mut(&mut each.pat);
                self.watched_body(each.for_token.span, None, &mut each.body, outer)
            }
            _ => {
                visit_mut::visit_expr_mut(self, expr);
                None
            }
        };
        // The locals of `if let` last to the end of the `if`.
        if !matches!(expr, Expr::Let(_) | Expr::Binary(_)) {
            self.locals.truncate(outer);
        }
        if let Some(span) = watched {
            let (Probe { runtime, mode, .. }, watch) = (self.probe, Ident::new("__watch", Span::call_site()));
            let mut block: syn::ExprBlock =
                parse_quote_spanned!(generated(span)=> { let mut #watch = #runtime::LoopWatch::<#mode>::NEW; });
            block.block.stmts.push(Stmt::Expr(take(expr), None));
            *expr = Expr::Block(block);
        } else if allocates {
            self.probe.wrap("value", expr.span(), expr);
        } else if let Expr::ForLoop(each) = expr
            && matches!(*each.expr, Expr::Range(_))
        {
            self.probe.wrap("bounded", generated(each.for_token.span), &mut each.expr);
        }
    }
}
