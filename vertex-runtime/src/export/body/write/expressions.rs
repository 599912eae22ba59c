//! Values, places and references.

use proc_macro2::Span;

use super::{
    Kept, Unit, Writer,
    code::{Code, braced},
    statements::Destination,
    unit::{aggregate, integer, member_name},
};
use crate::export::body::{
    check::{Record, unknown_type},
    layout::Layout,
    tree::{Expr, Kind, Value, VariableId},
    types::{Head, Ty},
};

/// What a place is a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Variable(VariableId),
    /// What a pointer or a slice refers to.
    Referent,
    /// A constant, or constant state.
    Constant,
    /// An edge, whose elements Rust copies before it lends them.
    Edge,
    /// It is no place.
    Value,
}

impl Writer<'_, '_> {
    pub(super) fn root(&self, expr: &Expr) -> Root {
        match &*expr.kind {
            Kind::Variable(id) => Root::Variable(*id),
            Kind::Field(_) | Kind::Constant(..) => Root::Constant,
            Kind::Deref(pointer) if self.unit.is_pointer(&pointer.ty) || expr.ty.is(Head::Slice) => Root::Referent,
            Kind::Index(base, _) if matches!(base.ty.head(), Some(Head::Edge | Head::Rows | Head::Padded)) => {
                Root::Edge
            }
            Kind::Member(base, _) | Kind::Index(base, _) | Kind::AsSlice(base, _) => self.root(base),
            _ => Root::Value,
        }
    }

    /// Notes that the place `expr` is changed, or may be.
    pub(super) fn changes(&mut self, expr: &Expr) {
        let mut effects = super::Effects::default();
        match self.root(expr) {
            Root::Variable(id) => effects.assigns = Some(id),
            Root::Referent | Root::Edge => effects.stores = true,
            Root::Constant | Root::Value => {}
        }
        self.effects.add(effects);
    }

    /// The value of `expr`. Any statements that it needs are written first.
    pub(super) fn value(&mut self, expr: &Expr) -> Code {
        let simple = self.simplified(expr);
        match simple.map(|simple| (simple, &*simple.kind)) {
            Some((simple, _)) if self.is_expression(simple) && !simple.ty.is_unit() => self.simple_value(simple),
            _ if expr.ty.is_unit() => {
                self.nested(expr, &Destination::Nowhere);
                Code::atom(if expr.ty.is(Head::Never) { "{}" } else { "vx::Unit{}" })
            }
            // A closure or an iterator cannot be assigned, so its block joins the one around it.
            Some((_, Kind::Block { statements, tail: Some(tail), label: None })) if Unit::is_opaque(&expr.ty) => {
                self.preliminaries(statements);
                self.value(tail)
            }
            _ => {
                let variable = self.variable_for(expr);
                self.nested(expr, &Destination::Variable(variable.clone()));
                variable
            }
        }
    }

    pub(super) fn literal(&mut self, value: &Value, ty: &Ty, span: Span) -> Code {
        let code = self.unit.value(value, ty, span);
        self.recover(code, Code::atom("{}"))
    }

