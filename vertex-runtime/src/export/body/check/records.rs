//! The user's structs and enums.

use syn::Item;

use super::{Context, constants::evaluate_as};
use crate::export::body::{
    files::{Checked, check_attributes, listed_in, name_of, refuse, words_of},
    items::{ItemId, Items},
    tree::Value,
    types::{Head, Int, Ty},
};

/// A struct or an enum, for one list of arguments. A struct is taken as having one variant.
pub(in crate::export::body) struct Record<'a> {
    pub ident: &'a syn::Ident,
    pub is_enum: bool,
    pub variants: Vec<Variant>,
    pub attributes: &'a [syn::Attribute],
}

pub(in crate::export::body) struct Variant {
    pub name: String,
    pub discriminant: i128,
    /// Those of a tuple are named by their positions.
    pub members: Vec<(String, Ty)>,
}

impl<'a> Record<'a> {
    /// The record that `ty` is, if it is one.
    pub fn of(items: &'a Items<'a>, ty: &Ty) -> Option<Checked<Self>> {
        let Some(Head::Item(id)) = ty.head() else { return None };
        Some(Self::new(items, id, ty))
    }

    fn new(items: &'a Items<'a>, id: ItemId, ty: &Ty) -> Checked<Self> {
        let (mut context, arguments) = (Context::of(items, items.get(id)), ty.arguments());
        context.self_type = Some(ty.clone());
        let (ident, attributes, generics, variants): (_, _, _, Vec<_>) = match items.get(id).item {
            Item::Struct(item) => (&item.ident, &item.attrs, &item.generics, vec![(&item.ident, &item.fields, None)]),
            Item::Enum(item) => {
                item.variants.iter().try_for_each(|variant| check_attributes(&variant.attrs))?;
                let variants = item.variants.iter().map(|it| (&it.ident, &it.fields, it.discriminant.as_ref()));
                (&item.ident, &item.attrs, &item.generics, variants.collect())
            }
            _ => unreachable!("only a struct or an enum is made into such a type"),
        };
        if has_destructor(items, ident) {
            return refuse(
                ident,
                format!("`{ident}` has a destructor, which an export would not run"),
                "call it explicitly",
            );
        }
        context.declare(generics, &mut arguments.iter().cloned())?;
        let tag =
            listed_in(attributes, "repr").iter().find_map(|word| Int::named(word)).map_or_else(Ty::fresh, Ty::from);
        let mut discriminant = -1;
        let mut variant = |(ident, fields, written): (_, &syn::Fields, Option<&(_, syn::Expr)>)| {
            discriminant = match written.map(|(_, expr)| evaluate_as(context.clone(), expr, &tag)).transpose()? {
                Some(Value::Integer(value)) => value,
                _ => discriminant + 1,
            };
            let member = |(at, field): (usize, &syn::Field)| {
                check_attributes(&field.attrs)?;
                Ok((field.ident.as_ref().map_or(at.to_string(), name_of), context.lower(&field.ty)?))
            };
            let members = fields.iter().enumerate().map(member).collect::<Checked<_>>()?;
            Ok(Variant { name: name_of(ident), discriminant, members })
        };
        let variants = variants.into_iter().map(&mut variant).collect::<Checked<_>>()?;
        Ok(Self { ident, is_enum: matches!(items.get(id).item, Item::Enum(_)), variants, attributes })
    }

    /// Whether it is an enum with no fields, which C++ has too.
    pub fn is_plain_enum(&self) -> bool {
        self.is_enum && self.variants.iter().all(|variant| variant.members.is_empty())
    }

    pub fn derives(&self, name: &str) -> bool {
        listed_in(self.attributes, "derive").iter().any(|derived| derived == name)
    }

    pub fn variant(&self, name: &str) -> Option<usize> {
        self.variants.iter().position(|variant| self.is_enum && variant.name == name)
    }
}

fn has_destructor(items: &Items<'_>, ident: &syn::Ident) -> bool {
    items.all().any(|(_, definition)| match definition.item {
        Item::Impl(syn::ItemImpl { trait_: Some((name, _)), self_ty, .. }) if let syn::Type::Path(ty) = &**self_ty => {
            words_of(name).pop().as_deref() == Some("Drop") && words_of(&ty.path).pop() == Some(name_of(ident))
        }
        _ => false,
    })
}
