//! The user's functions and methods: finding one, its signature, and checking its body.

use proc_macro2::Span;
use syn::{FnArg, ImplItem, Item, ReceiverKind, spanned::Spanned};

use super::{Checker, Context, Notes};
use crate::export::{
    body::{
        declaration::Declaration,
        files::{Checked, check_attributes, name_of, refuse, words_of},
        items::{Definition, Items},
        tree::{Body, Function, FunctionId, Pattern, Shape},
        types::{Head, Ty},
    },
    embedded::EmbeddedFile,
};

/// A function as it is written.
#[derive(Clone, Copy)]
pub(in crate::export::body) struct FunctionSyntax<'a> {
    pub definition: Definition<'a>,
    pub attributes: &'a [syn::Attribute],
    pub signature: &'a syn::Signature,
    pub block: &'a syn::Block,
}

/// A function's types, for one list of arguments.
pub(super) struct Signature<'a> {
    pub context: Context<'a>,
    /// The receiver is the first.
    pub parameters: Vec<Ty>,
    pub result: Ty,
}

impl<'a> FunctionSyntax<'a> {
    pub fn of(items: &Items<'a>, id: FunctionId) -> Option<Self> {
        let definition = items.get(id.item);
        let (attributes, signature, block) = match (definition.item, id.member) {
            (Item::Fn(function), None) => (&function.attrs, &function.sig, &*function.block),
            (Item::Impl(block), Some(at)) if let ImplItem::Fn(method) = &block.items[at] => {
                (&method.attrs, &method.sig, &method.block)
            }
            _ => return None,
        };
        Some(Self { definition, attributes, signature, block })
    }

    /// `outer` is the context of the item, which for a method has the parameters of its `impl`.
    pub(super) fn lower(
        self,
        mut outer: Context<'a>,
        arguments: &mut impl Iterator<Item = Ty>,
    ) -> Checked<Signature<'a>> {
        match self.definition.item {
            Item::Fn(_) => self.definition.check(self.attributes)?,
            _ => check_attributes(self.attributes)?,
        }
        outer.declare(&self.signature.generics, arguments)?;
        let parameter = |input: &FnArg| match (input, outer.self_type.clone()) {
            (FnArg::Typed(typed), _) => check_attributes(&typed.attrs).and_then(|()| outer.lower(&typed.ty)),
            (FnArg::Receiver(receiver), Some(ty)) => match &receiver.kind {
                ReceiverKind::Reference(_, _, mutability) => {
                    Ok(Ty::new(if mutability.is_some() { Head::Mut } else { Head::Ref }, [ty]))
                }
                ReceiverKind::Typed(_, ty) => outer.lower(ty),
                _ => Ok(ty),
            },
            _ => refuse(input, "this `self` is not in an `impl`", "make it a free function"),
        };
        let parameters = self.signature.inputs.iter().map(parameter).collect::<Checked<_>>()?;
        Ok(Signature { parameters, result: outer.result(&self.signature.output)?, context: outer })
    }

    /// What has been registered by the innermost marked function or `impl` that holds this one, or is it.
    fn mark(self, items: &Items<'a>) -> Option<&'static EmbeddedFile> {
        let (file, own) = (self.definition.file, self.signature.ident.span());
        let holds = |braces: &syn::token::Brace| {
            (braces.span.open().start()..braces.span.close().start()).contains(&own.start())
        };
        let around =
            items.all().filter(|(_, other)| std::ptr::eq(other.file, file)).filter_map(|(_, other)| match other.item {
                Item::Impl(block) if holds(&block.brace_token) => file.mark_at(block.impl_token.span),
                Item::Fn(function) if holds(&function.block.brace_token) && function.sig.constness.is_none() => {
                    file.mark_at(function.sig.ident.span())
                }
                _ => None,
            });
        // The macro does not go into an `impl` that is inside a body.
        match self.definition.item {
            Item::Impl(block) => file.mark_at(own).or(file.mark_at(block.impl_token.span)),
            _ => file.mark_at(own).or(around.last()),
        }
    }
}

