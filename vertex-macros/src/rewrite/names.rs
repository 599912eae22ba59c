//! Finds the single words in a contract that it does not bind itself.

use proc_macro2::TokenStream;
use syn::{
    Expr, Ident, Local, PatIdent,
    visit_mut::{self, VisitMut},
};

use super::macros::within_one_function;

/// Calls `replacement` on each name that `expr` uses as a value, and puts in what it gives.
pub fn replace_free_names(expr: &mut Expr, replacement: impl FnMut(&Ident) -> Option<TokenStream>) {
    FreeNames { bound: Vec::new(), replacement }.visit_expr_mut(expr);
}

struct FreeNames<F> {
    bound: Vec<Ident>,
    replacement: F,
}

impl<F: FnMut(&Ident) -> Option<TokenStream>> VisitMut for FreeNames<F> {
    within_one_function!();

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        self.bound.push(pattern.ident.clone());
    }

    fn visit_local_mut(&mut self, local: &mut Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(path) if path.qself.is_none() => {
                let free = path.path.get_ident().filter(|ident| !self.bound.contains(ident));
                if let Some(tokens) = free.and_then(&mut self.replacement) {
                    *expr = Expr::Verbatim(tokens);
                }
            }
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Closure(_) | Expr::Block(_) | Expr::If(_) | Expr::Match(_) => {
                let outer = self.bound.len();
                visit_mut::visit_expr_mut(self, expr);
                self.bound.truncate(outer);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
