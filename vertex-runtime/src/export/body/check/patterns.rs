//! Patterns, and the variables that they declare.

use proc_macro2::Span;
use syn::{Pat, spanned::Spanned, visit::Visit};

use super::{Checker, expressions::member_name, operators::Obligation, same, unknown_type};
use crate::export::body::{
    files::{Checked, Problem, check_attributes, name_of, refuse},
    items::{Namespace, Target},
    tree::{Expr, Kind, Pattern, Shape, Statement, Variable, VariableId},
    types::{Head, Ty},
};

/// The kind of reference that a name binds as, once a pattern has looked through one.
type BindingMode = Option<Head>;

impl Checker<'_> {
    pub(super) fn declare(&mut self, name: String, ty: Ty, is_mutable: bool, span: Span) -> VariableId {
        self.variables.push(Variable { name, ty, is_mutable, span });
        self.visible.push(self.variables.len() - 1);
        self.variables.len() - 1
    }

    /// A variable for `value` that the user's code cannot name: the pattern that binds it, and a use of it.
    pub(super) fn temporary(&mut self, name: &str, value: &Expr) -> (Pattern, Expr) {
        let (ty, span) = (value.ty.clone(), value.span);
        let variable = self.declare(name.to_owned(), ty.clone(), false, span);
        self.visible.pop();
        let shape = Box::new(Shape::Bind { variable, is_borrowed: false, also: None });
        (Pattern { shape, ty: ty.clone(), span }, Expr::new(Kind::Variable(variable), ty, span))
    }

    pub(super) fn pattern(&mut self, pattern: &Pat, ty: &Ty) -> Pattern {
        self.pattern_in(pattern, ty, None)
    }

    fn pattern_in(&mut self, pattern: &Pat, ty: &Ty, mode: BindingMode) -> Pattern {
        let shape = self.shape(pattern, ty, mode).unwrap_or_else(|problem| {
            self.notes.problems.extend(Some(problem).filter(|_| !ty.is(Head::Refused)));
            RefusedNames(self).visit_pat(pattern);
            Shape::Anything
        });
        Pattern { shape: Box::new(shape), ty: ty.clone(), span: pattern.span() }
    }

    /// Whether a bare name in a pattern is a constant or a variant, and so binds nothing.
    fn is_constant(&self, ident: &syn::Ident) -> bool {
        let name = name_of(ident);
        name.starts_with(char::is_uppercase)
            || match self.context.items.resolve(self.context.scope, &[name], Namespace::Values) {
                Target::Item(id) => matches!(self.context.items.get(id).item, syn::Item::Const(_)),
                target => matches!(target, Target::Member(..)),
            }
    }

    fn shape(&mut self, pattern: &Pat, ty: &Ty, mode: BindingMode) -> Checked<Shape> {
        let span = pattern.span();
        let expect = |head, arguments: &[Ty]| same(ty, &Ty::new(head, arguments.iter().cloned()), span);
        Ok(match pattern {
            Pat::Wild(_) => Shape::Anything,
            Pat::Paren(inner) => self.shape(&inner.pat, ty, mode)?,
            Pat::Type(typed) => {
                same(ty, &self.annotation(&typed.ty), span)?;
                self.shape(&typed.pat, ty, mode)?
            }
            Pat::Ident(binding) if !self.is_constant(&binding.ident) => {
                if binding.by_ref.is_some() {
                    return refuse(binding, "`ref` does not export", "match on `&value` or `&mut value`");
                }
                let own = mode.map_or(ty.clone(), |head| Ty::new(head, [ty.clone()]));
                let also = binding.subpat.as_ref().map(|(_, also)| self.pattern_in(also, ty, mode));
                let variable = self.declare(name_of(&binding.ident), own, binding.mutability.is_some(), span);
                Shape::Bind { variable, is_borrowed: mode.is_some(), also }
            }
            Pat::Reference(reference) => {
                let referent = Ty::fresh();
                expect(
                    if reference.mutability.is_some() { Head::Mut } else { Head::Ref },
                    std::slice::from_ref(&referent),
                )?;
                Shape::Deref(self.pattern_in(&reference.pat, &referent, None))
            }
            Pat::Or(either) => {
                let before = self.variables.len();
                let cases = either.cases.iter().map(|case| self.pattern_in(case, ty, mode)).collect();
                if self.variables.len() > before {
                    return refuse(either, "alternatives that bind a name do not export", "give each one its own arm");
                }
                Shape::Either(cases)
            }
            _ if ty.is_reference() => {
                let mode = if mode == Some(Head::Ref) { mode } else { ty.head() };
                Shape::Deref(self.pattern_in(pattern, &ty.argument(0), mode))
            }
            Pat::Tuple(tuple) => {
                if ty.is_open() && !tuple.elems.iter().any(is_rest) {
                    expect(Head::Tuple, &tuple.elems.iter().map(|_| Ty::fresh()).collect::<Vec<_>>())?;
                }
                expect(Head::Tuple, &ty.arguments())?;
                let members = self.sequence(tuple.elems.iter().collect(), &ty.arguments(), mode, span)?;
                Shape::Members(members.into_iter().map(|(at, member)| (at.to_string(), member)).collect())
            }
            Pat::Slice(slice) if ty.is(Head::Slice) => {
                let rest = slice.elems.iter().position(is_rest);
                let len = slice.elems.len() - usize::from(rest.is_some());
                let elements = self.sequence(slice.elems.iter().collect(), &vec![ty.argument(0); len], mode, span)?;
                let position =
                    |at: usize| at as isize - if rest.is_some_and(|rest| at >= rest) { len as isize } else { 0 };
                Shape::Slice {
                    len,
                    is_open: rest.is_some(),
                    elements: elements.into_iter().map(|(at, it)| (position(at), it)).collect(),
                }
            }
            Pat::Slice(array) => {
                let (element, len) = (Ty::fresh(), Ty::fresh());
                expect(Head::Array, &[element.clone(), len.clone()])?;
                if !array.elems.iter().any(is_rest) {
                    len.unify(&Ty::constant(array.elems.len()));
                }
                let len = len.value().ok_or_else(|| unknown_type(span))? as usize;
                Shape::Elements(self.sequence(array.elems.iter().collect(), &vec![element; len], mode, span)?)
            }
            Pat::TupleStruct(call) => self.call_pattern(call, ty, mode)?,
            Pat::Struct(literal) => {
                let (own, record, variant) = self.constructor(&literal.path)?;
                same(ty, &own, span)?;
                let mut members = Vec::new();
                for field in &literal.fields {
                    check_attributes(&field.attrs)?;
                    let declared =
                        record.variants[variant].members.iter().find(|(name, _)| *name == member_name(&field.member));
                    let (name, ty) = declared.ok_or_else(|| unknown_type(field.span()))?;
                    members.push((name.clone(), self.pattern_in(&field.pat, ty, mode)));
                }
                if record.is_enum { Shape::Variant(variant, members) } else { Shape::Members(members) }
            }
            Pat::Ident(name) => self.equal(
                &syn::Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.ident.clone().into() }),
                ty,
            ),
            Pat::Path(path) => self.equal(&syn::Expr::Path(path.clone()), ty),
            Pat::Lit(literal) => self.equal(&syn::Expr::Lit(literal.clone()), ty),
            Pat::Range(range) => {
                let upper = if matches!(range.limits, syn::RangeLimits::Closed(_)) { "<=" } else { "<" };
                let ends = [(">=", &range.start), (upper, &range.end)];
                Shape::Compare(
                    ends.into_iter().filter_map(|(test, end)| Some((test, self.expr_as(end.as_ref()?, ty)))).collect(),
                )
            }
            _ => return Err(unsupported(pattern)),
        })
    }

    fn equal(&mut self, constant: &syn::Expr, ty: &Ty) -> Shape {
        let constant = self.expr_as(constant, ty);
        match *constant.kind {
            Kind::Default if ty.is(Head::Option) => Shape::Option(None),
            Kind::Variant(variant, _) => Shape::Variant(variant, Vec::new()),
            _ => Shape::Compare(vec![("==", constant)]),
        }
    }

    fn call_pattern(&mut self, call: &syn::PatTupleStruct, ty: &Ty, mode: BindingMode) -> Checked<Shape> {
        let (span, inner) = (call.span(), Ty::fresh());
        match (self.library_value(&call.path).as_deref(), call.elems.first()) {
            (Some("Some" | "Option::Some" | "Ok"), Some(pattern)) => {
                same(ty, &Ty::new(Head::Option, [inner.clone()]), span)?;
                Ok(Shape::Option(Some(self.pattern_in(pattern, &inner, mode))))
            }
            (Some("Err"), Some(Pat::Wild(_))) if ty.is(Head::Option) => Ok(Shape::Option(None)),
            (Some("Packed"), Some(pattern)) if ty.is(Head::Packed) => {
                let array = Ty::new(Head::Array, ty.arguments().iter().cloned());
                Ok(Shape::Members(vec![("0".to_owned(), self.pattern_in(pattern, &array, mode))]))
            }
            (Some(_), _) => Err(unsupported(call)),
            _ => {
                let (own, record, variant) = self.constructor(&call.path)?;
                same(ty, &own, span)?;
                let types: Vec<_> = record.variants[variant].members.iter().map(|(_, ty)| ty.clone()).collect();
                let members = self.sequence(call.elems.iter().collect(), &types, mode, span)?;
                let members = members.into_iter().map(|(at, member)| (at.to_string(), member)).collect();
                Ok(if record.is_enum { Shape::Variant(variant, members) } else { Shape::Members(members) })
            }
        }
    }

    /// Patterns for some of `types`, each with its position. One of them may be `..`.
    fn sequence(
        &mut self,
        patterns: Vec<&Pat>,
        types: &[Ty],
        mode: BindingMode,
        span: Span,
    ) -> Checked<Vec<(usize, Pattern)>> {
        let rest = patterns.iter().position(|pattern| is_rest(pattern)).unwrap_or(patterns.len());
        let mut members = Vec::new();
        for (written, pattern) in patterns.iter().enumerate().filter(|&(at, _)| at != rest) {
            let at = if written < rest { Some(written) } else { (written + types.len()).checked_sub(patterns.len()) };
            let at = at.filter(|&at| at < types.len()).ok_or_else(|| unknown_type(span))?;
            members.push((at, self.pattern_in(pattern, &types[at], mode)));
        }
        Ok(members)
    }

    /// The left of a destructuring assignment, as a pattern. `assignments` gets one from each of its variables.
    pub(super) fn assignee(&mut self, left: &syn::Expr, ty: &Ty, assignments: &mut Vec<Statement>) -> Checked<Pattern> {
        let span = left.span();
        let shape = match left {
            syn::Expr::Infer(_) => Shape::Anything,
            syn::Expr::Tuple(tuple) => {
                same(ty, &Ty::new(Head::Tuple, tuple.elems.iter().map(|_| Ty::fresh())), span)?;
                let member =
                    |(at, member)| Ok((usize::to_string(&at), self.assignee(member, &ty.argument(at), assignments)?));
                Shape::Members(tuple.elems.iter().enumerate().map(member).collect::<Checked<_>>()?)
            }
            syn::Expr::Array(array) => {
                same(ty, &Ty::new(Head::Array, [Ty::fresh(), Ty::constant(array.elems.len())]), span)?;
                let element = |(at, element)| Ok((at, self.assignee(element, &ty.argument(0), assignments)?));
                Shape::Elements(array.elems.iter().enumerate().map(element).collect::<Checked<_>>()?)
            }
            _ => {
                let place = self.expr(left);
                let name = if let Kind::Variable(id) = *place.kind {
                    format!("new_{}", self.variables[id].name)
                } else {
                    "assigned".to_owned()
                };
                let (pattern, value) = self.temporary(&name, &Expr::new(Kind::Refused, ty.clone(), span));
                match *place.kind {
                    Kind::Index(..) => self.require(Obligation::Stored(ty.clone(), place.ty.clone()), span),
                    _ => same(ty, &place.ty, span)?,
                }
                assignments.push(Statement::Expr(Expr::new(Kind::Assign(place, None, value), Ty::unit(), span)));
                return Ok(pattern);
            }
        };
        Ok(Pattern { shape: Box::new(shape), ty: ty.clone(), span })
    }
}

fn is_rest(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Rest(_))
}

fn unsupported(at: &impl Spanned) -> Problem {
    Problem::new(
        at,
        "this kind of pattern does not export",
        "bind the whole value, and take it apart with `if` and indexing",
    )
}

/// Declares the names in a pattern that has been refused, so that their uses are not refused as well.
struct RefusedNames<'c, 'a>(&'c mut Checker<'a>);

impl Visit<'_> for RefusedNames<'_, '_> {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.declare(name_of(&binding.ident), Head::Refused.into(), true, binding.span());
        syn::visit::visit_pat_ident(self, binding);
    }
}
