//! Expressions, apart from operators, calls and control flow.

use syn::{Lit, spanned::Spanned};

use super::{Checker, Record, annotations::simple_type, doubles, same, unknown_type};
use crate::export::body::{
    files::{Checked, check_attributes, name_of, refuse},
    tree::{Body, Class, Expr, Kind, Operator, Value},
    types::{Head, Int, Open, Ty},
};

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &syn::Expr) -> Expr {
        self.expr_with(expr, None)
    }

    pub(super) fn expr_as(&mut self, expr: &syn::Expr, ty: &Ty) -> Expr {
        let value = self.expr_with(expr, Some(ty));
        let value = self.coerce(value, ty);
        self.recover(value)
    }

    /// `hint` is the type that the context wants. It gives a closure the types of its parameters.
    pub(super) fn expr_with(&mut self, expr: &syn::Expr, hint: Option<&Ty>) -> Expr {
        let outcome = check_attributes(attributes(expr)).and_then(|()| self.try_expr(expr, hint));
        self.settle();
        self.recover(outcome)
    }

    fn try_expr(&mut self, expr: &syn::Expr, hint: Option<&Ty>) -> Checked<Expr> {
        use syn::Expr as E;
        let span = expr.span();
        match expr {
            E::Paren(inner) => Ok(self.expr_with(&inner.expr, hint)),
            E::Lit(literal) => self.literal(&literal.lit),
            E::Path(path) => self.path(path, hint),
            E::Unary(unary) => self.unary(unary, hint),
            E::Binary(binary) => self.binary(binary),
            E::Assign(assign) if matches!(*assign.left, E::Tuple(_) | E::Array(_) | E::Infer(_)) => {
                self.destructure(&assign.left, &assign.right, span)
            }
            E::Assign(assign) => {
                let place = self.expr(&assign.left);
                self.assign(place, &assign.right, span)
            }
            E::Index(index) => {
                let base = self.expr(&index.expr);
                self.index(base, &index.index, span)
            }
            E::Field(field) => self.member(field),
            E::Reference(reference) => {
                let referent = self.expr_with(&reference.expr, hint.map(Ty::peeled).as_ref());
                Ok(referent.borrowed(if reference.mutability.is_some() { Head::Mut } else { Head::Ref }))
            }
            E::Cast(cast) => self.cast(cast),
            E::Range(range) => self.range(range, false),
            E::Tuple(tuple) => {
                let hints = hint.filter(|hint| hint.is(Head::Tuple)).map(Ty::arguments).unwrap_or_default();
                let members: Vec<_> =
                    tuple.elems.iter().enumerate().map(|(at, it)| self.expr_with(it, hints.get(at))).collect();
                let ty = Ty::new(Head::Tuple, members.iter().map(|member| member.ty.clone()));
                Ok(aggregate(members, ty, span))
            }
            E::Array(array) => {
                let element = hint.filter(|hint| hint.is(Head::Array)).map_or_else(Ty::fresh, |hint| hint.argument(0));
                let members = array.elems.iter().map(|member| self.expr_as(member, &element)).collect();
                Ok(aggregate(members, Ty::new(Head::Array, [element, Ty::constant(array.elems.len())]), span))
            }
            E::Repeat(repeat) => {
                let value = self.expr(&repeat.expr);
                let ty = Ty::new(Head::Array, [value.ty.clone(), self.context.constant(&repeat.len)?]);
                Ok(Expr::new(Kind::Repeat(value), ty, span))
            }
            E::Struct(literal) => self.struct_literal(literal),
            E::Closure(closure) => self.closure(closure, hint),
            E::Call(call) => self.call(call),
            E::MethodCall(call) => self.method_call(call),
            E::Macro(call) => self.macro_call(&call.mac),
            E::Const(block) => Ok(self.block(&block.block, None, hint)),
            _ => self.control(expr, hint),
        }
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Checked<Expr> {
        let span = literal.span();
        let byte = |value: u8| Expr::new(Kind::Literal(value.to_string()), Int { name: "u8", bits: 8 }, span);
        let (digits, suffix, open) = match literal {
            // Masks and hashes are easier to read as they are written.
            Lit::Int(int)
                if int.to_string().starts_with("0x")
                    && let Ok(value) = int.base10_parse::<u128>() =>
            {
                (format!("{value:#X}"), int.suffix(), Open::Integer)
            }
            Lit::Int(int) => (int.base10_digits().to_owned(), int.suffix(), Open::Integer),
            Lit::Float(float) => (float.base10_digits().to_owned(), float.suffix(), Open::Float),
            Lit::Bool(truth) => {
                return Ok(Expr::new(Kind::Value(Value::Integer(truth.value.into())), Head::Bool, span));
            }
            Lit::Byte(value) => return Ok(byte(value.value())),
            Lit::ByteStr(text) => {
                let bytes: Vec<_> = text.value().into_iter().map(byte).collect();
                let ty = Ty::new(Head::Array, [byte(0).ty, Ty::constant(bytes.len())]);
                return Ok(aggregate(bytes, ty, span).borrowed(Head::Ref));
            }
            _ => return refuse(literal, "text does not export", "use bytes, as in `b'a'`"),
        };
        let ty = match suffix {
            "" => Ty::open(open),
            "f64" => Head::F64.into(),
            _ if let Some(ty) = simple_type(suffix) => ty,
            _ => return refuse(literal, format!("a tile has no `{suffix}`"), "use an integer of up to 64 bits"),
        };
        self.literals.push((ty.clone(), span));
        Ok(Expr::new(Kind::Literal(digits), ty, span))
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Checked<Expr> {
        /// Whether rustc gives the cast's type to a literal here, as in `3_000_000_000 as u64`.
        fn takes_type(expr: &syn::Expr) -> bool {
            match expr {
                syn::Expr::Paren(inner) => takes_type(&inner.expr),
                syn::Expr::Unary(inner) => takes_type(&inner.expr),
                syn::Expr::Block(inner) => {
                    matches!(inner.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if takes_type(tail))
                }
                _ => matches!(expr, syn::Expr::Lit(_)),
            }
        }

        let (value, ty) = (self.expr(&cast.expr), self.context.lower(&cast.ty)?);
        if ty.is(Head::F64) && self.declaration.is_some() {
            return Err(doubles(cast.span()));
        }
        if takes_type(&cast.expr) && value.ty.head().is_none() && !ty.is_open() {
            value.ty.unify(&ty);
        }
        let is_plain =
            matches!(&*cast.ty, syn::Type::Path(it) if it.path.is_ident("usize") || it.path.is_ident("isize"));
        Ok(Expr::new(Kind::Cast(value, is_plain), ty, cast.span()))
    }

    /// As an index, any form of range is taken, and is made into `a..b` or `a..`.
    pub(super) fn range(&mut self, range: &syn::ExprRange, is_index: bool) -> Checked<Expr> {
        let (span, ty) = (range.span(), if is_index { Int::USIZE.into() } else { Ty::fresh() });
        let count = |value: &str| Expr::new(Kind::Literal(value.to_owned()), Int::USIZE, span);
        let start = match &range.start {
            Some(start) => self.expr_as(start, &ty),
            None if is_index => count("0"),
            None => return refuse(range, "a range with no start exports only as an index", "write its start"),
        };
        let (head, end) = match (range.end.as_ref().map(|end| self.expr_as(end, &ty)), &range.limits) {
            (None, _) => (Head::RangeFrom, None),
            (end, syn::RangeLimits::HalfOpen(_)) => (Head::Range, end),
            (Some(end), _) if is_index => {
                let plus = Operator { symbol: "+", class: Class::Arithmetic };
                (Head::Range, Some(Expr::new(Kind::Binary(end, plus, count("1")), Int::USIZE, span)))
            }
            (end, _) => (Head::RangeInclusive, end),
        };
        Ok(aggregate([start].into_iter().chain(end).collect(), Ty::new(head, [ty]), span))
    }

    fn member(&mut self, field: &syn::ExprField) -> Checked<Expr> {
        let (base, name, span) = (self.expr(&field.base).peeled(), member_name(&field.member), field.span());
        if let (Kind::This, Some(declaration)) = (&*base.kind, self.declaration) {
            let at =
                declaration.fields.iter().position(|field| field.name == name).ok_or_else(|| unknown_type(span))?;
            return Ok(Expr::new(Kind::Field(at), declaration.fields[at].ty.clone(), span));
        }
        let ty = match (base.ty.head(), name.as_str()) {
            (Some(Head::Refused), _) => return Ok(base),
            (Some(Head::Tuple), _) if let Ok(at) = name.parse() => base.ty.argument(at),
            (Some(Head::Range), "start" | "end") => base.ty.argument(0),
            (Some(Head::Packed), "0") => Ty::new(Head::Array, base.ty.arguments().iter().cloned()),
            (None, _) => return Err(unknown_type(field.base.span())),
            _ => {
                let record = Record::of(self.context.items, &base.ty).transpose()?;
                match record.iter().flat_map(|record| &record.variants[0].members).find(|(own, _)| *own == name) {
                    Some((_, ty)) => ty.clone(),
                    None => {
                        return refuse(
                            field,
                            format!("`{name}` is not a member of its own"),
                            "name the member that has it",
                        );
                    }
                }
            }
        };
        Ok(Expr { span, ..base.member(name, ty) })
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Checked<Expr> {
        let ((ty, record, variant), span) = (self.constructor(&literal.path)?, literal.span());
        let (declared, mut members) = (&record.variants[variant].members, Vec::new());
        for field in &literal.fields {
            check_attributes(&field.attrs)?;
            let at = declared.iter().position(|(name, _)| *name == member_name(&field.member));
            let at = at.ok_or_else(|| unknown_type(field.span()))?;
            members.push((at, self.expr_as(&field.expr, &declared[at].1)));
        }
        if let Some(rest) = &literal.rest {
            let base = self.expr_as(rest, &ty);
            let source = if let Kind::Deref(reference) = &*base.kind { reference } else { &base };
            if !matches!(*source.kind, Kind::Variable(_) | Kind::Constant(..) | Kind::Default | Kind::Refused) {
                return refuse(
                    rest,
                    "after `..`, only a variable, a constant or a derived default exports",
                    "put it in a `let` first",
                );
            }
            let missing: Vec<_> =
                (0..declared.len()).filter(|at| members.iter().all(|(given, _)| given != at)).collect();
            members.extend(
                missing.into_iter().map(|at| (at, base.clone().member(declared[at].0.clone(), declared[at].1.clone()))),
            );
        }
        Ok(Expr::new(if record.is_enum { Kind::Variant(variant, members) } else { Kind::Aggregate(members) }, ty, span))
    }

    fn closure(&mut self, closure: &syn::ExprClosure, hint: Option<&Ty>) -> Checked<Expr> {
        let types: Vec<_> = (0..=closure.inputs.len()).map(|_| Ty::fresh()).collect();
        let (ty, result) = (Ty::new(Head::Closure, types.clone()), types[types.len() - 1].clone());
        if let Some(hint) = hint {
            ty.unify(hint);
        }
        if let syn::ReturnType::Type(_, written) = &closure.output {
            same(&self.annotation(written), &result, written.span())?;
        }
        let first_variable = self.variables.len();
        let outer = (std::mem::replace(&mut self.result, result.clone()), std::mem::take(&mut self.labels));
        let body = self.scoped(|this| {
            let parameters = closure.inputs.iter().zip(&types).map(|(input, ty)| this.pattern(input, ty)).collect();
            Body { parameters, value: this.expr_as(&closure.body, &result), result }
        });
        (self.result, self.labels) = outer;
        if body.value.ty.is(Head::Never) && body.result.is_open() {
            body.result.unify(&Ty::unit());
        }
        Ok(Expr::new(Kind::Closure { body, is_move: closure.capture.is_some(), first_variable }, ty, closure.span()))
    }
}

pub(super) fn aggregate(members: Vec<Expr>, ty: Ty, span: proc_macro2::Span) -> Expr {
    Expr::new(Kind::Aggregate(members.into_iter().enumerate().collect()), ty, span)
}

pub(super) fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(ident) => name_of(ident),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}

fn attributes(expr: &syn::Expr) -> &[syn::Attribute] {
    macro_rules! of {
        ($($variant:ident)*) => {
            match expr {
                $(syn::Expr::$variant(expr) => &expr.attrs,)*
                _ => &[],
            }
        };
    }
    of!(Array Assign Binary Block Break Call Cast Closure Const Continue Field ForLoop If Index Let Lit Loop Macro Match
        MethodCall Paren Path Range Reference Repeat Return Struct Try Tuple Unary While)
}
