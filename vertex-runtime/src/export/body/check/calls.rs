//! Calls by path: of closures, constructors and functions.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::{
    Checker, FunctionSyntax,
    annotations::not_found,
    entries::{entries, not_in_table},
    expressions::aggregate,
    functions::{Member, Signature},
    operators::Obligation,
    paths::Named,
    same,
    signature::Instantiation,
    unknown_type,
};
use crate::export::body::{
    files::{Checked, Problem, name_of, refuse, words_of},
    table::{ENTRIES, Flag},
    tree::{Body, Expr, FunctionId, Kind},
    types::{Head, Int, Ty},
};

/// The arguments that are yet to be checked.
pub(super) type Written<'s> = [&'s syn::Expr];

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Checked<Expr> {
        let (written, span) = (&call.args.iter().collect::<Vec<_>>()[..], call.span());
        let outcome = match &*call.func {
            syn::Expr::Path(path) if self.variable(&path.path)?.is_none() => {
                self.call_path(path, Vec::new(), written, span)
            }
            callee => {
                let callee = self.expr(callee).peeled();
                match (callee.ty.head(), callee.ty.arguments().split_last()) {
                    (Some(Head::Closure), Some((result, parameters))) => {
                        let operands = self.operands(parameters, Vec::new(), written, span)?;
                        Ok(Expr::new(Kind::CallClosure(callee, operands), result.clone(), span))
                    }
                    (Some(Head::Refused), _) => Ok(self.skip(written, span)),
                    _ => Err(unknown_type(callee.span)),
                }
            }
        };
        outcome.inspect_err(|_| drop(self.skip(written, span)))
    }

    /// Looks for further refusals in the arguments of a call that has been refused.
    pub(super) fn skip(&mut self, written: &Written<'_>, span: Span) -> Expr {
        for argument in written.iter().filter(|argument| !matches!(argument, syn::Expr::Path(_) | syn::Expr::Lit(_))) {
            self.expr_as(argument, &Head::Refused.into());
        }
        Expr::refused(span)
    }

    /// The operands for `parameters`: those that are `given`, and then those that are `written`.
    pub(super) fn operands(
        &mut self,
        parameters: &[Ty],
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Vec<Expr>> {
        if parameters.len() != given.len() + written.len() {
            return Err(unknown_form(span));
        }
        let (first, rest) = parameters.split_at(given.len());
        let mut operands =
            given.into_iter().zip(first).map(|(operand, ty)| self.coerce(operand, ty)).collect::<Checked<Vec<_>>>()?;
        // As in rustc, closures come last, so that the other arguments have given the types of their parameters.
        let is_closure = |argument: &syn::Expr| matches!(argument, syn::Expr::Closure(_));
        let early: Vec<_> =
            written.iter().zip(rest).map(|(it, ty)| (!is_closure(it)).then(|| self.expr_as(it, ty))).collect();
        operands.extend(
            early
                .into_iter()
                .zip(written)
                .zip(rest)
                .map(|((early, it), ty)| early.unwrap_or_else(|| self.expr_as(it, ty))),
        );
        Ok(operands)
    }

    /// A function that is named where a closure is wanted, as the closure that calls it.
    pub(super) fn function_as_closure(&mut self, path: &syn::ExprPath, ty: &Ty) -> Checked<Expr> {
        let (types, span, first_variable) = (ty.arguments(), path.span(), self.variables.len());
        let Some((result, inputs)) = types.split_last() else { return Err(unknown_type(span)) };
        let names = ["a", "b", "c"].into_iter().cycle();
        let (parameters, operands) = inputs
            .iter()
            .zip(names)
            .map(|(ty, name)| self.temporary(name, &Expr::new(Kind::Refused, ty.clone(), span)))
            .unzip();
        let value = self.call_path(path, operands, &[], span)?;
        // The macro sees only calls, so the emulator runs the standard library's form of this one.
        if let Kind::Builtin(entry, operands, _) = &*value.kind
            && let Some(ty) = operands.first().map(|first| &first.ty)
            && (entry.has(Flag::Inexact) && words_of(&path.path)[0] == "f32"
                || entry.has(Flag::Wide) && ty.int().is_some_and(|int| int.is_pointer_sized()))
        {
            let name = entry.name;
            return refuse(
                path,
                format!("passed by name, `{name}` is the host's and not the tile's"),
                format!("call it in a closure, as in `|x| x.{name}(..)`"),
            );
        }
        let body = Body { parameters, result: result.clone(), value: self.coerce(value, result)? };
        Ok(Expr::new(Kind::Closure { body, is_move: true, first_variable }, ty.clone(), span))
    }

    fn call_path(
        &mut self,
        callee: &syn::ExprPath,
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let (path, items) = (&callee.path, self.context.items);
        let explicit = &self.context.arguments_of(&path.segments[path.segments.len() - 1])?;
        if callee.qself.is_none()
            && let Ok((ty, record, variant)) = self.constructor(path)
            && path.segments.last().is_some_and(|last| name_of(&last.ident).starts_with(char::is_uppercase))
        {
            let types: Vec<_> = record.variants[variant].members.iter().map(|(_, ty)| ty.clone()).collect();
            let members = self.operands(&types, given, written, span)?.into_iter().enumerate().collect();
            return Ok(Expr::new(
                if record.is_enum { Kind::Variant(variant, members) } else { Kind::Aggregate(members) },
                ty,
                span,
            ));
        }
        match self.named(callee.qself.as_ref(), path)? {
            Named::Item(item) => {
                let id = FunctionId { item, member: None };
                let syntax = FunctionSyntax::of(items, id)
                    .ok_or_else(|| self.constructor(path).err().unwrap_or(unknown_form(span)))?;
                let signature = syntax.lower(self.context.enter(item, path)?, &mut explicit.iter().cloned())?;
                self.call_function(id, signature, given, written, span)
            }
            Named::Library(name) => self.call_library(&name, explicit, given, written, path, span),
            Named::Member(ty, name) => self.call_associated(ty, &name, explicit, given, written, span),
        }
    }

    fn call_library(
        &mut self,
        name: &str,
        explicit: &[Ty],
        given: Vec<Expr>,
        written: &Written<'_>,
        path: &syn::Path,
        span: Span,
    ) -> Checked<Expr> {
        let inner = Ty::fresh();
        match (name, explicit) {
            ("Some" | "Option::Some", _) => {
                let value = self.operands(std::slice::from_ref(&inner), given, written, span)?;
                Ok(aggregate(value, Ty::new(Head::Option, [inner]), span))
            }
            ("Packed", _) => {
                let arguments = [inner, Ty::fresh()];
                let array = self.operands(&[Ty::new(Head::Array, arguments.clone())], given, written, span)?;
                Ok(aggregate(array, Ty::new(Head::Packed, arguments), span))
            }
            ("size_of" | "mem::size_of", [ty]) => Ok(Expr::new(Kind::SizeOf(ty.clone()), Int::USIZE, span)),
            _ => match ENTRIES
                .iter()
                .find(|entry| entry.receiver.is_empty() && entry.name == name && !entry.is_constant())
            {
                Some(entry) => self.call_entry(Instantiation::new(entry), None, explicit, given, written, span),
                None if name.contains("::") => {
                    refuse(path, format!("`{name}` is not in the export's table"), "write it with a loop")
                }
                None => Err(not_found(path, name)),
            },
        }
    }

    /// `Type::name(..)` or `Trait::name(..)`.
    fn call_associated(
        &mut self,
        ty: Ty,
        name: &str,
        explicit: &[Ty],
        mut given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        if matches!(ty.head(), Some(Head::Item(_)))
            && let Some(member) = self.own_member(&ty, name, span)?
        {
            return self.call_member(member, &ty, given, explicit, written, span);
        }
        match name {
            "default" => {
                self.require(Obligation::Zeroed(ty.clone()), span);
                return Ok(Expr::new(Kind::Default, ty, span));
            }
            "from" => {
                return Ok(Expr::new(
                    Kind::Convert(self.operands(&[Ty::fresh()], given, written, span)?.remove(0)),
                    ty,
                    span,
                ));
            }
            _ => {}
        }
        let mut functions = entries(name).filter(|entry| !entry.is_method && !entry.is_constant());
        if let Some(function) = functions.find_map(|entry| Instantiation::for_receiver(entry, &ty)) {
            return self.call_entry(function, None, explicit, given, written, span);
        }
        let (receiver, written) = match written.split_first() {
            _ if !given.is_empty() && entries(name).any(|entry| entry.is_method) => (given.remove(0), written),
            Some((first, rest)) if entries(name).any(|entry| entry.is_method) => (self.expr(first), rest),
            _ => return Err(not_in_table(&ty, name, span)),
        };
        same(&receiver.ty.peeled(), &ty, receiver.span)?;
        self.call_builtin(receiver, name, explicit, given, written, span)
    }

    pub(super) fn may_take(&self, member: &Member<'a>, operands: &[Expr]) -> bool {
        let signature = FunctionSyntax::of(self.context.items, member.id)
            .map(|it| it.lower(member.context.clone(), &mut std::iter::empty()));
        matches!(signature, Some(Ok(it)) if it.parameters.iter().zip(operands).all(|(ty, operand)| ty.may_be(&operand.ty)))
    }

    pub(super) fn call_member(
        &mut self,
        member: Member<'a>,
        ty: &Ty,
        given: Vec<Expr>,
        explicit: &[Ty],
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let syntax = FunctionSyntax::of(self.context.items, member.id).ok_or_else(|| unknown_form(span))?;
        member.context.self_type.iter().try_for_each(|own| same(ty, own, span))?;
        let signature = syntax.lower(member.context, &mut explicit.iter().cloned())?;
        self.call_function(member.id, signature, given, written, span)
    }

    fn call_function(
        &mut self,
        id: FunctionId,
        signature: Signature<'a>,
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let operands = self.operands(&signature.parameters, given, written, span)?;
        self.elements
            .extend(signature.context.parameters.iter().filter(|it| it.is_element).map(|it| it.argument.clone()));
        let arguments = signature.context.parameters.into_iter().map(|parameter| parameter.argument).collect();
        Ok(Expr::new(Kind::Call(id, arguments, operands), signature.result, span))
    }
}

pub(super) fn unknown_form(span: Span) -> Problem {
    Problem::new(&span, "this form of the call does not export", "write it with `if`, `match` or a loop")
}
