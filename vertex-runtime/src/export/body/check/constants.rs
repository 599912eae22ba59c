//! Constants. rustc supplies the value of each one that a marked item names, and any other is worked out from its definition.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::{ImplItem, Item, spanned::Spanned};

use super::{Checker, Context, annotations::simple_type, doubles, members_named, same, signature::Instantiation};
use crate::{
    export::body::{
        evaluate::{evaluate, fits, parse_number, rounded},
        files::{Checked, check_attributes, name_of, refuse, words_of},
        items::ItemId,
        table::{ENTRIES, Flag},
        tree::{Expr, Kind, Value},
        types::{Head, Int, Ty},
    },
    numbers::Half,
};

/// The value of `expr`, which is written where the compiler needs a constant.
pub(super) fn evaluate_as(context: Context<'_>, expr: &syn::Expr, ty: &Ty) -> Checked<Value> {
    let (items, file) = (context.items, context.file);
    // Any marked item of this scope may have named the same constant.
    let neighbours = items.all().filter(|(_, other)| other.scope == context.scope && std::ptr::eq(other.file, file));
    let mut checker = Checker::new(context.clone());
    checker.marks = neighbours.filter_map(|(_, other)| other.mark()).chain(context.mark).collect();
    let value = checker.expr_as(expr, ty);
    // A const argument may have any integer type, and its value is checked against that where it is used.
    if ty.head().is_none() {
        ty.unify(&Int { name: "i64", bits: 64 }.into());
    }
    checker.finish(true);
    match (checker.notes.problems.into_iter().next(), evaluate(items, &value)) {
        (Some(problem), _) => Err(problem),
        (None, Some(value)) => Ok(value),
        (None, None) => refuse(
            expr,
            "the export cannot work out this constant",
            "make it a `const` of numbers outside any function or `impl`, and name that in a marked function",
        ),
    }
}

impl Checker<'_> {
    /// A constant whose value rustc has supplied.
    pub(super) fn printed_constant(&mut self, expr: &syn::ExprPath) -> Checked<Option<Expr>> {
        let words = words_of(&expr.path);
        let key = words.join("::");
        // The macro gives a marked function the tile's `usize::MAX`, and a body's own items hide those outside it.
        if simple_type(&words[0]).is_some() || self.context.items.is_local(self.context.scope, &words[0], self.home) {
            return Ok(None);
        }
        let printed = self
            .marks
            .iter()
            .flat_map(|mark| mark.constants)
            .find(|(name, _)| *name == key)
            .and_then(|(_, print)| print());
        let parse = |(ty, value): (&str, String)| {
            let ty = printed_type(&syn::parse_str(ty).ok()?)?;
            Some((printed_value(value.parse().ok()?, &ty.peeled())?, ty))
        };
        printed
            .and_then(parse)
            .map(|(value, ty)| self.constant(&words[words.len() - 1], value, &ty, expr.span()))
            .transpose()
    }

    pub(super) fn item_constant(&mut self, id: ItemId, at: &syn::ExprPath) -> Option<Checked<Expr>> {
        let (attributes, ident, ty, expr) = match self.context.items.get(id).item {
            Item::Const(item) => (&item.attrs, &item.ident, &item.ty, &item.expr),
            Item::Static(item) if matches!(item.mutability, syn::StaticMutability::None) => {
                (&item.attrs, &item.ident, &item.ty, &item.expr)
            }
            _ => return None,
        };
        Some(
            check_attributes(attributes)
                .and_then(|()| self.defined(self.context.enter(id, at)?, ident, ty, expr, at.span())),
        )
    }

    pub(super) fn member_constant(&mut self, ty: &Ty, name: &str, at: &syn::ExprPath) -> Option<Checked<Expr>> {
        let [member] = &members_named(self.context.items, ty, name)[..] else { return None };
        let (ImplItem::Const(item), Some(own), Some(Head::Item(_))) =
            (member.syntax, &member.context.self_type, ty.head())
        else {
            return None;
        };
        Some(check_attributes(&item.attrs).and_then(|()| {
            same(ty, own, at.span())?;
            let mut context = self.context.enter(member.id.item, at)?;
            (context.parameters, context.self_type) = (member.context.parameters.clone(), Some(own.clone()));
            self.defined(context, &item.ident, &item.ty, &item.expr, at.span())
        }))
    }

    fn defined(
        &self,
        context: Context<'_>,
        ident: &syn::Ident,
        ty: &syn::Type,
        expr: &syn::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let ty = context.lower(ty)?;
        self.constant(&name_of(ident), evaluate_as(context, expr, &ty)?, &ty, span)
    }

    fn constant(&self, name: &str, value: Value, ty: &Ty, span: Span) -> Checked<Expr> {
        let own = match (&value, ty.peeled()) {
            (Value::List(list), slice) if slice.is(Head::Slice) => {
                Ty::new(Head::Array, [slice.argument(0), Ty::constant(list.len())])
            }
            (_, ty) => ty,
        };
        if !fits(&value, &own) {
            return refuse(
                &span,
                format!("`{name}` does not fit the 32 bits that a `usize` has on a tile"),
                "write `u32::MAX as usize` for the greatest",
            );
        }
        if own.contains(&|inner| inner.is_reference()) {
            return refuse(&span, format!("`{name}` holds references"), "make it an array of arrays");
        }
        let constant = Expr::new(Kind::Constant(name.to_owned(), value), own, span);
        let constant = if ty.peeled().is(Head::Slice) { constant.into_slice() } else { constant };
        Ok(if ty.is_reference() { constant.borrowed(Head::Ref) } else { constant })
    }

    /// A constant of the table, which is one of `of` or else a free one.
    pub(super) fn table_constant(&mut self, of: Option<&Ty>, name: &str, span: Span) -> Option<Checked<Expr>> {
        if let Some(value) = float_constant(name) {
            let head = if name.starts_with("f32") { Head::F32 } else { Head::F64 };
            return Some(Ok(Expr::new(Kind::Value(Value::Float(rounded(value, head))), head, span)));
        }
        let mut entries = ENTRIES.iter().filter(|entry| entry.name == name && entry.is_constant());
        let mut used = match of {
            Some(ty) => {
                entries.find_map(|entry| Instantiation::for_receiver(entry, ty).filter(|_| ty.head().is_some()))?
            }
            None => Instantiation::new(entries.find(|entry| entry.receiver.is_empty())?),
        };
        let (ty, int) = (used.ty(), used.receiver.int());
        self.notes.entries.push(used.entry);
        if used.receiver.is(Head::F64) {
            return Some(Err(doubles(span)));
        }
        if used.entry.has(Flag::Wide) && !self.is_marked && int.is_some_and(Int::is_pointer_sized) {
            return Some(refuse(
                &span,
                "outside a marked function, this has the host's 64 bits",
                "take it from `u32` or `i32`",
            ));
        }
        let greatest = if ty.is(Head::Half) { Half::MAX.to_f32() } else { f32::MAX };
        let value = match (used.entry.cpp, int) {
            ("min", Some(int)) => Value::Integer(int.min()),
            ("max", Some(int)) => Value::Integer(int.max()),
            ("bits", Some(int)) => Value::Integer(int.bits.into()),
            ("min", None) => Value::Float((-greatest).into()),
            ("max", None) => Value::Float(greatest.into()),
            (text, _) => parse_number(text, &ty)?,
        };
        Some(Ok(Expr::new(
            if of.is_some() { Kind::Value(value) } else { Kind::Constant(name.to_owned(), value) },
            ty,
            span,
        )))
    }
}

