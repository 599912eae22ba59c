//! Writes a checked function as C++.
//!
//! Three invariants keep its meaning:
//!
//! 1. The C++ of an expression has exactly the type that stands for its Rust type. So a small integer or a half is cast
//!    back after each operator, and the support code can deduce its template arguments.
//! 2. C++ does not order operands. One that might interfere with a later one goes into a temporary first.
//! 3. C++ has no statements inside expressions. They are written before the statement that holds the expression, and
//!    never moved out of a branch or a loop.

mod builtins;
mod code;
mod expressions;
mod fields;
mod functions;
mod loops;
mod operators;
mod patterns;
mod statements;
mod unit;

use std::collections::BTreeSet;

pub(super) use functions::Class;
use proc_macro2::Span;
pub(in crate::export) use unit::OWN;
pub(super) use unit::Unit;

use self::{
    code::{Code, Effects},
    loops::Label,
    unit::declarator,
};
use super::{
    check::unknown_type,
    evaluate::evaluate,
    files::{Checked, Problem},
    tree::{Expr, Function, Kind, Value, VariableId},
    types::Ty,
};
use crate::export::names::Names;

/// What is known of a variable once it has been declared.
#[derive(Clone, Default)]
struct Local {
    code: Option<Code>,
    is_read: bool,
    /// What using it may do, if it is a closure or an iterator.
    carried: Effects,
}

/// What belongs to the innermost function or lambda.
#[derive(Default)]
struct Frame {
    /// Declarations that go at its top, so that they outlive any block.
    hoisted: Vec<String>,
    labels: Vec<Label>,
    /// Whether its result may hold closures, which then outlive its variables.
    returns_closures: bool,
    /// Whether its result may point at its variables.
    returns_pointers: bool,
}

/// How an operand is kept, if it must be evaluated before others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kept {
    ByValue,
    ByReference,
}

struct Writer<'w, 'a> {
    unit: &'w mut Unit<'a>,
    class: &'w mut Class<'a>,
    function: &'w Function,
    locals: Vec<Local>,
    names: Names,
    frame: Frame,
    /// The statements of the current block so far.
    statements: Vec<String>,
    /// Those of all that has been written since [`Self::apart`] last began.
    effects: Effects,
    /// The name of each field's view.
    field_names: Vec<String>,
    /// The fields that have been used.
    fields: BTreeSet<usize>,
    /// Whether checking refused anything, which leaves types unknown that need no refusal of their own.
    is_partial: bool,
}

impl Writer<'_, '_> {
    fn push(&mut self, statement: impl Into<String>) {
        self.statements.push(statement.into());
    }

    fn refuse(&mut self, span: Span, message: impl Into<String>, remedy: impl Into<String>) {
        self.unit.notes.problems.push(Problem::new(&span, message, remedy));
    }

    /// The outcome, or else a stand-in once the refusal has been noted.
    fn recover<T>(&mut self, outcome: Checked<T>, stand_in: T) -> T {
        outcome.unwrap_or_else(|problem| {
            let follows = self.is_partial && problem.message == unknown_type(problem.span).message;
            self.unit.notes.problems.extend((!follows).then_some(problem));
            stand_in
        })
    }

    fn spell(&mut self, ty: &Ty, span: Span) -> String {
        let spelt = self.unit.spell(ty, span);
        self.recover(spelt, "auto".to_owned())
    }

    fn evaluate(&self, expr: &Expr) -> Option<Value> {
        evaluate(self.unit.items, expr)
    }

