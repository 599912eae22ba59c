//! Calls of closures, of the user's functions and of the table's entries.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::{
    Checker, FunctionSyntax, Record,
    annotations::not_found,
    expressions::aggregate,
    functions::{Member, Signature},
    members_named,
    operators::Obligation,
    paths::Named,
    same,
    signature::{Instantiation, Parameter},
    unknown_type,
};
use crate::{
    descriptor::closest,
    export::body::{
        files::{Checked, Problem, name_of, refuse, words_of},
        items::{Namespace, Target},
        table::{ENTRIES, Entry, Flag},
        tree::{Body, Expr, FunctionId, Kind},
        types::{Head, Ty},
    },
};

/// The arguments that are yet to be checked.
type Written<'s> = [&'s syn::Expr];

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
    fn skip(&mut self, written: &Written<'_>, span: Span) -> Expr {
        for argument in written.iter().filter(|argument| !matches!(argument, syn::Expr::Path(_) | syn::Expr::Lit(_))) {
            self.expr_as(argument, &Head::Refused.into());
        }
        Expr::refused(span)
    }

    /// The operands for `parameters`: those that are `given`, and then those that are `written`.
    fn operands(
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
            ("size_of" | "mem::size_of", [ty]) => {
                Ok(Expr::new(Kind::SizeOf(ty.clone()), crate::export::body::types::Int::USIZE, span))
            }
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

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Checked<Expr> {
        let (receiver, written) = (self.expr(&call.receiver), &call.args.iter().collect::<Vec<_>>()[..]);
        let outcome = self.method(receiver, call, written);
        outcome.inspect_err(|_| drop(self.skip(written, call.span())))
    }

    fn method(&mut self, receiver: Expr, call: &syn::ExprMethodCall, written: &Written<'_>) -> Checked<Expr> {
        let (name, ty, span) = (&name_of(&call.method), receiver.ty.peeled(), call.method.span());
        let explicit = &self.context.arguments(call.turbofish.iter().flat_map(|list| &list.args))?;
        match ty.head() {
            Some(Head::Refused) => return Ok(self.skip(written, span)),
            None if ty.is_open() && !self.notes.problems.is_empty() => return Ok(self.skip(written, span)),
            None if ty.is_open() => return Err(unknown_type(receiver.span)),
            _ => {}
        }
        if let Some(member) = self.own_member(&ty, name, span)? {
            let syntax = FunctionSyntax::of(self.context.items, member.id).ok_or_else(|| unknown_form(span))?;
            let receiver = match syntax.signature.receiver().map(|receiver| &receiver.kind) {
                Some(syn::ReceiverKind::Reference(_, _, Some(_))) => receiver.peeled().borrowed(Head::Mut),
                Some(syn::ReceiverKind::Reference(..)) => receiver.peeled().borrowed(Head::Ref),
                _ => receiver.peeled(),
            };
            return self.call_member(member, &ty, vec![receiver], explicit, written, span);
        }
        // The macro leaves such a call to the standard library.
        if ty.is(Head::F32)
            && is_spelt_as_constant(&call.receiver)
            && entries(name).any(|entry| entry.has(Flag::Inexact))
        {
            return refuse(
                &span,
                format!("on a constant, `{name}` is the host's and not the tile's"),
                format!("write it as `f32::{name}(..)`"),
            );
        }
        let is_view = matches!(ty.head(), Some(Head::Edge | Head::Rows | Head::Padded));
        match (name.as_str(), written) {
            ("get", [index]) if is_view => self.index(receiver, index, span),
            ("set", [index, value]) if is_view => {
                let assignment = self.index(receiver, index, span).and_then(|place| self.assign(place, value, span))?;
                self.index_first(assignment)
            }
            ("clone", []) if self.is_copied(&ty) => Ok(receiver.peeled().copied()),
            ("into", []) => Ok(Expr::new(Kind::Convert(receiver), Ty::fresh(), span)),
            ("into_iter", []) => Ok(self.iterator(receiver)?.0.copied()),
            _ => self.call_builtin(receiver, name, explicit, Vec::new(), written, span),
        }
    }

    /// `edge.set(i, x)` evaluates its index before its value, unlike the assignment that it has been made into.
    fn index_first(&mut self, mut assignment: Expr) -> Checked<Expr> {
        use crate::export::body::tree::Statement;
        let mut statements = Vec::new();
        if let Kind::Assign(place, ..) = &mut *assignment.kind
            && let Kind::Index(base, index) = &mut *place.kind
        {
            for (name, operand) in [("edge", base), ("index", index)] {
                if !matches!(*operand.kind, Kind::Field(_) | Kind::Literal(_))
                    && !matches!(*operand.kind, Kind::Variable(id) if !self.variables[id].is_mutable)
                {
                    let (pattern, variable) = self.temporary(name, operand);
                    statements.push(Statement::Let {
                        pattern,
                        value: Some(std::mem::replace(operand, variable)),
                        otherwise: None,
                    });
                }
            }
        }
        let span = assignment.span;
        Ok(if statements.is_empty() { assignment } else { Expr::block(statements, Some(assignment), span) })
    }

    /// Whether a clone of `ty` is a plain copy.
    fn is_copied(&self, ty: &Ty) -> bool {
        let is_own = |ty: &Ty| {
            Record::of(self.context.items, ty)
                .is_some_and(|it| !it.is_ok_and(|it| it.derives("Copy") && it.derives("Clone")))
        };
        !ty.contains(&is_own)
    }

    /// The user's method or function called `name` of `ty`.
    fn own_member(&self, ty: &Ty, name: &str, span: Span) -> Checked<Option<Member<'a>>> {
        let mut members = members_named(self.context.items, ty, name);
        let is_own =
            |member: &Member<'_>| matches!(member.context.self_type.as_ref().and_then(Ty::head), Some(Head::Item(_)));
        members.retain(is_own);
        if members.is_empty() {
            self.refuse_if_added(ty, name, span)?;
        }
        if members.len() > 1 {
            return refuse(
                &span,
                format!("more than one `impl` has a `{name}` for this type"),
                "give each its own name",
            );
        }
        Ok(members.pop())
    }

    /// Refuses `name` if a trait of the user's that may be in scope has it. Which one rustc chose is then not known.
    pub(super) fn refuse_if_added(&self, ty: &Ty, name: &str, span: Span) -> Checked<()> {
        let context = &self.context;
        let is_in_scope = |of: &String| {
            context.file.mentions(of)
                || !matches!(context.items.resolve(context.scope, std::slice::from_ref(of), Namespace::Types), Target::Path(it) if it.len() == 1)
        };
        let has_it = |member: &syn::TraitItem| match member {
            syn::TraitItem::Fn(method) => name_of(&method.sig.ident) == name,
            syn::TraitItem::Const(constant) => name_of(&constant.ident) == name,
            _ => false,
        };
        let declared = context.items.all().filter_map(|(_, definition)| match definition.item {
            syn::Item::Trait(item) if item.items.iter().any(has_it) => Some(name_of(&item.ident)),
            _ => None,
        });
        let implemented = members_named(context.items, ty, name).into_iter().filter_map(|member| member.of_trait);
        match declared.chain(implemented).find(|of| !matches!(of.as_str(), "From" | "Default") && is_in_scope(of)) {
            Some(of) => refuse(
                &span,
                format!("`{name}` may be what your trait `{of}` adds to this type"),
                "make it a free function",
            ),
            None => Ok(()),
        }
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

    fn call_builtin(
        &mut self,
        receiver: Expr,
        name: &str,
        explicit: &[Ty],
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let is_borrowed = receiver.ty.is(Head::Mut);
        let mut receiver = receiver.peeled();
        let find = |ty: &Ty| {
            entries(name).filter(|entry| entry.is_method).find_map(|entry| Instantiation::for_receiver(entry, ty))
        };
        let (ty, mut method) = (receiver.ty.clone(), find(&receiver.ty));
        if method.is_none() && ty.is(Head::Array) {
            method = find(&Ty::new(Head::Slice, [ty.argument(0)]));
            receiver = receiver.into_slice();
        }
        let method = method.ok_or_else(|| not_in_table(&ty, name, span))?;
        if method.entry.has(Flag::Stores) || name.ends_with("_mut") {
            receiver.lend_mutably();
        }
        // An adaptor on `&mut iterator` advances the iterator itself, and not a copy.
        if is_borrowed && method.receiver.is(Head::Iter) && !method.entry.has(Flag::Changes) && name != "len" {
            receiver = self.call_builtin(receiver, "by_ref", &[], Vec::new(), &[], span)?;
        }
        self.call_entry(method, Some(receiver), explicit, given, written, span)
    }

    fn call_entry(
        &mut self,
        mut used: Instantiation,
        receiver: Option<Expr>,
        explicit: &[Ty],
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let (parameters, result) = used.signature(explicit);
        self.notes.entries.push(used.entry);
        used.obligations.into_iter().for_each(|obligation| self.require(obligation, span));
        if matches!(result.head(), Some(Head::Lanes | Head::Folded | Head::Packed)) {
            self.elements.push(result.argument(0));
        }
        let written = if matches!(parameters[..], [Parameter::Text]) { &[] } else { written };
        let ty = |parameter| {
            let open = Ty::fresh();
            match parameter {
                Parameter::Of(ty) => return Some(ty),
                Parameter::Each(element) => self.require(Obligation::Each(open.clone(), element), span),
                Parameter::Loop => self.require(Obligation::Loop(open.clone()), span),
                Parameter::Text => return None,
            }
            Some(open)
        };
        let types: Vec<_> = parameters.into_iter().filter_map(ty).collect();
        let operands = receiver.into_iter().chain(self.operands(&types, given, written, span)?).collect();
        Ok(Expr::new(Kind::Builtin(used.entry, operands, used.letters), result, span))
    }

    /// What a `for` would make of `source`, and its item.
    pub(super) fn iterator(&mut self, source: Expr) -> Checked<(Expr, Ty)> {
        use Head::*;
        let (span, outer) = (source.span, source.ty.head());
        let method = match (outer, source.ty.peeled().head()) {
            (_, Some(Refused)) => return Ok((source, Refused.into())),
            (Some(Iter | Range | RangeInclusive | RangeFrom), _) => None,
            (Some(Mut), Some(Iter | Range | RangeInclusive | RangeFrom)) => Some("by_ref"),
            (Some(Array | Edge), _) => Some("into_iter"),
            (Some(Mut), Some(Array | Slice)) => Some("iter_mut"),
            (_, Some(Array | Slice | Edge | Rows)) => Some("iter"),
            (_, None) => return Err(unknown_type(span)),
            _ => {
                return refuse(
                    &span,
                    format!("a loop over a `{}` does not export", source.ty),
                    "loop over a range, an array or an edge",
                );
            }
        };
        let iterator = match method {
            Some(method) => self.call_builtin(source, method, &[], Vec::new(), &[], span)?,
            None => source,
        };
        let item = iterator.ty.argument(0);
        Ok((iterator, item))
    }
}