/// The context inside an item. That of an `impl` has its parameters, with the next of `arguments`, and its `Self`.
fn enter<'a>(
    items: &'a Items<'a>,
    definition: Definition<'a>,
    arguments: &mut impl Iterator<Item = Ty>,
) -> Checked<Context<'a>> {
    let mut context = Context::of(items, definition);
    if let Item::Impl(block) = definition.item {
        definition.check(&block.attrs)?;
        context.declare(&block.generics, arguments)?;
        context.self_type = Some(context.lower(&block.self_ty)?);
        for member in &block.items {
            if let ImplItem::Type(alias) = member
                && let Ok(ty) = context.lower(&alias.ty)
            {
                context.associated.push((name_of(&alias.ident), ty));
            }
        }
    }
    Ok(context)
}

/// A method or a constant in an `impl` that may be for some type.
pub(in crate::export::body) struct Member<'a> {
    pub id: FunctionId,
    pub syntax: &'a ImplItem,
    /// The last word of the trait's path.
    pub of_trait: Option<String>,
    /// That of the `impl`, with a new variable for each parameter. Its `Self` is yet to be unified with the type.
    pub context: Context<'a>,
}

/// Every member called `name` of an `impl` in the embedded files that may be for `ty`.
pub(in crate::export::body) fn members_named<'a>(items: &'a Items<'a>, ty: &Ty, name: &str) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for (item, definition) in items.all() {
        let Item::Impl(block) = definition.item else { continue };
        for (at, syntax) in block.items.iter().enumerate() {
            let (ImplItem::Fn(syn::ImplItemFn { sig: syn::Signature { ident, .. }, .. })
            | ImplItem::Const(syn::ImplItemConst { ident, .. })) = syntax
            else {
                continue;
            };
            if name_of(ident) == name
                && let Ok(context) = enter(items, definition, &mut std::iter::empty())
                && context.self_type.as_ref().is_some_and(|own| own.may_be(ty))
            {
                let of_trait = block.trait_.as_ref().and_then(|(path, _)| words_of(path).pop());
                members.push(Member { id: FunctionId { item, member: Some(at) }, syntax, of_trait, context });
            }
        }
    }
    members
}

/// Checks a function for its generic `arguments`. `given` has the types of a call's operands, for their hints.
pub(in crate::export::body) fn check_function<'a>(
    items: &'a Items<'a>,
    declaration: &'a Declaration,
    syntax: FunctionSyntax<'a>,
    arguments: &[Ty],
    given: &[Ty],
) -> Checked<(Function, Notes)> {
    let arguments = &mut arguments.iter().cloned();
    let outer = enter(items, syntax.definition, arguments)?;
    let mark = syntax.mark(items);
    let Signature { context, parameters, result } = syntax.lower(Context { mark, ..outer }, arguments)?;
    for (parameter, given) in parameters.iter().zip(given).filter(|(parameter, _)| parameter.is(Head::Edge)) {
        parameter.unify(given);
    }
    // The macro leaves a `const fn` as it is.
    let is_marked = mark.is_some() && syntax.signature.constness.is_none();
    let mut checker =
        Checker { declaration: Some(declaration), is_marked, result: result.clone(), ..Checker::new(context) };
    let pattern = |(input, ty): (&FnArg, Ty)| match input {
        FnArg::Typed(typed) => checker.pattern(&typed.pat, &ty),
        FnArg::Receiver(receiver) => checker.receiver(receiver.mutability.is_some(), ty, receiver.span()),
    };
    let parameters = syntax.signature.inputs.iter().zip(parameters).map(pattern).collect();
    let value = checker.block(syntax.block, None, Some(&result));
    let value = checker.coerce(value, &result);
    let value = checker.recover(value);
    checker.finish(false);
    Ok((Function { variables: checker.variables, body: Body { parameters, result, value }, is_marked }, checker.notes))
}

impl Checker<'_> {
    fn receiver(&mut self, is_mutable: bool, ty: Ty, span: Span) -> Pattern {
        let variable = self.declare("self".to_owned(), ty.clone(), is_mutable, span);
        Pattern { shape: Box::new(Shape::Bind { variable, is_borrowed: false, also: None }), ty, span }
    }

    pub(super) fn is_vertex(&self, ty: &Ty) -> bool {
        self.declaration.is_some_and(|declaration| ty.peeled().head() == declaration.ty.head())
    }
}
