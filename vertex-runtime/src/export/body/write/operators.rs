//! Operators, assignments and conversions.

use proc_macro2::Span;

use super::{Kept, Writer, code::Code, statements::Destination};
use crate::export::body::{
    check::{Record, doubles},
    table::is_key,
    tree::{Class, Expr, Kind, Operator},
    types::{Head, Int, Ty},
};

/// Whether C++ computes with a wider type, so that each result must be cast back.
fn is_promoted(ty: &Ty) -> bool {
    matches!(ty.head(), Some(Head::Half | Head::Bool)) || ty.int().is_some_and(|int| int.bits < 32)
}

/// The support function for an operator that C++ lacks for `ty`, or leaves undefined.
fn function_for(operator: Operator, ty: &Ty) -> Option<&'static str> {
    match operator.symbol {
        "%" if ty.is_float() => Some("vx::remainder"),
        "<<" if ty.int().is_some_and(Int::is_signed) => Some("vx::wrapping_shl"),
        _ => None,
    }
}

impl Writer<'_, '_> {
    /// Refuses what would have a different result in the emulator, which gives a `usize` 32 bits only where it is marked.
    pub(super) fn needs_mark(&mut self, what: &str, span: Span) {
        if !self.function.is_marked {
            let message = format!(
                "this function is not marked, so the emulator computes {what} as the host does, and not as a tile would"
            );
            self.refuse(span, message, "mark the function or the method with `#[vertex]`, and do not make it `const`");
        }
    }

    fn check_width(&mut self, symbol: &str, ty: &Ty, span: Span) {
        let can_overflow = |int: Int| matches!(symbol, "+" | "*" | "<<" | "!") || symbol == "-" && int.is_signed();
        if ty.int().is_some_and(|int| int.is_pointer_sized() && can_overflow(int)) {
            self.needs_mark(&format!("`{symbol}` of a `{ty}`"), span);
        }
    }

    pub(super) fn unary(&mut self, expr: &Expr, operand: &Expr) -> Code {
        let (code, ty) = (self.value(operand), &expr.ty);
        let symbol = match (&*expr.kind, ty.head()) {
            // A half's sign is changed with no rounding, which keeps an infinity.
            (Kind::Negate(_), Some(Head::Half | Head::Lanes | Head::Packed)) => {
                return Code::call("vx::negate", &[code]);
            }
            (Kind::Negate(_), _) => "-",
            (_, Some(Head::Bool)) => return code.prefix("!"),
            (_, Some(Head::Mask | Head::Lanes)) => return Code::call("vx::invert", &[code]),
            _ => {
                self.check_width("!", ty, expr.span);
                "~"
            }
        };
        self.exactly(code.prefix(symbol), ty, expr.span)
    }

    fn exactly(&mut self, code: Code, ty: &Ty, span: Span) -> Code {
        if ty.is(Head::F64) {
            return self.recover(Err(doubles(span)), code);
        }
        if is_promoted(ty) { Code::call(&self.spell(ty, span), &[code]) } else { code }
    }

    /// `code`, which is of type `given`, as an operand for `ty`. One value is made into lanes or a short vector.
    pub(super) fn spread(&mut self, code: Code, given: &Ty, ty: &Ty, span: Span) -> Code {
        match ty.head() {
            Some(Head::Lanes) if given.is_scalar() => Code::call("vx::splat", &[code]),
            Some(Head::Packed) if given.is_scalar() => {
                Code::call(&format!("vx::pack<{}>", self.spell(&ty.argument(1), span)), &[code])
            }
            _ => code,
        }
    }

    pub(super) fn binary(&mut self, expr: &Expr, left: &Expr, operator: Operator, right: &Expr) -> Code {
        if operator.class == Class::Logical {
            return self.condition(expr, &mut Vec::new(), false);
        }
        let (codes, span) = (self.values(&[left, right]), expr.span);
        if operator.class == Class::Comparison {
            return self.compare(&left.ty, &codes[0], operator.symbol, &codes[1], span);
        }
        if self.evaluate(expr).is_none() {
            self.check_width(operator.symbol, &expr.ty, span);
            // The macro leaves arithmetic on constants to the compiler, which has 64 bits for it.
            let is_pointer_sized = expr.ty.int().is_some_and(Int::is_pointer_sized);
            if is_pointer_sized
                && matches!(operator.symbol, "+" | "*")
                && [left, right].iter().all(|it| self.evaluate(it).is_some())
            {
                self.refuse(span, format!("this does not fit a `{}` on a tile", expr.ty), "compute in `u64` or `i64`");
            }
        }
        let [left, right] =
            [(0, left), (1, right)].map(|(at, operand)| self.spread(codes[at].clone(), &operand.ty, &expr.ty, span));
        self.operate(&left, operator, &right, &expr.ty, span)
    }

