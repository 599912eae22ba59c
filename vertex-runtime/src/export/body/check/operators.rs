//! Operators, indexing and assignment, whose types may be decided by code that comes later.

use proc_macro2::Span;
use syn::{BinOp, spanned::Spanned};

use super::{Checker, Record, members_named, same};
use crate::export::body::{
    files::{Checked, refuse},
    tree::{Class, Expr, Kind, Operator, Statement},
    types::{Head, Int, Ty},
};

/// A relation between types. It waits while too little is known of the first ones, and then decides the last.
#[derive(Clone)]
pub(super) enum Obligation {
    /// The left operand, the right one and the result.
    Binary(Operator, Ty, Ty, Ty),
    /// What is indexed, the index and the result.
    Index(Ty, Ty, Ty),
    /// A value, and the element of an edge that it is stored in.
    Stored(Ty, Ty),
    /// Lanes or one value, and their element.
    Each(Ty, Ty),
    /// A count or a range.
    Loop(Ty),
    /// A type, and what is behind its references.
    Peeled(Ty, Ty),
    Unsigned(Ty, Ty),
    Signed(Ty, Ty),
    Bytes(Ty, Ty),
    /// A type whose default is all zeros.
    Zeroed(Ty),
}

/// Each operator, with the trait and the method that give it to a type of the user's.
fn operator(op: &BinOp) -> Option<(Operator, bool, &'static str)> {
    use {BinOp::*, Class::*};
    let (symbol, class, name) = match op {
        Add(_) | AddAssign(_) => ("+", Arithmetic, "Add"),
        Sub(_) | SubAssign(_) => ("-", Arithmetic, "Sub"),
        Mul(_) | MulAssign(_) => ("*", Arithmetic, "Mul"),
        Div(_) | DivAssign(_) => ("/", Arithmetic, "Div"),
        Rem(_) | RemAssign(_) => ("%", Arithmetic, "Rem"),
        BitAnd(_) | BitAndAssign(_) => ("&", Bitwise, "BitAnd"),
        BitOr(_) | BitOrAssign(_) => ("|", Bitwise, "BitOr"),
        BitXor(_) | BitXorAssign(_) => ("^", Bitwise, "BitXor"),
        Shl(_) | ShlAssign(_) => ("<<", Shift, "Shl"),
        Shr(_) | ShrAssign(_) => (">>", Shift, "Shr"),
        And(_) => ("&&", Logical, ""),
        Or(_) => ("||", Logical, ""),
        Eq(_) => ("==", Comparison, ""),
        Ne(_) => ("!=", Comparison, ""),
        Lt(_) => ("<", Comparison, ""),
        Le(_) => ("<=", Comparison, ""),
        Gt(_) => (">", Comparison, ""),
        Ge(_) => (">=", Comparison, ""),
        _ => return None,
    };
    let assigns = matches!(op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(op, BitAndAssign(_) | BitOrAssign(_) | BitXorAssign(_) | ShlAssign(_) | ShrAssign(_));
    Some((Operator { symbol, class }, assigns, name))
}

fn is_record(expr: &Expr) -> bool {
    matches!(expr.ty.peeled().head(), Some(Head::Item(_)))
}

impl Checker<'_> {
    pub(super) fn require(&mut self, obligation: Obligation, span: Span) {
        self.obligations.push((obligation, span));
        self.settle();
    }

    /// Decides every obligation that can be decided.
    pub(super) fn settle(&mut self) {
        loop {
            let waiting = std::mem::take(&mut self.obligations);
            let count = waiting.len();
            for (obligation, span) in waiting {
                match self.decide(&obligation, span) {
                    None => self.obligations.push((obligation, span)),
                    Some(Ok(())) => {}
                    Some(Err(problem)) => {
                        if let Obligation::Binary(.., result) | Obligation::Index(.., result) = obligation {
                            result.unify(&Head::Refused.into());
                        }
                        self.notes.problems.push(problem);
                    }
                }
            }
            if self.obligations.len() == count {
                return;
            }
        }
    }

    /// `None` if it must wait.
    fn decide(&self, obligation: &Obligation, span: Span) -> Option<Checked<()>> {
        let known = |ty: &Ty| Some(ty.peeled()).filter(|ty| !ty.is_open());
        let as_wide = |ty: &Ty, prefix: char| {
            let suffix = match ty.head()? {
                Head::Int(int) => &int.name[1..],
                Head::Half => "16",
                _ => "32",
            };
            Int::named(&format!("{prefix}{suffix}")).map(Ty::from)
        };
        Some(match obligation {
            Obligation::Binary(operator, left, right, result) => {
                return binary(*operator, &left.peeled(), &right.peeled(), result, span);
            }
            Obligation::Index(base, index, result) => {
                indexed(&known(base)?, &known(index)?, span).and_then(|ty| same(&ty, result, span))
            }
            Obligation::Stored(value, place) if known(place)?.is(Head::Lanes) => {
                return self.decide(&Obligation::Each(value.clone(), place.argument(0)), span);
            }
            Obligation::Stored(value, place) => same(value, place, span),
            Obligation::Each(given, element) => same(&element_of(&known(given)?), element, span),
            Obligation::Loop(given) => same(&element_of(&known(given)?), &Int::USIZE.into(), span),
            Obligation::Peeled(ty, result) => same(&known(ty)?, result, span),
            Obligation::Unsigned(ty, result) => same(&as_wide(ty, 'u')?, result, span),
            Obligation::Signed(ty, result) => same(&as_wide(ty, 'i')?, result, span),
            Obligation::Bytes(ty, result) => {
                let len = Ty::constant(as_wide(ty, 'u')?.int()?.bits as usize / 8);
                same(&Ty::new(Head::Array, [Int::named("u8")?.into(), len]), result, span)
            }
            Obligation::Zeroed(ty) if self.is_zeroed(ty)? => Ok(()),
            Obligation::Zeroed(ty) => {
                refuse(&span, format!("the default of `{ty}` is not known"), "write the value out")
            }
        })
    }

    fn is_zeroed(&self, ty: &Ty) -> Option<bool> {
        let all = |types: &[Ty]| types.iter().try_fold(true, |all, ty| Some(all && self.is_zeroed(ty)?));
        match (ty.head()?, Record::of(self.context.items, ty)) {
            (_, Some(Ok(record))) if !record.is_enum && record.derives("Default") => {
                all(&record.variants[0].members.iter().map(|(_, ty)| ty.clone()).collect::<Vec<_>>())
            }
            (Head::Tuple | Head::Array, _) => all(&ty.arguments()),
            (head, _) => Some(ty.is_scalar() || matches!(head, Head::Option | Head::Const(_) | Head::Refused)),
        }
    }

    pub(super) fn binary(&mut self, expr: &syn::ExprBinary) -> Checked<Expr> {
        let Some((operator, assigns, name)) = operator(&expr.op) else {
            return refuse(&expr.op, "this operator does not export", "write it with others");
        };
        let (span, boolean) = (expr.span(), Ty::from(Head::Bool));
        if operator.class == Class::Logical {
            let (left, right) = (self.expr_as(&expr.left, &boolean), self.expr_as(&expr.right, &boolean));
            return Ok(Expr::new(Kind::Binary(left, operator, right), boolean, span));
        }
        let (left, right) = (self.expr(&expr.left), self.expr(&expr.right));
        if operator.class != Class::Comparison && (is_record(&left) || is_record(&right)) {
            return match assigns {
                true => self.overloaded(&format!("{name}Assign"), vec![left.borrowed(Head::Mut), right], span),
                false => self.overloaded(name, vec![left, right], span),
            };
        }
        let result = if operator.class == Class::Comparison { boolean } else { Ty::fresh() };
        self.require(Obligation::Binary(operator, left.ty.clone(), right.ty.clone(), result.clone()), span);
        if assigns {
            return Ok(Expr::new(Kind::Assign(left, Some(operator), right.peeled()), Ty::unit(), span));
        }
        Ok(Expr::new(Kind::Binary(left.peeled(), operator, right.peeled()), result, span))
    }

    /// A call to the user's `impl` of the operator's trait.
    fn overloaded(&mut self, name: &str, operands: Vec<Expr>, span: Span) -> Checked<Expr> {
        let method = name.to_lowercase().replace("assign", "_assign");
        let receiver = if name.ends_with("Assign") { operands[0].ty.argument(0) } else { operands[0].ty.clone() };
        let mut members = members_named(self.context.items, &receiver, &method);
        members.retain(|member| member.of_trait.as_deref() == Some(name) && self.may_take(member, &operands));
        match members.pop() {
            Some(member) if members.is_empty() => self.call_member(member, &receiver, operands, &[], &[], span),
            _ => refuse(
                &span,
                format!("no single `impl {name}` for these operands was found"),
                "call a method in its place",
            ),
        }
    }

    pub(super) fn unary(&mut self, expr: &syn::ExprUnary, hint: Option<&Ty>) -> Checked<Expr> {
        let (operand, span) = (self.expr_with(&expr.expr, hint), expr.span());
        let (name, kind): (_, fn(Expr) -> Kind) = match expr.op {
            syn::UnOp::Neg(_) => ("Neg", Kind::Negate),
            syn::UnOp::Not(_) => ("Not", Kind::Not),
            _ if operand.ty.is_reference() => return Ok(operand.dereferenced()),
            // The `min` or `max` of two references has been taken as that of their values.
            _ if operand.ty.is_scalar() || operand.ty.is(Head::Refused) => return Ok(operand),
            _ => {
                return refuse(
                    expr,
                    format!("a `{}` cannot be dereferenced in an export", operand.ty),
                    "use a plain reference",
                );
            }
        };
        if is_record(&operand) {
            return self.overloaded(name, vec![operand], span);
        }
        let ty = Ty::fresh();
        self.require(Obligation::Peeled(operand.ty.clone(), ty.clone()), span);
        Ok(Expr::new(kind(operand.peeled()), ty, span))
    }

    pub(super) fn index(&mut self, base: Expr, index: &syn::Expr, span: Span) -> Checked<Expr> {
        let mut base = base.peeled();
        let index = match index {
            syn::Expr::Range(range) => self.range(range, true)?,
            _ => self.expr(index),
        };
        if base.ty.is(Head::Array) && matches!(index.ty.head(), Some(Head::Range | Head::RangeFrom)) {
            base = base.into_slice();
        }
        let ty = Ty::fresh();
        self.require(Obligation::Index(base.ty.clone(), index.ty.clone(), ty.clone()), span);
        Ok(Expr::new(Kind::Index(base, index), ty, span))
    }

    pub(super) fn assign(&mut self, place: Expr, value: &syn::Expr, span: Span) -> Checked<Expr> {
        let may_take_lanes =
            matches!(&*place.kind, Kind::Index(base, _) if base.ty.is(Head::Edge) || base.ty.is_open());
        let value = if may_take_lanes { self.expr(value) } else { self.expr_as(value, &place.ty) };
        if may_take_lanes && !value.ty.is(Head::Never) {
            self.require(Obligation::Stored(value.ty.clone(), place.ty.clone()), value.span);
        }
        Ok(Expr::new(Kind::Assign(place, None, value), Ty::unit(), span))
    }

    /// `(a, b) = value`, as Rust defines it: a `let` of new variables, and then an assignment from each.
    pub(super) fn destructure(&mut self, left: &syn::Expr, right: &syn::Expr, span: Span) -> Checked<Expr> {
        let (value, mut assignments) = (self.expr(right), Vec::new());
        let pattern = self.assignee(left, &value.ty, &mut assignments)?;
        let first = Statement::Let { pattern, value: Some(value), otherwise: None };
        Ok(Expr::block([first].into_iter().chain(assignments).collect(), None, span))
    }
}

