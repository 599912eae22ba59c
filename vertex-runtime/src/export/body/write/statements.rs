//! Blocks and branches, and where their values go.

use super::{
    Writer,
    code::{Code, braced},
    patterns::Binding,
};
use crate::export::{
    body::{
        tree::{Expr, Kind, Pattern, Shape, Statement, Value},
        types::Head,
    },
    comment::comment,
};

/// What becomes of the value of an expression that is written as statements.
#[derive(Clone)]
pub(super) enum Destination {
    Nowhere,
    Result,
    Variable(Code),
}

impl Writer<'_, '_> {
    /// `expr` without the branches that a constant rules out, and without braces that hold nothing else.
    pub(super) fn simplified<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        match &*expr.kind {
            Kind::Block { statements, tail, label: None } if statements.is_empty() => self.simplified(tail.as_ref()?),
            Kind::If(condition, yes, no) if let Some(holds) = self.decided(condition) => {
                self.simplified(if holds { yes } else { no.as_ref()? })
            }
            _ => Some(expr),
        }
    }

    /// The value of a condition that is constant, and binds nothing.
    fn decided(&self, condition: &Expr) -> Option<bool> {
        match &*condition.kind {
            Kind::Binds(pattern, _) if !pattern.binds() => Some(true),
            Kind::Matches(pattern, subject) => self.matches(pattern, &self.evaluate(subject)?),
            _ => self.evaluate(condition).map(|value| value == Value::Integer(1)),
        }
    }

    /// Whether C++ can write `expr` as an expression, as far as its outermost branches go.
    pub(super) fn is_expression(&self, expr: &Expr) -> bool {
        let Some(expr) = self.simplified(expr) else { return false };
        match &*expr.kind {
            // `?:` would take halves to floats and back, which does not keep an infinity.
            Kind::If(condition, yes, Some(no)) => {
                !expr.ty.is(Head::Half) && !condition.binds() && self.is_expression(yes) && self.is_expression(no)
            }
            Kind::If(..)
            | Kind::Block { .. }
            | Kind::Loop { .. }
            | Kind::For { .. }
            | Kind::Assign(..)
            | Kind::Assert(..) => false,
            _ => !expr.ty.is(Head::Never),
        }
    }

    /// Writes `expr` as statements of the current block.
    pub(super) fn deliver(&mut self, expr: &Expr, destination: &Destination) {
        let Some(expr) = self.simplified(expr) else { return };
        let destination = if expr.ty.is_unit() { &Destination::Nowhere } else { destination };
        match &*expr.kind {
            Kind::Block { label: Some(label), statements, tail } => {
                self.labelled_block(*label, destination, |this| this.block(statements, tail.as_ref(), destination));
            }
            Kind::Block { statements, tail, .. } => self.block(statements, tail.as_ref(), destination),
            Kind::If(condition, yes, no)
                if matches!(destination, Destination::Nowhere) || !self.is_expression(expr) =>
            {
                self.branch(condition, yes, no.as_ref(), destination);
            }
            Kind::Loop { label, condition, body } => self.repeat(*label, condition.as_ref(), body, destination),
            Kind::For { label, pattern, iterator, body } => self.for_each(*label, pattern, iterator, body),
            Kind::Break(label, value) => self.leave(*label, value.as_ref()),
            Kind::Continue(label) => self.next_turn(*label),
            Kind::Return(Some(value)) if !value.ty.is_unit() => self.nested(value, &Destination::Result),
            Kind::Return(value) => {
                value.iter().for_each(|value| self.nested(value, &Destination::Nowhere));
                self.push("return;");
            }
            Kind::Assign(place, operator, value) => self.assign(place, *operator, value, expr.span),
            Kind::Assert(condition, message) => {
                let call = match condition {
                    Some(condition) => Code::call("vx::require", &[self.value(condition)]),
                    None => Code::call("vx::panic", &[]),
                };
                self.push(format!("{}{call};", comment("//", message)));
            }
            _ => {
                let code = self.simple_value(expr);
                self.finish(&code, expr, destination);
            }
        }
    }

    fn finish(&mut self, code: &Code, expr: &Expr, destination: &Destination) {
        let is_call = matches!(*expr.kind, Kind::Builtin(..) | Kind::Call(..) | Kind::CallClosure(..));
        match destination {
            Destination::Nowhere if is_call && expr.ty.is_unit() => self.push(format!("{code};")),
            Destination::Nowhere if matches!(&*expr.kind, Kind::Aggregate(members) if members.is_empty()) => {}
            Destination::Nowhere => self.push(format!("static_cast<void>({code});")),
            Destination::Result => self.push(format!("return {code};")),
            Destination::Variable(variable) => self.push(format!("{variable} = {code};")),
        }
    }

    /// Like [`Self::deliver`], but a block that declares anything keeps its braces.
    pub(super) fn nested(&mut self, expr: &Expr, destination: &Destination) {
        let declares = |statements: &[Statement]| statements.iter().any(|it| matches!(it, Statement::Let { .. }));
        match self.simplified(expr).map(|expr| &*expr.kind) {
            Some(Kind::Block { statements, label: None, .. }) if declares(statements) => {
                let statements = self.scope(|this| this.deliver(expr, destination));
                self.push(braced(&statements));
            }
            _ => self.deliver(expr, destination),
        }
    }

    fn block(&mut self, statements: &[Statement], tail: Option<&Expr>, destination: &Destination) {
        self.preliminaries(statements);
        tail.iter().for_each(|tail| self.deliver(tail, destination));
    }

    pub(super) fn preliminaries(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Comment(text) => self.statements.extend(comment("//", text).lines().map(str::to_owned)),
                Statement::Let { pattern, value: Some(value), otherwise: None } => self.define(pattern, value),
                Statement::Let { pattern, value: Some(value), otherwise: Some(otherwise) } => {
                    let mut bindings = Vec::new();
                    let holds = self.test(pattern, value, &mut bindings, false);
                    let otherwise = self.scope(|this| this.deliver(otherwise, &Destination::Nowhere));
                    self.push(format!("if ({}) {}", holds.prefix("!"), braced(&otherwise)));
                    self.declare_all(bindings);
                }
                Statement::Let { pattern, .. } => pattern.for_each_variable(&mut |id| {
                    self.spell(&self.function.variables[id].ty, pattern.span);
                    let declaration = self.declare(id, true);
                    // It can be assigned only once, but not where it is declared.
                    self.locals[id].carried.reads = true;
                    self.push(format!("{declaration}{{}};"));
                }),
                Statement::Expr(expr) => self.nested(expr, &Destination::Nowhere),
            }
        }
    }

    /// `let pattern = value;`
    fn define(&mut self, pattern: &Pattern, value: &Expr) {
        let simple = self.simplified(value).unwrap_or(value);
        match (&*pattern.shape, &*simple.kind) {
            (Shape::Anything, _) => self.nested(value, &Destination::Nowhere),
            (Shape::Members(patterns), Kind::Aggregate(members))
                if simple.ty.is(Head::Tuple) && patterns.len() == members.len() =>
            {
                patterns.iter().zip(members).for_each(|((_, pattern), (_, member))| self.define(pattern, member));
            }
            (&Shape::Bind { variable, is_borrowed: false, also: None }, kind) => {
                let own = &self.function.variables[variable];
                if let &Kind::Field(at) = kind
                    && !own.is_mutable
                    && own.name == self.class.declaration.fields[at].name
                {
                    self.locals[variable].code = Some(self.field(at));
                } else if self.is_expression(value) || super::Unit::is_opaque(&own.ty) || own.ty.is_unit() {
                    let (statements, code, effects) = self.apart(|this| this.value(value));
                    self.statements.extend(statements);
                    if own.ty.holds_code() {
                        self.locals[variable].carried = effects;
                    }
                    let declaration = self.declare(variable, false);
                    self.push(format!("{declaration} = {code};"));
                } else {
                    let declaration = self.declare(variable, true);
                    self.push(format!("{declaration}{{}};"));
                    self.nested(
                        value,
                        &Destination::Variable(self.locals[variable].code.clone().expect("it is declared")),
                    );
                }
            }
            _ => {
                let mut bindings = Vec::new();
                self.test(pattern, value, &mut bindings, false);
                self.declare_all(bindings);
            }
        }
    }

    fn branch(&mut self, condition: &Expr, yes: &Expr, no: Option<&Expr>, destination: &Destination) {
        let mut bindings = Vec::new();
        let holds = self.condition(condition, &mut bindings, false);
        let yes = self.scope(|this| {
            this.declare_all(bindings);
            this.deliver(yes, destination);
        });
        if holds.is_true() && matches!(*condition.kind, Kind::Binds(..)) {
            return self.push(braced(&yes));
        }
        let no = no.map_or(Vec::new(), |no| self.scope(|this| this.deliver(no, destination)));
        let otherwise = match &no[..] {
            [] => String::new(),
            [only] if only.starts_with("if (") || only.starts_with('{') => format!(" else {only}"),
            _ => format!(" else {}", braced(&no)),
        };
        self.push(format!("if ({holds}) {}{otherwise}", braced(&yes)));
    }

    /// A condition that may have `let`s. `is_conditional` says that it is in a block that its bindings outlive.
    pub(super) fn condition(&mut self, expr: &Expr, bindings: &mut Vec<Binding>, is_conditional: bool) -> Code {
        match &*expr.kind {
            Kind::Matches(pattern, subject) => self.test(pattern, subject, bindings, is_conditional),
            Kind::Binds(pattern, subject) => {
                self.test(pattern, subject, bindings, is_conditional);
                Code::atom("true")
            }
            Kind::Binary(left, operator, right) if matches!(operator.symbol, "&&" | "||") => {
                let left = self.condition(left, bindings, is_conditional);
                let mark = self.names.mark();
                let (mut statements, right, _) = self.apart(|this| this.condition(right, bindings, true));
                if statements.is_empty() {
                    return Code::join(operator.symbol, [left, right]);
                }
                let holds = Code::atom(self.names.claim_for_good("holds"));
                self.names.release(mark);
                statements.push(format!("{holds} = {right};"));
                self.push(format!("bool {holds} = {left};"));
                let goes_on = if operator.symbol == "&&" { holds.clone() } else { holds.prefix("!") };
                self.push(format!("if ({goes_on}) {}", braced(&statements)));
                holds
            }
            _ => self.value(expr),
        }
    }

    /// The value of an `if` whose branches are expressions, though they may need statements first.
    pub(super) fn choice(&mut self, expr: &Expr, condition: &Expr, branches: [&Expr; 2]) -> Code {
        let holds = self.condition(condition, &mut Vec::new(), false);
        let [(mut before_yes, yes, _), (mut before_no, no, _)] =
            branches.map(|branch| self.apart(|this| this.value(branch)));
        if before_yes.is_empty() && before_no.is_empty() && !super::Unit::is_opaque(&expr.ty) {
            return holds.choose(&yes, &no);
        }
        let chosen = self.variable_for(expr);
        before_yes.push(format!("{chosen} = {yes};"));
        before_no.push(format!("{chosen} = {no};"));
        self.push(format!("if ({holds}) {} else {}", braced(&before_yes), braced(&before_no)));
        chosen
    }

    /// A variable that the value of `expr` is yet to be assigned to.
    pub(super) fn variable_for(&mut self, expr: &Expr) -> Code {
        let (name, spelt) = (self.names.claim_for_good("value"), self.spell(&expr.ty, expr.span));
        self.push(format!("{}{{}};", super::unit::declarator(&spelt, &name)));
        Code::atom(name)
    }
}
