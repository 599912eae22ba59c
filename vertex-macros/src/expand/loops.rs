//! Describes a body's loops, for the runtime to choose how to compile it. A wrong guess costs only speed.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Expr, Ident, ItemImpl, PatIdent,
    visit::{self, Visit},
};

use crate::{
    ast::Runtime,
    spelling::{is_among, mentions},
};

#[derive(Default)]
struct Survey {
    /// The mutable locals that have been declared so far.
    variables: Vec<Ident>,
    loops: usize,
    is_intricate: bool,
    has_serial_loop: bool,
}

/// Whether it is `for .. in first..first + n`, which is how a worker takes the few elements of one word.
fn is_over_a_word(expr: &Expr) -> bool {
    let Expr::ForLoop(each) = expr else { return false };
    let Expr::Range(range) = &*each.expr else { return false };
    let (Some(Expr::Path(first)), Some(Expr::Binary(end))) = (range.start.as_deref(), range.end.as_deref()) else {
        return false;
    };
    matches!(&*end.left, Expr::Path(left) if left.path.get_ident() == first.path.get_ident())
}

impl Visit<'_> for Survey {
    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        self.variables.extend(pattern.mutability.map(|_| pattern.ident.clone()));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let (outer_variables, earlier_loops) = (self.variables.len(), self.loops);
        visit::visit_expr(self, expr);
        if matches!(expr, Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_)) {
            let is_innermost = self.loops == earlier_loops;
            // A variable from outside is taken to carry a value from each iteration to the next.
            let is_serial = |word: &Ident| {
                is_among(word, &["while", "loop", "step_by", "break", "return"])
                    || self.variables[..outer_variables].contains(word)
            };
            self.has_serial_loop |=
                is_innermost && (is_over_a_word(expr) || mentions(expr.to_token_stream(), &is_serial));
            self.is_intricate |= !is_innermost || mentions(expr.to_token_stream(), &|word| word == "step_by");
            self.loops += 1;
        }
    }
}

/// The runtime's `Loops`. A body with no loop of its own may well call a helper that has lanes.
pub fn describe(block: &ItemImpl, runtime: &Runtime) -> TokenStream {
    let mut survey = Survey::default();
    survey.visit_item_impl(block);
    let is_of_lanes = |word: &Ident| is_among(word, &["lanes", "Lanes", "Team", "Supervisor"]);
    let may_have_lanes = survey.loops == 0 || mentions(block.to_token_stream(), &is_of_lanes);
    let (is_intricate, is_vectorised) = (survey.is_intricate, !may_have_lanes && !survey.has_serial_loop);
    quote!(#runtime::Loops { may_have_lanes: #may_have_lanes, is_intricate: #is_intricate, is_vectorised: #is_vectorised })
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    fn survey(body: TokenStream) -> (bool, bool) {
        let mut survey = Survey::default();
        survey.visit_block(&parse_quote!({ #body }));
        (survey.is_intricate, survey.has_serial_loop)
    }

    #[test]
    fn loops_are_told_apart() {
        assert_eq!(
            survey(quote!(for i in 0..n {
                let mut x = a[i];
                x += 1;
                b[i] = x
            })),
            (false, false)
        );
        assert_eq!(survey(quote!(let mut sum = 0; for i in 0..n { sum += a[i] })), (false, true));
        assert_eq!(
            survey(quote!(for i in (w..n).step_by(6) {
                b[i] = a[i]
            })),
            (true, true)
        );
        assert_eq!(
            survey(quote!(for r in (w..n).step_by(6) {
                for i in 0..m {
                    b[r][i] = 0
                }
            })),
            (true, false)
        );
        assert_eq!(
            survey(quote!(for r in (w..n).step_by(12) {
                for i in r..r + 2 {
                    b[i] = 0
                }
            })),
            (true, true)
        );
    }
}