/// The usual ones of `std::f32::consts`, for where rustc has not been asked.
fn float_constant(name: &str) -> Option<f64> {
    use std::f64::consts::*;
    Some(match name.strip_prefix("f32::consts::").or(name.strip_prefix("f64::consts::"))? {
        "PI" => PI,
        "TAU" => TAU,
        "E" => E,
        "SQRT_2" => SQRT_2,
        "FRAC_1_SQRT_2" => FRAC_1_SQRT_2,
        "FRAC_PI_2" => FRAC_PI_2,
        "FRAC_PI_4" => FRAC_PI_4,
        "LN_2" => LN_2,
        "LN_10" => LN_10,
        "LOG2_E" => LOG2_E,
        _ => return None,
    })
}

/// The type that `type_name` has given, if its `{:?}` is known to show its whole value.
fn printed_type(ty: &syn::Type) -> Option<Ty> {
    Some(match ty {
        syn::Type::Array(array) => {
            let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(len), .. }) = &array.len else { return None };
            Ty::new(Head::Array, [printed_type(&array.elem)?, Ty::constant(len.base10_parse().ok()?)])
        }
        syn::Type::Tuple(tuple) => {
            Ty::new(Head::Tuple, tuple.elems.iter().map(printed_type).collect::<Option<Vec<_>>>()?)
        }
        syn::Type::Reference(reference) => Ty::new(Head::Ref, [printed_type(&reference.elem)?]),
        syn::Type::Slice(slice) => Ty::new(Head::Slice, [printed_type(&slice.elem)?]),
        syn::Type::Path(named) => match words_of(&named.path).join("::").as_str() {
            "f64" => Head::F64.into(),
            name if name == std::any::type_name::<Half>() => Head::Half.into(),
            name => simple_type(name)?,
        },
        _ => return None,
    })
}

fn printed_value(tokens: TokenStream, ty: &Ty) -> Option<Value> {
    let Some(TokenTree::Group(group)) = tokens.clone().into_iter().next() else {
        return parse_number(&tokens.to_string().replace(' ', ""), ty);
    };
    let tokens: Vec<_> = group.stream().into_iter().collect();
    let members =
        tokens.split(|token| matches!(token, TokenTree::Punct(it) if it.as_char() == ',')).filter(|it| !it.is_empty());
    let member = |(at, tokens): (usize, &[TokenTree])| {
        printed_value(tokens.iter().cloned().collect(), &ty.argument(if ty.is(Head::Tuple) { at } else { 0 }).peeled())
    };
    members.enumerate().map(member).collect::<Option<_>>().map(Value::List)
}