    fn operate(&mut self, left: &Code, operator: Operator, right: &Code, ty: &Ty, span: Span) -> Code {
        self.note_operator(operator, ty);
        match function_for(operator, ty) {
            Some(function) => Code::call(function, &[left.clone(), right.clone()]),
            // clang takes `&` or `|` of two tests for a slip.
            None if ty.is(Head::Bool) => {
                Code::call("bool", &[Code::call("int", std::slice::from_ref(left)).binary(operator.symbol, right)])
            }
            None => self.exactly(left.binary(operator.symbol, right), ty, span),
        }
    }

    /// An operator has no name in the text, so the piece of the support code that defines it is asked for here.
    fn note_operator(&mut self, operator: Operator, ty: &Ty) {
        let piece = match (ty.head(), ty.argument(0).is_float(), operator.class) {
            (Some(Head::Lanes), true, _) => "FloatLaneOperators",
            (Some(Head::Lanes), false, _) => "IntegerLaneOperators",
            (Some(Head::Mask), ..) => "MaskOperators",
            (Some(Head::Packed), ..) => "PackedOperators",
            (Some(Head::LaneIndex), ..) => "IndexOperators",
            (Some(Head::Strided), ..) => "Strided",
            _ => return,
        };
        self.unit.pieces.insert(piece);
    }

    pub(super) fn compare(&mut self, ty: &Ty, left: &Code, symbol: &str, right: &Code, span: Span) -> Code {
        let needed = if matches!(symbol, "==" | "!=") { "PartialEq" } else { "PartialOrd" };
        let is_derived = |ty: &Ty| {
            Record::of(self.unit.items, ty)
                .is_some_and(|it| it.is_ok_and(|it| it.is_plain_enum() && it.derives(needed)))
        };
        if ty.is_scalar() || ty.is(Head::Ordering) || is_derived(ty) {
            return left.binary(symbol, right);
        }
        let inner = if matches!(ty.head(), Some(Head::Array | Head::Option)) { ty.argument(0) } else { ty.clone() };
        if !is_key(&inner) && !is_derived(&inner) {
            self.refuse(
                span,
                format!("`{symbol}` of a `{ty}` does not export"),
                "compare its members, or use `matches!`",
            );
        }
        // The order is 2 where there is none, so only tests for less can be made of it.
        let (operands, symbol) = if symbol.starts_with('>') {
            ([right, left], symbol.replace('>', "<"))
        } else {
            ([left, right], symbol.to_owned())
        };
        Code::call("vx::order", &operands.map(Code::clone)).binary(&symbol, &Code::atom("0"))
    }

    /// As in Rust, the value is evaluated before the place.
    pub(super) fn assign(&mut self, place: &Expr, operator: Option<Operator>, value: &Expr, span: Span) {
        let ty = &place.ty;
        if value.ty.is(Head::Never) {
            return self.nested(value, &Destination::Nowhere);
        }
        if super::Unit::is_opaque(ty) {
            self.refuse(span, "C++ cannot assign a closure or an iterator", "give the new one a `let` of its own");
        }
        operator.iter().for_each(|operator| self.check_width(operator.symbol, ty, span));
        let was_read = if let Kind::Variable(id) = *place.kind { Some((id, self.locals[id].is_read)) } else { None };
        let (codes, effects) = match &*place.kind {
            Kind::Index(edge, index) if edge.ty.is(Head::Edge) && ty.is(Head::Lanes) => {
                if index.ty.is(Head::LaneIndex) {
                    self.check_alignment(&edge.ty);
                }
                self.operands(&[value, edge, index].map(|operand| (operand, Kept::ByValue)))
            }
            _ => self.operands(&[(value, Kept::ByValue), (place, Kept::ByReference)]),
        };
        if let Some((id, was_read)) = was_read {
            self.locals[id].is_read = was_read;
        }
        self.changes(place);
        self.check_whole(place);
        // Rust takes the place first if the operator is not a primitive's, and the macro may change that again.
        let is_primitive = ty.is_scalar() && !ty.is(Head::Half);
        let is_computed = |effects: &super::Effects| effects.writes() || !place.is_place() && effects.reads;
        if operator.is_some()
            && !is_primitive
            && effects[1..].iter().any(|it| is_computed(it) && it.conflicts_with(effects[0]))
        {
            self.refuse(
                span,
                "the two sides of this assignment affect each other",
                "compute the right side in a `let` first",
            );
        }
        let value = self.spread(codes[0].clone(), &value.ty, ty, span);
        let is_repeatable = effects[1..].iter().all(|effects| !effects.writes());
        let statement = match (operator, &codes[1..]) {
            (None, [place]) => format!("{place} = {value}"),
            (Some(operator), [place]) if function_for(operator, ty).is_none() && !ty.is(Head::Packed) => {
                self.note_operator(operator, ty);
                self.unit.pieces.extend(ty.is(Head::Lanes).then_some("LaneAssignments"));
                format!("{place} {}= {value}", operator.symbol)
            }
            (Some(_), _) if !is_repeatable => {
                return self.refuse(
                    span,
                    "the place that is assigned has effects of its own",
                    "compute its index in a `let` first",
                );
            }
            (Some(operator), [place]) => format!("{place} = {}", self.operate(place, operator, &value, ty, span)),
            (_, [edge, index]) => {
                let value = operator
                    .map_or(value.clone(), |operator| self.operate(&edge.index(index), operator, &value, ty, span));
                Code::call(&edge.member("set").text, &[index.clone(), value]).text
            }
            _ => unreachable!("a place is one operand, or two"),
        };
        self.push(statement + ";");
    }

