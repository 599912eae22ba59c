//! Method calls, and whether a method is the user's or the table's.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::{
    Checker, FunctionSyntax, Record,
    calls::{Written, unknown_form},
    entries::entries,
    functions::Member,
    members_named, unknown_type,
};
use crate::export::body::{
    files::{Checked, name_of, refuse, words_of},
    items::{Namespace, Target},
    table::Flag,
    tree::{Expr, Kind, Statement},
    types::{Head, Ty},
};

impl<'a> Checker<'a> {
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
    pub(super) fn own_member(&self, ty: &Ty, name: &str, span: Span) -> Checked<Option<Member<'a>>> {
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