fn element_of(ty: &Ty) -> Ty {
    if matches!(ty.head(), Some(Head::Lanes | Head::Range)) { ty.argument(0) } else { ty.clone() }
}

fn indexed(base: &Ty, index: &Ty, span: Span) -> Checked<Ty> {
    use Head::*;
    let is_range = matches!(index.head(), Some(Range | RangeFrom));
    let is_count = |ty: &Ty| ty.unify(&Ty::from(self::Int::USIZE));
    match (base.head(), index.head()) {
        (Some(Refused), _) | (_, Some(Refused)) => Ok(Refused.into()),
        (Some(Edge | Padded), Some(LaneIndex)) | (Some(Edge), Some(Strided)) => Ok(Ty::new(Lanes, [base.argument(0)])),
        (Some(Edge | Slice), _) if is_range && is_count(&index.argument(0)) => Ok(base.clone()),
        (Some(Edge | Padded | Rows | Array | Slice | Packed), _) if is_count(index) => Ok(base.argument(0)),
        _ => refuse(
            &span,
            format!("indexing a `{base}` with a `{index}` does not export"),
            "index with a `usize` or with `a..b`",
        ),
    }
}

/// Relates the operands and the result of an operator, or gives `None` if too little is known of them.
fn binary(operator: Operator, left: &Ty, right: &Ty, result: &Ty, span: Span) -> Option<Checked<()>> {
    use Head::{Half, LaneIndex, Lanes, Mask, Packed, Refused, Strided};
    let gives = |agreed: Checked<()>, ty: &Ty| Some(agreed.and_then(|()| same(ty, result, span)));
    let is_index = |ty: &Ty| matches!(ty.head(), Some(LaneIndex | Strided));
    match (left.head(), right.head()) {
        (Some(Refused), _) | (_, Some(Refused)) => {
            let _ = [left, right, result].map(|ty| ty.head().is_none() && ty.unify(&Refused.into()));
            Some(Ok(()))
        }
        // A half can be compared with another, or with a float.
        (Some(Half), _) if operator.class == Class::Comparison && right.is_float() && !right.is(Half) => {
            Some(same(right, &Head::F32.into(), span))
        }
        _ if operator.class == Class::Comparison => Some(same(right, left, span)),
        _ if left.is_open() => None,
        _ if is_index(left) || is_index(right) => {
            let (index, offset) = if is_index(left) { (left, right) } else { (right, left) };
            gives(
                same(offset, &Int::USIZE.into(), span),
                &if operator.symbol == "*" { Strided.into() } else { index.clone() },
            )
        }
        _ if right.is_open() => None,
        (Some(Lanes), _) => gives(same(&element_of(right), &left.argument(0), span), left),
        (_, Some(Lanes)) => gives(same(left, &right.argument(0), span), right),
        (Some(Packed), _) if right.is_scalar() => gives(same(right, &left.argument(0), span), left),
        (Some(Packed | Mask), _) => gives(same(right, left, span), left),
        _ if left.is_integer() && operator.class == Class::Shift => gives(Ok(()), left),
        _ if left.is_scalar() => gives(same(right, left, span), left),
        _ => Some(refuse(
            &span,
            format!("`{}` of a `{left}` does not export", operator.symbol),
            "write it for each member",
        )),
    }
}