    /// Writes something, and gives its statements and its effects with it. The caller places the statements.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<String>, T, Effects) {
        let (statements, effects) = (std::mem::take(&mut self.statements), std::mem::take(&mut self.effects));
        let result = write(self);
        let own = self.effects;
        self.effects.add(effects);
        (std::mem::replace(&mut self.statements, statements), result, own)
    }

    /// The statements of a block, whose names are free again after it.
    fn scope(&mut self, write: impl FnOnce(&mut Self)) -> Vec<String> {
        let mark = self.names.mark();
        let statements = self.apart(write).0;
        self.names.release(mark);
        statements
    }

    /// The declaration of `name` as a `ty`.
    fn declaration(&mut self, name: &str, ty: &Ty, is_mutable: bool, span: Span) -> String {
        // Calling a closure, or advancing a copy of an iterator, may change it.
        if Unit::is_opaque(ty) {
            return format!("auto {name}");
        }
        let spelt = self.spell(ty, span);
        if is_mutable || spelt.ends_with('*') { declarator(&spelt, name) } else { format!("const {spelt} {name}") }
    }

    /// Names a variable, and gives its declaration.
    fn declare(&mut self, id: VariableId, is_mutable: bool) -> String {
        let variable = &self.function.variables[id];
        let name = self.names.claim(&variable.name.to_lowercase());
        let declaration = self.declaration(&name, &variable.ty, is_mutable || variable.is_mutable, variable.span);
        self.locals[id].code = Some(Code::atom(name));
        format!("{}{declaration}", unused_marker(id))
    }

    /// A variable that holds `code`, which is the value of `expr`.
    fn temporary(&mut self, name: &str, code: &Code, expr: &Expr) -> Code {
        let name = self.names.claim(name);
        let declaration = self.declaration(&name, &expr.ty, false, expr.span);
        self.push(format!("{declaration} = {code};"));
        Code::atom(name)
    }

    /// Like [`Self::temporary`], for a variable that must outlive the current block.
    fn lasting_temporary(&mut self, code: &Code, expr: &Expr) -> Code {
        if Unit::is_opaque(&expr.ty) {
            return self.temporary("held", code, expr);
        }
        let name = self.names.claim_for_good("held");
        let declaration = self.declaration(&name, &expr.ty, true, expr.span);
        self.frame.hoisted.push(format!("{declaration}{{}};"));
        self.push(format!("{name} = {code};"));
        Code::atom(name)
    }

    fn values(&mut self, operands: &[&Expr]) -> Vec<Code> {
        self.operands(&operands.iter().map(|&operand| (operand, Kept::ByValue)).collect::<Vec<_>>()).0
    }

    /// Code for operands that Rust evaluates in this order and that C++ may then evaluate in any, and their effects.
    fn operands(&mut self, operands: &[(&Expr, Kept)]) -> (Vec<Code>, Vec<Effects>) {
        let written: Vec<_> = operands
            .iter()
            .map(|&(it, kept)| self.apart(|this| if kept == Kept::ByValue { this.value(it) } else { this.place(it) }))
            .collect();
        // Making a closure does not run it.
        let at_once = |at: usize| match *operands[at].0.kind {
            Kind::Closure { is_move, .. } => Effects { reads: is_move, ..Effects::default() },
            _ => written[at].2,
        };
        let mut codes = Vec::new();
        for (at, ((statements, code, _), &(operand, kept))) in written.iter().zip(operands).enumerate() {
            self.statements.extend_from_slice(statements);
            let interferes = |later: usize| {
                at_once(at).conflicts_with(at_once(later)) || at_once(at).writes() && !written[later].0.is_empty()
            };
            codes.push(match kept {
                _ if !(at + 1..operands.len()).any(interferes) => code.clone(),
                Kept::ByValue => self.temporary("earlier", code, operand),
                Kept::ByReference => {
                    let name = self.names.claim("place");
                    self.push(format!("auto &&{name} = {code};"));
                    Code::atom(name)
                }
            });
        }
        (codes, written.into_iter().map(|(.., effects)| effects).collect())
    }
}

/// Stands before a declaration until it is known whether the variable is read. Users' text has no control characters.
fn unused_marker(id: VariableId) -> String {
    format!("\u{1}{id}\u{1}")
}