fn entries(name: &str) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(move |entry| entry.name == name && !entry.receiver.is_empty())
}

fn is_spelt_as_constant(expr: &syn::Expr) -> bool {
    match expr {
        syn::Expr::Path(path) => words_of(&path.path).last().is_some_and(|last| !last.contains(char::is_lowercase)),
        syn::Expr::Paren(syn::ExprParen { expr, .. })
        | syn::Expr::Unary(syn::ExprUnary { expr, .. })
        | syn::Expr::Cast(syn::ExprCast { expr, .. }) => is_spelt_as_constant(expr),
        syn::Expr::Binary(binary) => is_spelt_as_constant(&binary.left) && is_spelt_as_constant(&binary.right),
        _ => matches!(expr, syn::Expr::Lit(_) | syn::Expr::Const(_)),
    }
}

fn unknown_form(span: Span) -> Problem {
    Problem::new(&span, "this form of the call does not export", "write it with `if`, `match` or a loop")
}

fn not_in_table(ty: &Ty, name: &str, span: Span) -> Problem {
    let (message, remedy) = match (ty.head(), name) {
        (Some(Head::Item(_)), "random") => (
            "random numbers need built-ins that cannot be checked without the SDK".to_owned(),
            "pass them in an edge, or write this vertex by hand from `--declaration`".to_owned(),
        ),
        (Some(Head::Item(_)), _) => return not_found(&span, name),
        (Some(Head::Lanes | Head::Mask | Head::Folded | Head::LaneIndex), _) if !name.contains("quarter") => (
            format!("`{name}` would show that the emulator has 32 lanes, where a tile has 4"),
            "use a plain loop, or the `sum`, `min`, `max` or `fold(..).reduce(..)` of a lane loop".to_owned(),
        ),
        (_, "collect" | "to_vec") => (
            format!("`{name}` needs a heap, which a tile does not have"),
            "fill an array, as `std::array::from_fn` does".to_owned(),
        ),
        _ => {
            let takes = |entry: &&'static Entry| entry.is_method && Instantiation::for_receiver(entry, ty).is_some();
            let near = closest(name, ENTRIES.iter().filter(takes).map(|entry| entry.name));
            let instead = near.first().map_or(String::new(), |near| format!(", or with `{near}`"));
            (
                format!("`{name}` of `{ty}` is not in the export's table"),
                format!("write it with operators or a loop{instead}"),
            )
        }
    };
    Problem { span, message, remedy }
}
