//! The types that a user writes.

use syn::{GenericArgument, GenericParam, Item, PathArguments, Type, TypeParamBound, WherePredicate};

use super::constants::evaluate_as;
use crate::export::body::{
    files::{Checked, File, Problem, name_of, refuse, words_of},
    items::{Definition, ItemId, Items, Namespace, RUNTIME, ScopeId, Target, library_name},
    tree::Value,
    types::{Head, Int, Ty},
};
use crate::export::embedded::EmbeddedFile;

/// Constants and aliases may be defined by others to this depth.
const MAX_DEPTH: usize = 64;

/// A generic parameter, and its argument.
#[derive(Clone)]
pub(in crate::export::body) struct Parameter {
    pub name: String,
    pub argument: Ty,
    /// The type of a const parameter.
    pub ty: Option<Ty>,
    /// Whether a bound makes it an element type.
    pub is_element: bool,
}

/// What the names in some code mean.
#[derive(Clone)]
pub(in crate::export::body) struct Context<'a> {
    pub items: &'a Items<'a>,
    pub file: &'a File,
    pub scope: ScopeId,
    pub parameters: Vec<Parameter>,
    pub self_type: Option<Ty>,
    /// The types that the `impl` defines, such as an operator's `Output`.
    pub associated: Vec<(String, Ty)>,
    /// What the marked item around the code has registered.
    pub mark: Option<&'static EmbeddedFile>,
    pub depth: usize,
}

impl<'a> Context<'a> {
    pub fn of(items: &'a Items<'a>, Definition { file, scope, .. }: Definition<'a>) -> Self {
        Self {
            items,
            file,
            scope,
            parameters: Vec::new(),
            self_type: None,
            associated: Vec::new(),
            mark: None,
            depth: 0,
        }
    }

    /// The context of an item that this one uses at `at`.
    pub fn enter(&self, id: ItemId, at: &impl syn::spanned::Spanned) -> Checked<Self> {
        if self.depth == MAX_DEPTH {
            return refuse(at, format!("definitions are nested more than {MAX_DEPTH} deep"), "write the value out");
        }
        Ok(Self { depth: self.depth + 1, ..Self::of(self.items, self.items.get(id)) })
    }

