//! Looks up the rows that a loop uses before it starts.
//!
//! In `for i in .. { out[row][i] = .. }` the compiler cannot move the look-up of `out[row]` out of the loop, since a
//! bounds check may end the loop before it. It can reuse one that has been made already, and then vectorise the loop.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{
    Block, Expr, ExprForLoop, Ident, Stmt,
    spanned::Spanned,
    visit::{self, Visit},
    visit_mut::{self, VisitMut},
};

use super::{macros::outside_constants, probe::generated};

/// What a loop has of the form `self.field[row][..]`, and the names that it binds.
#[derive(Default)]
struct Survey {
    rows: Vec<(Expr, Ident)>,
    bound: Vec<Ident>,
    /// Whether it has a part in which a name may mean something else, or that may be compiled out.
    is_opaque: bool,
}

impl Visit<'_> for Survey {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.push(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {
        self.is_opaque = true;
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.is_opaque |= matches!(statement, Stmt::Item(_) | Stmt::Macro(_));
        visit::visit_stmt(self, statement);
    }

    fn visit_expr_assign(&mut self, assignment: &syn::ExprAssign) {
        // The local may have no value until then.
        self.bound.extend(name_of(&assignment.left).cloned());
        visit::visit_expr_assign(self, assignment);
    }

    fn visit_expr_index(&mut self, element: &syn::ExprIndex) {
        if let Expr::Index(row) = &*element.expr
            && matches!(&*row.expr, Expr::Field(field) if name_of(&field.base).is_some_and(|base| base == "self"))
            && let Some(position) = name_of(&row.index)
        {
            self.rows.push(((*row.expr).clone(), position.clone()));
        }
        visit::visit_expr_index(self, element);
    }
}

fn name_of(expr: &Expr) -> Option<&Ident> {
    if let Expr::Path(path) = expr { path.path.get_ident() } else { None }
}

fn look_ups(each: &ExprForLoop) -> TokenStream {
    let mut survey = Survey::default();
    survey.visit_expr_for_loop(each);
    let steady = survey.rows.iter().filter(|(_, row)| !survey.is_opaque && !survey.bound.contains(row));
    steady.map(|(rows, row)| quote_spanned!(generated(rows.span())=> #rows.__look_ahead(&#row);)).collect()
}

pub struct LookAhead;

impl VisitMut for LookAhead {
    outside_constants!();

    fn visit_block_mut(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(&mut block.stmts) {
            if let Stmt::Expr(Expr::ForLoop(each), _) = &statement {
                let look_ups = look_ups(each);
                block.stmts.extend((!look_ups.is_empty()).then(|| Stmt::Expr(Expr::Verbatim(look_ups), None)));
            }
            visit_mut::visit_stmt_mut(self, &mut statement);
            block.stmts.push(statement);
        }
    }
}