    /// The value of an expression that is not a block, a loop or a jump.
    pub(super) fn simple_value(&mut self, expr: &Expr) -> Code {
        let (ty, span) = (&expr.ty, expr.span);
        if let Some(value) = self.folded(expr) {
            return match (&*expr.kind, value, ty.int()) {
                (Kind::Literal(digits), Value::Integer(value), Some(int)) => integer(value, Some(digits), int),
                (_, value, _) => self.literal(&value, ty, span),
            };
        }
        match &*expr.kind {
            Kind::Constant(name, value) => {
                let code = self.unit.constant(name, value, ty, span);
                self.recover(code, Code::atom("{}"))
            }
            Kind::Variable(id) => {
                self.locals[*id].is_read = true;
                self.effects.add(self.locals[*id].carried);
                self.effects.reads |= self.function.variables[*id].is_mutable;
                self.locals[*id].code.clone().unwrap_or(Code::atom("{}"))
            }
            Kind::Field(at) => self.field(*at),
            Kind::Aggregate(members) | Kind::Variant(_, members) => self.aggregate(expr, members),
            Kind::Repeat(value) => {
                let len = self.spell(&ty.argument(1), span);
                Code::call(&format!("vx::filled<{len}>"), &[self.value(value)])
            }
            Kind::Default => Code::atom(format!("{}{{}}", self.spell(ty, span))),
            Kind::Member(..) | Kind::Index(..) => {
                self.check_whole(expr);
                self.place(expr)
            }
            Kind::AsSlice(array, is_mutable) => {
                Code::call("vx::as_slice", &[self.address(array, *is_mutable).prefix("*")])
            }
            Kind::Copy(inner) => {
                let (code, is_place) = (self.value(inner), self.root(inner) != Root::Value);
                if is_place { Code::call("vx::copy", &[code]) } else { code }
            }
            Kind::Deref(pointer) if self.unit.is_pointer(&pointer.ty) => {
                self.effects.reads = true;
                self.value(pointer).prefix("*")
            }
            Kind::Borrow(referent) if self.unit.is_pointer(ty) => self.address(referent, ty.is(Head::Mut)),
            Kind::Borrow(inner) | Kind::Deref(inner) => {
                if matches!(*expr.kind, Kind::Borrow(_)) && ty.is(Head::Mut) {
                    self.changes(inner);
                }
                self.value(inner)
            }
            Kind::Negate(operand) | Kind::Not(operand) => self.unary(expr, operand),
            Kind::Binary(left, operator, right) => self.binary(expr, left, *operator, right),
            Kind::Cast(operand, is_plain) => self.cast(expr, operand, *is_plain),
            Kind::Convert(operand) => self.convert(expr, operand),
            Kind::Builtin(entry, operands, letters) => self.builtin(expr, entry, operands, letters),
            Kind::Call(id, arguments, operands) => self.call(*id, arguments, operands, span),
            Kind::CallClosure(callee, operands) => {
                let operands = operands.iter().map(|operand| (operand, Kept::ByValue));
                // Naming a closure does not run it, so it has no order among its operands.
                let (statements, callee, _) = self.apart(|this| this.value(callee));
                self.statements.extend(statements);
                Code::call(
                    &callee.at(super::code::Precedence::Postfix),
                    &self.operands(&operands.collect::<Vec<_>>()).0,
                )
            }
            Kind::Closure { body, is_move, first_variable } => self.closure(body, *is_move, *first_variable, span),
            Kind::If(condition, yes, Some(no)) => self.choice(expr, condition, [yes, no]),
            Kind::Try(attempt) => {
                let code = self.value(attempt);
                let option = self.temporary("attempt", &code, attempt);
                self.push(format!("if (!{option}.is_some) {}", braced(&["return {};".to_owned()])));
                option.member("value")
            }
            Kind::This => {
                self.refuse(
                    span,
                    "the vertex itself is used as a value",
                    "use its fields, or call its methods on `self`",
                );
                Code::atom("{}")
            }
            Kind::SizeOf(_) => {
                self.refuse(
                    span,
                    "this size is not the same on a tile as on the host",
                    "take that of an element, or of a `#[repr(C)]` struct",
                );
                Code::atom("{}")
            }
            Kind::Literal(_) if ty.int().is_some() => {
                self.refuse(span, format!("this does not fit a `{ty}` on a tile"), "compute in `u64` or `i64`");
                Code::atom("{}")
            }
            Kind::Refused => Code::atom("{}"),
            _ => self.recover(Err(unknown_type(span)), Code::atom("{}")),
        }
    }

    /// The value of an expression that is better written as a literal.
    fn folded(&self, expr: &Expr) -> Option<Value> {
        let is_literal = match &*expr.kind {
            Kind::Literal(_) | Kind::Value(_) | Kind::ValueOf(_) | Kind::SizeOf(_) | Kind::Variant(..) => true,
            Kind::Negate(inner) => matches!(*inner.kind, Kind::Literal(_)),
            Kind::Cast(inner, _) => inner.ty.is(Head::F64) || matches!(*inner.kind, Kind::Literal(_)),
            Kind::Builtin(entry, ..) => matches!(entry.name, "from_f32" | "len"),
            _ => false,
        };
        is_literal.then(|| self.evaluate(expr)).flatten()
    }

