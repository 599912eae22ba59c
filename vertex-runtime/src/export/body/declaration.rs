//! One instantiation of a vertex, matched up with its struct in the source.

use proc_macro2::TokenTree;
use syn::{Item, spanned::Spanned};

use super::{
    check::{Context, FunctionSyntax, Record, members_named, quarters},
    files::{Checked, name_of, refuse},
    items::{ItemId, Items},
    tree::FunctionId,
    types::{Head, Int, Ty},
};
use crate::{
    descriptor::{FieldDescriptor, Form, Role, TemplateArgument, fold_spelling},
    vertex::Instance,
};

pub(super) struct Declaration {
    pub instance: &'static Instance,
    pub ty: Ty,
    pub fields: Vec<Field>,
    pub compute: FunctionId,
    /// The arguments of the `impl` that has `compute`.
    pub arguments: Vec<Ty>,
}

pub(super) struct Field {
    /// Its name in Rust.
    pub name: String,
    /// Its type as a body sees it.
    pub ty: Ty,
    pub descriptor: &'static FieldDescriptor,
    pub span: proc_macro2::Span,
}

impl Declaration {
    /// `None` if the struct or its `compute` is in no embedded file as it is written, as when a macro makes it.
    pub fn find<'a>(items: &'a Items<'a>, instance: &'static Instance) -> Option<Checked<Self>> {
        let (id, item) = items.all().find_map(|(id, definition)| match definition.item {
            Item::Struct(item) if definition.file.location(item.ident.span()) == instance.descriptor().location => {
                Some((id, item))
            }
            _ => None,
        })?;
        let (ty, fields) = match view(items, id, item, instance) {
            Ok(view) => view,
            Err(problem) => return Some(Err(problem)),
        };
        let is_own = |id| {
            let syntax = FunctionSyntax::of(items, id);
            syntax
                .is_some_and(|it| it.definition.file.location(it.signature.ident.span()) == instance.compute_location())
        };
        let compute = members_named(items, &ty, "compute").into_iter().find(|member| is_own(member.id))?;
        compute.context.self_type?.unify(&ty);
        let arguments = compute.context.parameters.into_iter().map(|parameter| parameter.argument).collect();
        Some(Ok(Self { instance, ty, fields, compute: compute.id, arguments }))
    }
}

/// The struct's type, and its fields.
fn view<'a>(
    items: &'a Items<'a>,
    id: ItemId,
    item: &syn::ItemStruct,
    instance: &Instance,
) -> Checked<(Ty, Vec<Field>)> {
    let (descriptor, mut context) = (instance.descriptor(), Context::of(items, items.get(id)));
    context.declare(&item.generics, &mut std::iter::empty())?;
    let in_order = || context.parameters.iter().map(|parameter| parameter.name.clone()).collect();
    for (word, argument) in words_in_name(item).unwrap_or_else(in_order).iter().zip(descriptor.arguments) {
        let Some(parameter) = context.parameter(word) else { continue };
        let value = match *argument {
            TemplateArgument::Type(element) => Some(Ty::of_element(element).ok_or_else(|| quarters(&item.ident))?),
            TemplateArgument::Bool(value) => Some(Head::Const(value.into()).into()),
            TemplateArgument::Integer(value) => Some(Head::Const(value).into()),
            TemplateArgument::Variant { name, .. } => {
                let variants =
                    parameter.ty.as_ref().and_then(|ty| Record::of(items, ty)).transpose()?.map(|it| it.variants);
                let is_it = |own: &str| fold_spelling(own).eq(fold_spelling(name));
                let matching: Vec<_> =
                    variants.iter().flatten().enumerate().filter(|(_, it)| is_it(&it.name)).collect();
                if let [(at, _)] = matching[..] { Some(Ty::constant(at)) } else { None }
            }
        };
        if !value.is_some_and(|value| parameter.argument.unify(&value)) {
            return refuse(
                &item.generics,
                format!("it is not clear which `{word}` is `{argument}`"),
                "give the variants more distinct names",
            );
        }
    }
    let field = |(at, descriptor): (usize, &'static FieldDescriptor)| {
        let is_it = |field: &&syn::Field| {
            field.ident.as_ref().is_some_and(|it| context.file.location(it.span()) == descriptor.location)
        };
        let Some(syn::Field { ident: Some(ident), ty: written, .. }) = item.fields.iter().find(is_it) else {
            return refuse(&item.ident, format!("`{}` is not written in this struct", descriptor.name), "write it out");
        };
        let element = Ty::of_element(descriptor.element).ok_or_else(|| quarters(written))?;
        let edge = Ty::new(Head::Edge, [element.clone(), Ty::constant(at)]);
        let ty = match descriptor.form {
            // A count is stored as a narrower integer, so only its written type says what it is.
            Form::Value if descriptor.role == Role::Constant && element.int().is_some_and(|int| !int.is_signed()) => {
                if context.lower(written)?.int() == Some(Int::USIZE) {
                    Int::USIZE.into()
                } else {
                    element
                }
            }
            Form::Value if descriptor.role == Role::Constant => element,
            Form::Value | Form::Scalar => Ty::new(Head::Scalar, [element]),
            Form::Array(len) => Ty::new(Head::Array, [element, Ty::constant(len)]),
            Form::Vector => edge,
            Form::Rows => Ty::new(Head::Rows, [edge]),
            Form::ScalarRows => Ty::new(Head::Rows, [element]),
        };
        Ok(Field {
            name: name_of(ident),
            ty,
            descriptor,
            span: ident.span().join(written.span()).unwrap_or(ident.span()),
        })
    };
    let fields = descriptor.fields.iter().enumerate().map(field).collect::<Checked<_>>()?;
    Ok((Ty::new(Head::Item(id), context.parameters.iter().map(|parameter| parameter.argument.clone())), fields))
}

/// The arguments in `name = "Name<T, false>"`, if the struct's name has any.
fn words_in_name(item: &syn::ItemStruct) -> Option<Vec<String>> {
    let is_ours =
        |attribute: &&syn::Attribute| attribute.path().segments.last().is_some_and(|last| last.ident == "vertex");
    let tokens: Vec<_> =
        item.attrs.iter().find(is_ours)?.meta.require_list().ok()?.tokens.clone().into_iter().collect();
    let name = tokens.windows(3).find_map(|tokens| match tokens {
        [TokenTree::Ident(key), TokenTree::Punct(_), TokenTree::Literal(value)] if key == "name" => {
            syn::parse_str::<syn::LitStr>(&value.to_string()).ok()
        }
        _ => None,
    })?;
    Some(
        name.value()
            .split_once('<')?
            .1
            .trim_end()
            .trim_end_matches('>')
            .split(',')
            .map(|word| word.trim().to_owned())
            .collect(),
    )
}