    /// `as`.
    pub(super) fn cast(&mut self, expr: &Expr, operand: &Expr, is_plain: bool) -> Code {
        let (from, to, span) = (&operand.ty, &expr.ty, expr.span);
        let is_enum = from.is(Head::Ordering)
            || Record::of(self.unit.items, from).is_some_and(|it| it.is_ok_and(|it| it.is_plain_enum()));
        if !(to.is_scalar() && (from.is_scalar() || is_enum)) && from.is_known() && to.is_known() {
            self.refuse(
                span,
                format!("a cast from `{from}` to `{to}` does not export"),
                "cast only numbers, `bool` and enums",
            );
        }
        let always_fits = |int: Int| {
            !from.is_known()
                || is_enum
                || from.is(Head::Bool)
                || from.int().is_some_and(|from| int.holds(from.min()) && int.holds(from.max()))
        };
        if to.int().is_some_and(|int| int.is_pointer_sized() && !always_fits(int)) && self.evaluate(expr).is_none() {
            self.needs_mark(&format!("`as {to}`"), span);
            if !is_plain {
                self.refuse(span, "the emulator gives this cast the host's 64 bits", format!("write it as `as {to}`"));
            }
        }
        let (code, spelt) = (self.value(operand), self.spell(to, span));
        match from.is_float() && to.is_integer() {
            true => Code::call(&format!("vx::cast<{spelt}>"), &[code]),
            false if self.spell(from, span) == spelt => code,
            false => Code::call(&spelt, &[code]),
        }
    }

    /// `from` and `into`.
    pub(super) fn convert(&mut self, expr: &Expr, operand: &Expr) -> Code {
        let (from, to, span) = (&operand.ty, &expr.ty, expr.span);
        let (code, spelt) = (self.value(operand), self.spell(to, span));
        let is_exact = match (from.head(), to.head()) {
            _ if from.key() == to.key() => return code,
            (Some(Head::Packed), Some(Head::Array))
                if Ty::new(Head::Array, from.arguments().iter().cloned()).unify(to) =>
            {
                return code.member("_0");
            }
            (Some(Head::Array), Some(Head::Packed))
                if Ty::new(Head::Array, to.arguments().iter().cloned()).unify(from) =>
            {
                return Code::atom(format!("{spelt}{{{code}}}"));
            }
            (Some(Head::Int(from)), Some(Head::Int(to))) => to.holds(from.min()) && to.holds(from.max()),
            (Some(Head::Int(from)), Some(Head::F32)) => from.bits <= 16,
            (Some(Head::Bool), Some(Head::Int(_) | Head::F32)) | (Some(Head::Half), Some(Head::F32)) => true,
            _ => self.is_partial && !(from.is_known() && to.is_known()),
        };
        if !is_exact {
            self.refuse(
                span,
                format!("the conversion from `{from}` to `{to}` does not export"),
                "use `as`, or call a function of your own",
            );
        }
        Code::call(&spelt, &[code])
    }
}