    fn aggregate(&mut self, expr: &Expr, members: &[(usize, Expr)]) -> Code {
        let codes = self.values(&members.iter().map(|(_, member)| member).collect::<Vec<_>>());
        let mut placed: Vec<_> = members.iter().map(|(at, _)| at).zip(codes).collect();
        placed.sort_by_key(|(at, _)| *at);
        let mut codes: Vec<_> = placed.into_iter().map(|(_, code)| code).collect();
        if let (&Kind::Variant(variant, _), Some(Ok(record))) = (&*expr.kind, Record::of(self.unit.items, &expr.ty)) {
            let before = record.variants[..variant].iter().flat_map(|other| &other.members).map(|_| Code::atom("{}"));
            codes.splice(..0, [Code::atom(variant.to_string())].into_iter().chain(before));
        }
        match expr.ty.head() {
            Some(Head::Option) => Code::call("vx::some", &codes),
            _ => aggregate(&self.spell(&expr.ty, expr.span), &expr.ty, &codes),
        }
    }

    /// `expr`, where it is not read as a whole.
    pub(super) fn place(&mut self, expr: &Expr) -> Code {
        match &*expr.kind {
            Kind::Member(base, name) => self.place(base).member(&member_name(name, None)),
            Kind::Index(base, index) => self.index(expr, base, index),
            _ => self.value(expr),
        }
    }

    fn index(&mut self, expr: &Expr, base: &Expr, index: &Expr) -> Code {
        let is_array = matches!(base.ty.head(), Some(Head::Array | Head::Packed));
        let (codes, _) =
            self.operands(&[(base, if is_array { Kept::ByReference } else { Kept::ByValue }), (index, Kept::ByValue)]);
        match index.ty.head() {
            Some(Head::Range) => return Code::call("vx::slice", &codes),
            Some(Head::RangeFrom) => return Code::call("vx::from", &[codes[0].clone(), codes[1].member("start")]),
            Some(Head::LaneIndex) => self.check_alignment(&base.ty),
            _ => {}
        }
        self.effects.reads |= !is_array && !expr.ty.is(Head::Edge);
        codes[0].index(&codes[1])
    }

    /// Refuses to copy the whole of a padded struct to or from an edge, since C++ would copy the padding too.
    pub(super) fn check_whole(&mut self, expr: &Expr) {
        if self.root(expr) == Root::Edge {
            self.refuse_padding(&expr.ty, expr.span);
        }
    }

    pub(super) fn refuse_padding(&mut self, ty: &Ty, span: Span) {
        if Layout::on_tile(self.unit.items, ty).is_some_and(|layout| layout.has_padding) {
            self.refuse(
                span,
                "C++ would copy this struct's padding as well",
                "copy its members, or give it a member in place of the padding",
            );
        }
    }

    /// A pointer to `expr`, or to a copy of it where Rust would make one.
    fn address(&mut self, expr: &Expr, is_mutable: bool) -> Code {
        // Rust keeps a borrowed constant for ever.
        if let (false, Root::Value, Some(value)) = (is_mutable, self.root(expr), self.evaluate(expr)) {
            let code = self.unit.constant("values", &value, &expr.ty, expr.span);
            return self.recover(code, Code::atom("{}")).prefix("&");
        }
        let code = self.value(expr);
        if is_mutable {
            self.changes(expr);
        }
        match self.root(expr) {
            Root::Variable(id) => self.effects.add(super::Effects { borrows: Some(id), ..Default::default() }),
            Root::Referent => {}
            Root::Constant if !is_mutable => {}
            _ => {
                if self.frame.returns_pointers {
                    self.refuse(
                        expr.span,
                        "a reference to this temporary might be returned",
                        "give it a `let`, or make it a `const`",
                    );
                }
                return self.lasting_temporary(&code, expr).prefix("&");
            }
        }
        code.prefix("&")
    }
}
