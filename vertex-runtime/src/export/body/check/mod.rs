//! Gives each expression of a function its type, and refuses whatever is not known to mean the same in C++.
//!
//! rustc has accepted the function, so its types have just one solution, and this need only find it. That takes little,
//! since the world is closed: each method is in the table or in an embedded file, with its whole signature. A generic
//! function is checked afresh for each list of arguments, so no type depends on a bound.
//!
//! What is refused gets a type that agrees with any other, and checking goes on, so that all refusals come at once.

mod annotations;
mod calls;
mod constants;
mod control;
mod entries;
mod expressions;
mod functions;
mod macros;
mod methods;
mod operators;
mod paths;
mod patterns;
mod records;
mod signature;

pub(super) use annotations::{Context, quarters};

pub(super) use functions::{FunctionSyntax, check_function, members_named};
use proc_macro2::Span;
pub(super) use records::Record;

use self::operators::Obligation;
use super::{
    declaration::Declaration,
    files::{Checked, Problem, refuse},
    table::Entry,
    tree::{Expr, LabelId, Variable, VariableId},
    types::{Head, Int, Open, Ty},
};
use crate::export::embedded::EmbeddedFile;

/// What checking a function has found, apart from the function.
#[derive(Default)]
pub(super) struct Notes {
    pub problems: Vec<Problem>,
    pub entries: Vec<&'static Entry>,
}

/// A loop or a labelled block that encloses the code being checked.
struct Label {
    id: LabelId,
    name: Option<String>,
    is_loop: bool,
    /// The type of its value, once a `break` has been seen.
    ty: Option<Ty>,
}

struct Checker<'a> {
    context: Context<'a>,
    /// The vertex, unless this checks a constant.
    declaration: Option<&'a Declaration>,
    /// The scope that the function is declared in, and what the marked item around it has registered.
    home: super::items::ScopeId,
    marks: Vec<&'static EmbeddedFile>,
    is_marked: bool,
    variables: Vec<Variable>,
    /// The variables in scope, innermost last.
    visible: Vec<VariableId>,
    labels: Vec<Label>,
    label_count: usize,
    /// The result of the innermost function or closure.
    result: Ty,
    /// What cannot be decided until more types are known.
    obligations: Vec<(Obligation, Span)>,
    /// The types of literals with no suffix.
    literals: Vec<(Ty, Span)>,
    /// Types that must be elements. A float among them is an `f32`.
    elements: Vec<Ty>,
    notes: Notes,
}

impl<'a> Checker<'a> {
    fn new(context: Context<'a>) -> Self {
        Self {
            home: context.scope,
            marks: context.mark.into_iter().collect(),
            context,
            declaration: None,
            is_marked: false,
            variables: Vec::new(),
            visible: Vec::new(),
            labels: Vec::new(),
            label_count: 0,
            result: Ty::unit(),
            obligations: Vec::new(),
            literals: Vec::new(),
            elements: Vec::new(),
            notes: Notes::default(),
        }
    }

    /// Notes a refusal, and gives something to go on with.
    fn recover(&mut self, outcome: Checked<Expr>) -> Expr {
        outcome.unwrap_or_else(|problem| {
            let span = problem.span;
            self.notes.problems.push(problem);
            Expr::refused(span)
        })
    }

    fn annotation(&mut self, ty: &syn::Type) -> Ty {
        self.context.lower(ty).unwrap_or_else(|problem| {
            self.notes.problems.push(problem);
            Head::Refused.into()
        })
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (visible, scope) = (self.visible.len(), self.context.scope);
        let result = check(self);
        self.visible.truncate(visible);
        self.context.scope = scope;
        result
    }

    /// `expr` as a `ty`, by any of Rust's coercions.
    fn coerce(&mut self, expr: Expr, ty: &Ty) -> Checked<Expr> {
        let (given, wanted) = (expr.ty.head(), ty.head());
        let expr = match (given, wanted) {
            (Some(Head::Never), _) => return Ok(expr),
            (Some(_), Some(Head::Iter)) => {
                let (iterator, item) = self.iterator(expr)?;
                return same(&item, &ty.argument(0), iterator.span).map(|()| iterator);
            }
            (Some(Head::Ref | Head::Mut), Some(head @ (Head::Ref | Head::Mut))) if !expr.ty.may_be(ty) => {
                let referent = if ty.argument(0).is_reference() { expr.dereferenced() } else { expr.peeled() };
                let is_unsized = referent.ty.is(Head::Array) && ty.argument(0).is(Head::Slice);
                if is_unsized { referent.into_slice() } else { referent }.borrowed(head)
            }
            (Some(Head::Ref), Some(Head::Closure)) => expr.dereferenced(),
            // `a.max(b)` of two references is taken as that of their values.
            (Some(Head::Ref), _) if ty.is_scalar() => expr.peeled(),
            _ => expr,
        };
        same(&expr.ty, ty, expr.span).map(|()| expr)
    }

    /// Gives Rust's defaults to the numbers that are still open, and settles what that decides.
    fn finish(&mut self, allows_doubles: bool) {
        self.settle();
        for ty in self.elements.iter().filter(|ty| ty.state() == Err(Open::Float)) {
            ty.unify(&Head::F32.into());
        }
        self.settle();
        let is_sound = self.notes.problems.is_empty();
        for (ty, span) in std::mem::take(&mut self.literals) {
            match ty.state() {
                // What was refused might have decided it.
                Err(_) if !is_sound => drop(ty.unify(&Head::Refused.into())),
                Err(Open::Integer) => drop(ty.unify(&Int::I32.into())),
                Err(_) if allows_doubles => drop(ty.unify(&Head::F64.into())),
                Err(_) => {
                    ty.unify(&Head::Refused.into());
                    self.notes.problems.push(doubles(span));
                }
                Ok(_) => {}
            }
        }
        self.settle();
        if let (true, Some(&(_, span))) = (self.notes.problems.is_empty(), self.obligations.first()) {
            self.notes.problems.push(unknown_type(span));
        }
    }
}

fn same(given: &Ty, wanted: &Ty, span: Span) -> Checked<()> {
    if given.unify(wanted) {
        return Ok(());
    }
    if given.is(Head::Folded) {
        return refuse(&span, "the 32 accumulators of a `fold` are used as lanes", "finish it with `reduce` or `sum`");
    }
    refuse(
        &span,
        format!("a `{given}` is used as a `{wanted}`, in a way that an export does not follow"),
        "convert it explicitly, or write it with plain values in place of references",
    )
}

pub(super) fn unknown_type(span: Span) -> Problem {
    Problem::new(
        &span,
        "the type of this is not known to the export",
        "write the type, as in `let x: f32` or `|i: usize|`",
    )
}

pub(super) fn doubles(span: Span) -> Problem {
    Problem::new(
        &span,
        "this is an `f64`, which a tile has only in software",
        "compute in `f32`, and write a literal as `0.5_f32`",
    )
}
