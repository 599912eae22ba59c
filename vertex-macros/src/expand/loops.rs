//! Sorts a body by its loops, for the runtime to choose its instruction set. A wrong guess costs only speed.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Expr, ItemImpl,
    visit::{self, Visit},
};

use crate::spelling::{is_among, mentions};

#[derive(Default)]
struct Survey {
    depth: usize,
    has_loop: bool,
    is_intricate: bool,
}

impl Visit<'_> for Survey {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_loop = matches!(expr, Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_));
        self.has_loop |= is_loop;
        self.is_intricate |=
            is_loop && self.depth > 0 || matches!(expr, Expr::MethodCall(it) if it.method == "step_by");
        self.depth += usize::from(is_loop);
        visit::visit_expr(self, expr);
        self.depth -= usize::from(is_loop);
    }
}

/// The variant of the runtime's `Loops`. A body with no loop of its own may well call a helper that has lanes.
pub fn classify(block: &ItemImpl) -> TokenStream {
    let mut survey = Survey::default();
    survey.visit_item_impl(block);
    if !survey.has_loop
        || mentions(block.to_token_stream(), &|it| is_among(it, &["lanes", "Lanes", "Team", "Supervisor"]))
    {
        quote!(Lanes)
    } else if survey.is_intricate {
        quote!(Intricate)
    } else {
        quote!(Flat)
    }
}
