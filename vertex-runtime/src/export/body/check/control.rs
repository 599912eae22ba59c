//! Blocks, branches and loops.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::{Checker, Label, same, unknown_type};
use crate::export::body::{
    files::{Checked, check_attributes, refuse},
    tree::{Class, Expr, Kind, LabelId, Operator, Statement},
    types::{Head, Ty},
};

const AND: Operator = Operator { symbol: "&&", class: Class::Logical };

impl Checker<'_> {
    pub(super) fn control(&mut self, expr: &syn::Expr, hint: Option<&Ty>) -> Checked<Expr> {
        use syn::Expr as E;
        let (span, never) = (expr.span(), Ty::from(Head::Never));
        Ok(match expr {
            E::Block(block) => self.block(&block.block, block.label.as_ref(), hint),
            E::Let(test) => {
                let value = self.expr(&test.expr);
                Expr::new(Kind::Matches(self.pattern(&test.pat, &value.ty), value), Head::Bool, span)
            }
            E::If(branch) => {
                let (condition, yes) = self.scoped(|this| {
                    (this.expr_as(&branch.cond, &Head::Bool.into()), this.block(&branch.then_branch, None, hint))
                });
                let Some((_, no)) = &branch.else_branch else {
                    return Ok(Expr::new(Kind::If(condition, self.coerce(yes, &Ty::unit())?, None), Ty::unit(), span));
                };
                let (no, mut ty) = (self.expr_with(no, hint), None);
                let (yes, no) = (self.join(&mut ty, yes, hint), self.join(&mut ty, no, hint));
                Expr::new(Kind::If(condition, yes, Some(no)), ty.unwrap_or(never), span)
            }
            E::Match(choice) => self.choice(&choice.expr, &choice.arms, hint, span),
            E::Loop(repeat) => {
                let (body, label) = self.labelled(repeat.label.as_ref(), true, |this| this.loop_body(&repeat.body));
                Expr::new(Kind::Loop { label: label.id, condition: None, body }, label.ty.unwrap_or(never), span)
            }
            E::While(repeat) => {
                let ((condition, body), label) = self.labelled(repeat.label.as_ref(), true, |this| {
                    (this.expr_as(&repeat.cond, &Head::Bool.into()), this.loop_body(&repeat.body))
                });
                Expr::new(Kind::Loop { label: label.id, condition: Some(condition), body }, Ty::unit(), span)
            }
            E::ForLoop(each) => {
                let source = self.expr(&each.expr);
                let (iterator, item) =
                    self.iterator(source).unwrap_or_else(|problem| (self.recover(Err(problem)), Head::Refused.into()));
                let ((pattern, body), label) = self.labelled(each.label.as_ref(), true, |this| {
                    (this.pattern(&each.pat, &item), this.loop_body(&each.body))
                });
                Expr::new(Kind::For { label: label.id, pattern, iterator, body }, Ty::unit(), span)
            }
            E::Break(exit) => {
                let at = self.label(exit.label.as_ref(), span)?;
                let (value, mut ty) = (exit.expr.as_ref().map(|value| self.expr(value)), self.labels[at].ty.take());
                let value = value.map(|value| self.join(&mut ty, value, None));
                self.labels[at].ty = ty.or(value.is_none().then(Ty::unit));
                Expr::new(Kind::Break(self.labels[at].id, value), never, span)
            }
            E::Continue(next) => {
                Expr::new(Kind::Continue(self.labels[self.label(next.label.as_ref(), span)?].id), never, span)
            }
            E::Return(exit) => {
                let result = self.result.clone();
                Expr::new(Kind::Return(exit.expr.as_ref().map(|value| self.expr_as(value, &result))), never, span)
            }
            E::Try(attempt) => {
                let (value, ty) = (self.expr(&attempt.expr), Ty::fresh());
                same(&value.ty, &Ty::new(Head::Option, [ty.clone()]), value.span)?;
                same(&self.result, &Ty::new(Head::Option, [Ty::fresh()]), span)?;
                Expr::new(Kind::Try(value), ty, span)
            }
            E::Unsafe(block) => {
                return refuse(&block.unsafe_token, "`unsafe` does not export", "use an edge's `cast`, or `to_bits`");
            }
            _ => {
                return refuse(
                    expr,
                    "this kind of expression does not export",
                    "write it with loops, branches and calls",
                );
            }
        })
    }

    /// One of several values that must have one type, which is `ty` once any of them has given it.
    fn join(&mut self, ty: &mut Option<Ty>, value: Expr, hint: Option<&Ty>) -> Expr {
        if value.ty.is(Head::Never) {
            return value;
        }
        let wanted = hint.filter(|hint| hint.is_reference() && value.ty.is_reference()).unwrap_or(&value.ty);
        let wanted = ty.get_or_insert_with(|| wanted.clone()).clone();
        let value = self.coerce(value, &wanted);
        self.recover(value)
    }

    fn loop_body(&mut self, body: &syn::Block) -> Expr {
        let body = self.block(body, None, None);
        let body = self.coerce(body, &Ty::unit());
        self.recover(body)
    }

    fn labelled<T>(
        &mut self,
        name: Option<&syn::Label>,
        is_loop: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, Label) {
        let (id, name): (LabelId, _) = (self.label_count, name.map(|label| label.name.ident.to_string()));
        self.label_count += 1;
        self.labels.push(Label { id, name, is_loop, ty: None });
        let result = self.scoped(check);
        (result, self.labels.pop().expect("it was pushed above"))
    }

    /// The position of what a `break` or a `continue` refers to.
    fn label(&self, name: Option<&syn::Lifetime>, span: Span) -> Checked<usize> {
        let name = name.map(|name| name.ident.to_string());
        let is_meant = |label: &Label| if name.is_some() { label.name == name } else { label.is_loop };
        self.labels.iter().rposition(is_meant).ok_or_else(|| unknown_type(span))
    }

    pub(super) fn block(&mut self, block: &syn::Block, name: Option<&syn::Label>, hint: Option<&Ty>) -> Expr {
        let ((statements, tail), mut label) = self.labelled(name, false, |this| this.statements(block, hint));
        let diverges =
            statements.iter().any(|statement| matches!(statement, Statement::Expr(expr) if expr.ty.is(Head::Never)));
        let tail = tail.map(|tail| self.join(&mut label.ty, tail, None));
        let ty = label.ty.unwrap_or_else(|| if diverges || tail.is_some() { Head::Never.into() } else { Ty::unit() });
        Expr::new(Kind::Block { statements, tail, label: name.map(|_| label.id) }, ty, block.brace_token.span.join())
    }

    fn statements(&mut self, block: &syn::Block, hint: Option<&Ty>) -> (Vec<Statement>, Option<Expr>) {
        self.context.scope = self.context.items.inside(block, self.context.file, self.context.scope);
        let mut statements = Vec::new();
        for (at, statement) in block.stmts.iter().enumerate() {
            let (file, span) = (self.context.file, statement.span());
            if !matches!(statement, syn::Stmt::Item(_)) && file.starts_line(span) {
                statements.extend(file.comments_above(span.start().line).into_iter().map(Statement::Comment));
            }
            let is_last = at + 1 == block.stmts.len();
            let (expr, is_tail) = match statement {
                syn::Stmt::Local(local) => {
                    statements.push(self.local(local));
                    continue;
                }
                syn::Stmt::Item(_) => continue,
                syn::Stmt::Expr(expr, None) if is_last => (self.expr_with(expr, hint), true),
                syn::Stmt::Expr(expr, _) => (self.expr(expr), false),
                syn::Stmt::Macro(call) => {
                    let expr = check_attributes(&call.attrs).and_then(|()| self.macro_call(&call.mac));
                    (self.recover(expr), is_last && call.semi_token.is_none())
                }
            };
            if is_tail {
                return (statements, Some(expr));
            }
            statements.push(Statement::Expr(expr));
        }
        (statements, None)
    }

    fn local(&mut self, local: &syn::Local) -> Statement {
        self.notes.problems.extend(check_attributes(&local.attrs).err());
        let (pattern, ty) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, self.annotation(&typed.ty)),
            pattern => (pattern, Ty::fresh()),
        };
        let value = local.init.as_ref().map(|init| self.expr_as(&init.expr, &ty));
        let otherwise =
            local.init.as_ref().and_then(|init| init.diverge.as_ref()).map(|(_, otherwise)| self.expr(otherwise));
        Statement::Let { pattern: self.pattern(pattern, &ty), value, otherwise }
    }

    /// A `match`, as a chain of `if let` on one evaluation of its subject.
    pub(super) fn choice(&mut self, subject: &syn::Expr, arms: &[syn::Arm], hint: Option<&Ty>, span: Span) -> Expr {
        let (mut subject, mut statements, mut ty) = (self.expr(subject), Vec::new(), None);
        // No arm can change a variable before one has been chosen.
        if !matches!(
            *subject.kind,
            Kind::Variable(_) | Kind::Field(_) | Kind::ValueOf(_) | Kind::Constant(..) | Kind::SizeOf(_)
        ) {
            let (pattern, variable) = self.temporary("subject", &subject);
            statements.push(Statement::Let {
                pattern,
                value: Some(std::mem::replace(&mut subject, variable)),
                otherwise: None,
            });
        }
        let mut branches = Vec::new();
        for (at, arm) in arms.iter().enumerate() {
            self.notes.problems.extend(check_attributes(&arm.attrs).err());
            branches.push(self.scoped(|this| {
                let (pattern, guard) =
                    if let syn::Pat::Guard(it) = &arm.pat { (&*it.pat, Some(&it.guard)) } else { (&arm.pat, None) };
                let (pattern, span) = (this.pattern(pattern, &subject.ty), pattern.span());
                let test = if at + 1 == arms.len() && guard.is_none() { Kind::Binds } else { Kind::Matches };
                let mut condition = Expr::new(test(pattern, subject.clone()), Head::Bool, span);
                if let Some(guard) = guard {
                    condition = Expr::new(
                        Kind::Binary(condition, AND, this.expr_as(guard, &Head::Bool.into())),
                        Head::Bool,
                        span,
                    );
                }
                let body = this.expr_with(&arm.body, hint);
                (condition, this.join(&mut ty, body, hint))
            }));
        }
        let ty = ty.unwrap_or(Head::Never.into());
        let chain = branches
            .into_iter()
            .rfold(None, |rest, (condition, body)| Some(Expr::new(Kind::If(condition, body, rest), ty.clone(), span)));
        match chain {
            Some(chain) if statements.is_empty() => chain,
            chain => Expr::block(statements, chain, span),
        }
    }
}
