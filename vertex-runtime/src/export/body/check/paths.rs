//! What a path means as a value: a variable, a constant, a variant or a function.

use syn::{Item, spanned::Spanned};

use super::{Checker, Record, annotations::not_found, doubles};
use crate::export::body::{
    files::{Checked, Problem, name_of, refuse, words_of},
    items::{ItemId, Namespace, Target, library_name},
    tree::{Expr, Kind, Value, VariableId},
    types::{Head, Ty},
};

/// What a path of a value names, if that is not a variable.
pub(super) enum Named {
    Item(ItemId),
    /// Something of a type. The type is unknown if the path starts with a trait.
    Member(Ty, String),
    /// Anything else of Rust's own or of the runtime, by the name that the table would have for it.
    Library(String),
}

/// The traits through which a path can reach an entry of the table.
const TRAITS: [&str; 13] = [
    "Clone",
    "Convert",
    "Default",
    "Float",
    "From",
    "Integer",
    "Into",
    "Iterator",
    "Number",
    "Ord",
    "Ordered",
    "PartialOrd",
    "Element",
];

impl<'a> Checker<'a> {
    pub(super) fn variable(&self, path: &syn::Path) -> Checked<Option<VariableId>> {
        let Some(name) = path.get_ident().map(name_of) else { return Ok(None) };
        let variable = self.visible.iter().rev().copied().find(|&id| self.variables[id].name == name);
        if variable.is_some() && self.context.items.is_local(self.context.scope, &name, self.home) {
            return refuse(
                path,
                format!("`{name}` is both a variable and an item of this function"),
                "rename one of them",
            );
        }
        Ok(variable)
    }

    /// The table's name for `path`, if it is Rust's own or the runtime's.
    pub(super) fn library_value(&self, path: &syn::Path) -> Option<String> {
        match self.context.items.resolve(self.context.scope, &words_of(path), Namespace::Values) {
            Target::Path(path) => library_name(&path),
            _ => None,
        }
    }

    pub(super) fn named(&self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Checked<Named> {
        let (words, context) = (words_of(path), &self.context);
        let (owner, last) = (&words[..words.len() - 1], words[words.len() - 1].clone());
        if let Some(qself) = qself {
            return Ok(Named::Member(context.lower(&qself.ty)?, last));
        }
        if let [word] = owner
            && (word == "Self" || context.parameter(word).is_some())
        {
            return Ok(Named::Member(context.lower_path(path, 1)?, last));
        }
        match context.items.resolve(context.scope, &words, Namespace::Values) {
            Target::Item(id) => Ok(Named::Item(id)),
            Target::Member(id, name) if owner.is_empty() => {
                Ok(Named::Member(context.of_item(id, Vec::new(), path)?, name))
            }
            Target::Member(_, name) => Ok(Named::Member(context.lower_path(path, owner.len())?, name)),
            Target::Path(full) if let Some(name) = library_name(&full) => Ok(match name.split_once("::") {
                Some((of, last)) if TRAITS.contains(&of) => Named::Member(Ty::fresh(), last.to_owned()),
                Some(("Ordering", last)) => Named::Member(Head::Ordering.into(), last.to_owned()),
                Some(("f64", _)) if self.declaration.is_some() => return Err(doubles(path.span())),
                Some((of, last)) if of != "Option" && !last.contains("::") && !owner.is_empty() => {
                    match context.lower_path(path, owner.len()) {
                        Ok(ty) => Named::Member(ty, last.to_owned()),
                        Err(problem) if of.starts_with(char::is_uppercase) => return Err(problem),
                        Err(_) => Named::Library(name),
                    }
                }
                _ => Named::Library(name),
            }),
            Target::Unclear => refuse(
                path,
                format!("what `{}` names depends on a `cfg` or a glob", words.join("::")),
                "give it one definition, and import it by name",
            ),
            Target::Path(_) => Err(not_found(path, &words.join("::"))),
        }
    }

    /// The struct or the variant that `path` makes, or matches.
    pub(super) fn constructor(&self, path: &syn::Path) -> Checked<(Ty, Record<'a>, usize)> {
        let (ty, variant) = match self.context.lower_path(path, path.segments.len()) {
            Ok(ty) => (ty, None),
            Err(problem) => match self.named(None, path) {
                Ok(Named::Member(ty, name)) => (ty, Some(name)),
                _ => return Err(problem),
            },
        };
        let unknown = || not_found(path, &words_of(path).join("::"));
        let record = Record::of(self.context.items, &ty).ok_or_else(unknown)??;
        let variant =
            variant.map_or(Some(0).filter(|_| !record.is_enum), |name| record.variant(&name)).ok_or_else(unknown)?;
        Ok((ty, record, variant))
    }

    pub(super) fn path(&mut self, expr: &syn::ExprPath, hint: Option<&Ty>) -> Checked<Expr> {
        let (path, span) = (&expr.path, expr.span());
        if let Some(id) = self.variable(path)? {
            let (variable, ty) = (&self.variables[id], self.variables[id].ty.clone());
            let is_vertex = variable.name == "self" && self.is_vertex(&ty);
            return Ok(if is_vertex {
                Expr::new(Kind::This, ty.peeled(), span)
            } else {
                Expr::new(Kind::Variable(id), ty, span)
            });
        }
        if let Some(parameter) = path.get_ident().and_then(|ident| self.context.parameter(&name_of(ident)))
            && let Some(ty) = &parameter.ty
        {
            return Ok(Expr::new(Kind::ValueOf(parameter.argument.clone()), ty.clone(), span));
        }
        if let Some(constant) = self.printed_constant(expr)? {
            return Ok(constant);
        }
        if let Some(hint) = hint.filter(|hint| hint.is(Head::Closure)) {
            return self.function_as_closure(expr, hint);
        }
        match self.named(expr.qself.as_ref(), path)? {
            Named::Library(name) if name == "None" || name == "Option::None" => {
                Ok(Expr::new(Kind::Default, Ty::new(Head::Option, [Ty::fresh()]), span))
            }
            Named::Library(name) => self.table_constant(None, &name, span).unwrap_or_else(|| Err(not_a_value(expr))),
            Named::Item(id) => match self.context.items.get(id).item {
                Item::Struct(item) if item.fields.is_empty() => {
                    Ok(Expr::new(Kind::Aggregate(Vec::new()), self.constructor(path)?.0, span))
                }
                _ => self.item_constant(id, expr).unwrap_or_else(|| Err(not_a_value(expr))),
            },
            Named::Member(ty, name) => {
                if let Some(at) =
                    ["Less", "Equal", "Greater"].iter().position(|it| *it == name && ty.is(Head::Ordering))
                {
                    return Ok(Expr::new(Kind::Value(Value::Integer(at as i128)), ty, span));
                }
                // The vertex is no record, since its fields are views.
                if !self.is_vertex(&ty)
                    && let Some(Ok(record)) = Record::of(self.context.items, &ty)
                    && let Some(variant) = record.variant(&name)
                {
                    return Ok(Expr::new(Kind::Variant(variant, Vec::new()), ty, span));
                }
                self.member_constant(&ty, &name, expr).unwrap_or_else(|| {
                    self.refuse_if_added(&ty, &name, span)?;
                    self.table_constant(Some(&ty), &name, span).unwrap_or_else(|| Err(not_a_value(expr)))
                })
            }
        }
    }
}

fn not_a_value(expr: &syn::ExprPath) -> Problem {
    Problem::new(
        expr,
        format!("`{}` is not a constant that the export knows", words_of(&expr.path).join("::")),
        "give its value to a `const` beside the vertex; call a function from a closure, as in `|x| f(x)`",
    )
}