    /// Adds `generics`, with the next of `arguments` or else a new variable for each.
    pub fn declare(&mut self, generics: &syn::Generics, arguments: &mut impl Iterator<Item = Ty>) -> Checked<()> {
        for parameter in &generics.params {
            let (ident, ty) = match parameter {
                GenericParam::Type(parameter) => (&parameter.ident, None),
                GenericParam::Const(parameter) => (&parameter.ident, Some(self.lower(&parameter.ty)?)),
                GenericParam::Lifetime(_) => continue,
            };
            self.parameters.push(Parameter {
                name: name_of(ident),
                argument: arguments.next().unwrap_or_else(Ty::fresh),
                ty,
                is_element: false,
            });
        }
        let inline = generics.type_params().map(|parameter| (Some(&parameter.ident), &parameter.bounds));
        let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(|it| match it {
            WherePredicate::Type(syn::PredicateType { bounded_ty: Type::Path(ty), bounds, .. }) => {
                Some((ty.path.get_ident(), bounds))
            }
            _ => None,
        });
        for (ident, bounds) in inline.chain(clauses) {
            let ty = self.of_bounds(bounds)?;
            let is_ours = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(it) if matches!(self.items.resolve(self.scope, &words_of(&it.path), Namespace::Types), Target::Path(path) if path[0] == RUNTIME));
            let is_element = bounds.iter().any(is_ours);
            if let Some(parameter) =
                self.parameters.iter_mut().rfind(|parameter| ident.is_some_and(|it| name_of(it) == parameter.name))
            {
                parameter.is_element |= is_element;
                if let Some(ty) = ty {
                    parameter.argument.unify(&ty);
                }
            }
        }
        Ok(())
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().rfind(|parameter| parameter.name == name)
    }

    pub fn lower(&self, ty: &Type) -> Checked<Ty> {
        Ok(match ty {
            Type::Paren(inner) => self.lower(&inner.elem)?,
            Type::Infer(_) => Ty::fresh(),
            Type::Never(_) => Head::Never.into(),
            Type::Tuple(tuple) => {
                Ty::new(Head::Tuple, tuple.elems.iter().map(|it| self.lower(it)).collect::<Checked<Vec<_>>>()?)
            }
            Type::Array(array) => Ty::new(Head::Array, [self.lower(&array.elem)?, self.constant(&array.len)?]),
            Type::Slice(slice) => Ty::new(Head::Slice, [self.lower(&slice.elem)?]),
            Type::Reference(reference) => Ty::new(
                if reference.mutability.is_some() { Head::Mut } else { Head::Ref },
                [self.lower(&reference.elem)?],
            ),
            Type::ImplTrait(opaque) => match self.of_bounds(&opaque.bounds)? {
                Some(ty) => ty,
                None => {
                    return refuse(
                        ty,
                        "this `impl` is neither a closure nor an iterator",
                        "name a type, or a type parameter",
                    );
                }
            },
            Type::Path(syn::TypePath { qself: None, path, .. }) => self.lower_path(path, path.segments.len())?,
            _ => {
                return refuse(
                    ty,
                    "this kind of type does not export",
                    "use numbers, arrays, tuples, structs or `impl Fn`",
                );
            }
        })
    }

    /// The closure or the iterator that `bounds` ask for.
    fn of_bounds<'b>(&self, bounds: impl IntoIterator<Item = &'b TypeParamBound>) -> Checked<Option<Ty>> {
        for bound in bounds {
            let TypeParamBound::Trait(bound) = bound else { continue };
            let Some(last) = bound.path.segments.last() else { continue };
            // Such a trait might have a method with the name of one in the table.
            if let Target::Path(path) = self.items.resolve(self.scope, &words_of(&bound.path), Namespace::Types)
                && library_name(&path).is_none()
            {
                return Err(not_found(bound, &words_of(&bound.path).join("::")));
            }
            match &last.arguments {
                PathArguments::Parenthesized(call) => {
                    let parameters = call.inputs.iter().map(|input| self.lower(&input.ty));
                    let types = parameters.chain([self.result(&call.output)]).collect::<Checked<Vec<_>>>()?;
                    return Ok(Some(Ty::new(Head::Closure, types)));
                }
                PathArguments::AngleBracketed(list) if last.ident.to_string().ends_with("Iterator") => {
                    if let Some(GenericArgument::AssocType(item)) = list.args.first() {
                        return Ok(Some(Ty::new(Head::Iter, [self.lower(&item.ty)?])));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn result(&self, result: &syn::ReturnType) -> Checked<Ty> {
        if let syn::ReturnType::Type(_, ty) = result { self.lower(ty) } else { Ok(Ty::unit()) }
    }

    /// A length, or any other const argument.
    pub fn constant(&self, expr: &syn::Expr) -> Checked<Ty> {
        let parameter = if let syn::Expr::Path(path) = expr { path.path.get_ident() } else { None };
        match (expr, parameter.and_then(|ident| self.parameter(&name_of(ident)))) {
            (syn::Expr::Infer(_), _) => Ok(Ty::fresh()),
            (_, Some(parameter)) => Ok(parameter.argument.clone()),
            _ => match evaluate_as(self.clone(), expr, &Ty::fresh())? {
                Value::Integer(value) => Ok(Head::Const(value).into()),
                _ => refuse(expr, "this is not an integer, a `bool` or a variant", "pass one of those"),
            },
        }
    }

    pub fn arguments<'b>(&self, list: impl IntoIterator<Item = &'b GenericArgument>) -> Checked<Vec<Ty>> {
        let lower = |argument: &GenericArgument| match argument {
            GenericArgument::Const(expr) => Some(self.constant(expr)),
            // A bare name may be a constant, which parses as a type.
            GenericArgument::Type(ty @ Type::Path(named)) => Some(self.lower(ty).or_else(|problem| {
                let path = syn::ExprPath { attrs: Vec::new(), qself: None, path: named.path.clone() };
                self.constant(&syn::Expr::Path(path)).map_err(|_| problem)
            })),
            GenericArgument::Type(ty) => Some(self.lower(ty)),
            _ => None,
        };
        list.into_iter().filter_map(lower).collect()
    }

    pub fn arguments_of(&self, segment: &syn::PathSegment) -> Checked<Vec<Ty>> {
        self.arguments(written_arguments(segment))
    }

    /// The type that the first `len` words of `path` name.
    pub fn lower_path(&self, path: &syn::Path, len: usize) -> Checked<Ty> {
        let (words, last) = (&words_of(path)[..len], &path.segments[len - 1]);
        match (words, self.parameter(&words[0]), &self.self_type) {
            ([_], Some(parameter), _) => return Ok(parameter.argument.clone()),
            ([word], _, Some(ty)) if word == "Self" => return Ok(ty.clone()),
            ([word, name], _, _)
                if word == "Self"
                    && let Some((_, ty)) = self.associated.iter().find(|(own, _)| own == name) =>
            {
                return Ok(ty.clone());
            }
            _ => {}
        }
        match self.items.resolve(self.scope, words, Namespace::Types) {
            Target::Item(id) => self.of_item(id, self.arguments_of(last)?, path),
            Target::Path(path) if let Some(name) = library_name(&path) => self.of_library(&name, last),
            _ => Err(not_found(path, &words.join("::"))),
        }
    }

    pub fn of_item(&self, id: ItemId, arguments: Vec<Ty>, at: &syn::Path) -> Checked<Ty> {
        let (mut inner, given, arguments) = (self.enter(id, at)?, arguments.len(), &mut arguments.into_iter());
        let (attributes, generics) = match self.items.get(id).item {
            Item::Struct(item) => (&item.attrs, &item.generics),
            Item::Enum(item) => (&item.attrs, &item.generics),
            Item::Type(item) => (&item.attrs, &item.generics),
            _ => return refuse(at, "this is not a struct, an enum or an alias", "use one of those"),
        };
        self.items.get(id).check(attributes)?;
        let has_default = |parameter: &GenericParam| {
            matches!(
                parameter,
                GenericParam::Type(syn::TypeParam { default: Some(_), .. })
                    | GenericParam::Const(syn::ConstParam { default: Some(_), .. })
            )
        };
        if generics.params.iter().skip(generics.lifetimes().count() + given).any(has_default) {
            return refuse(at, "this leaves a parameter to its default", "write all of its arguments");
        }
        inner.declare(generics, arguments)?;
        match self.items.get(id).item {
            Item::Type(alias) => inner.lower(&alias.ty),
            _ => Ok(Ty::new(Head::Item(id), inner.parameters.into_iter().map(|parameter| parameter.argument))),
        }
    }

    fn of_library(&self, name: &str, segment: &syn::PathSegment) -> Checked<Ty> {
        // Layouts and directions, which follow the arguments that matter, have done their work in rustc.
        let argument =
            |at: usize| Ok(self.arguments(written_arguments(segment).nth(at))?.pop().unwrap_or_else(Ty::fresh));
        let of = |head, count: usize| Ok(Ty::new(head, (0..count).map(argument).collect::<Checked<Vec<_>>>()?));
        let packed = |head: Head, len| Ok(Ty::new(Head::Packed, [head.into(), Ty::constant(len)]));
        let edge = |of: Ty| match of.head() {
            Some(Head::Slice) => Ty::new(Head::Edge, [of.argument(0), Ty::fresh()]),
            _ => Ty::new(Head::Scalar, [of]),
        };
        match name {
            _ if let Some(ty) = simple_type(name) => Ok(ty),
            "f64" => Ok(Head::F64.into()),
            "Option" => of(Head::Option, 1),
            "Range" => of(Head::Range, 1),
            "RangeInclusive" => of(Head::RangeInclusive, 1),
            "Lanes" => of(Head::Lanes, 1),
            "WorkerSums" => of(Head::WorkerSums, 1),
            "Padded" => of(Head::Padded, 3),
            "Packed" => of(Head::Packed, 2),
            "Float2" => packed(Head::F32, 2),
            "Float4" => packed(Head::F32, 4),
            "Half2" => packed(Head::Half, 2),
            "Half4" => packed(Head::Half, 4),
            "Input" | "Output" | "InOut" | "State" => argument(0).map(edge),
            "InOutIf" => argument(1).map(edge),
            "Rows" => {
                argument(0).map(|row| Ty::new(Head::Rows, [if row.is(Head::Scalar) { row.argument(0) } else { row }]))
            }
            "Quarter" | "QuarterMetadata" => Err(quarters(segment)),
            "Supervisor" => refuse(
                segment,
                "a supervisor starts its workers in assembly, which an export cannot write",
                "make each phase a vertex of its own, or write this one by hand from `--declaration`",
            ),
            _ => refuse(
                segment,
                format!("the type `{name}` does not export"),
                "use numbers, arrays, tuples, `Option` or a struct",
            ),
        }
    }
}

/// The types that have no arguments, by the names that both users and the table give them.
pub(super) fn simple_type(name: &str) -> Option<Ty> {
    Some(Ty::from(match name {
        "f32" => Head::F32,
        "bool" => Head::Bool,
        "Half" => Head::Half,
        "Ordering" => Head::Ordering,
        "Mask" => Head::Mask,
        "LaneIndex" => Head::LaneIndex,
        "Strided" => Head::Strided,
        "Team" => Head::Team,
        _ => Head::Int(Int::named(name)?),
    }))
}

pub(super) fn written_arguments(segment: &syn::PathSegment) -> impl Iterator<Item = &GenericArgument> {
    let list = if let PathArguments::AngleBracketed(list) = &segment.arguments { Some(list) } else { None };
    list.into_iter().flat_map(|list| &list.args)
}

pub(in crate::export::body) fn quarters(at: &impl syn::spanned::Spanned) -> Problem {
    Problem::new(
        at,
        "quarters convert by built-ins that cannot be checked without the SDK",
        "write this vertex by hand, starting from `--declaration`",
    )
}

pub(super) fn not_found(at: &impl syn::spanned::Spanned, name: &str) -> Problem {
    if ["Vec", "Box", "String"].iter().any(|heap| name.split("::").next() == Some(heap)) {
        return Problem::new(
            at,
            format!("`{name}` needs a heap, which a tile does not have"),
            "use an array, or an edge for scratch",
        );
    }
    if ["Result", "Ok", "Err"].contains(&name) {
        return Problem::new(at, "a `Result` of your own does not export", "use an `Option` or a `bool`");
    }
    Problem::new(
        at,
        format!("`{name}` is not in the export's table, and its definition was not found"),
        "if it is yours, mark it or any function in its file with `#[vertex]`, and import it straight from its module",
    )
}
