//! Marks what a body does to the host, so that a launch which starts again under the checker does not do it twice.

use proc_macro2::{Span, TokenStream};
use syn::{
    Block, Expr, ExprMethodCall, Ident, Macro, Stmt, parse_quote_spanned,
    spanned::Spanned,
    visit_mut::{self, VisitMut},
};

use quote::ToTokens;

use super::{
    macros::outside_constants,
    probe::{Probe, generated, is_constant},
};
use crate::spelling::{conditions, is_among, mentions};

/// Whether `call` changes an atomic, a lock or a thread-local. A closure that is `Fn` can still do that.
pub fn changes_shared_state(call: &ExprMethodCall) -> bool {
    let (method, is_ordering) =
        (call.method.to_string(), |word: &Ident| is_among(word, &["Relaxed", "Release", "AcqRel", "SeqCst"]));
    ["fetch_", "compare_exchange"].iter().any(|start| method.starts_with(start))
        || method == "lock"
        || is_among(&call.method, &["store", "swap"]) && mentions(call.args.to_token_stream(), &is_ordering)
        || is_constant(&call.receiver) && is_among(&call.method, &["set", "replace", "with", "with_borrow_mut"])
}

fn prints(call: &Macro) -> bool {
    let names = ["print", "println", "eprint", "eprintln", "dbg", "write", "writeln"];
    call.path.segments.last().is_some_and(|last| is_among(&last.ident, &names))
}

pub struct Effects<'a>(pub &'a Probe<'a>);

impl Effects<'_> {
    fn mark(&self, span: Span) -> TokenStream {
        self.0.call("effect", generated(span), TokenStream::new())
    }
}

impl VisitMut for Effects<'_> {
    outside_constants!();

    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        for statement in std::mem::take(&mut block.stmts) {
            if let Stmt::Macro(call) = &statement
                && prints(&call.mac)
            {
                let (conditions, mark) = (conditions(&call.attrs), self.mark(call.span()));
                block.stmts.push(parse_quote_spanned!(generated(call.span())=> #conditions #mark;));
            }
            block.stmts.push(statement);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if matches!(expr, Expr::Macro(call) if prints(&call.mac))
            || matches!(expr, Expr::MethodCall(call) if changes_shared_state(call))
        {
            let mark = self.mark(expr.span());
            *expr = parse_quote_spanned!(generated(expr.span())=> ({ #mark; #expr }));
        }
    }
}
