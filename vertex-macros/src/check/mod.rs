//! Finds the mistakes that tokens alone show. Those that need types are left to assertions in the expansion.

mod compute;
mod contract;
mod cpp;
mod field;
mod instances;
mod items;
mod levels;
mod name;

pub use compute::{Compute, implementation};
pub use field::is_known_type;
pub use items::{enumeration, plain};

use syn::{GenericParam, WherePredicate};

use crate::{
    ast::{Analysis, Declaration, parameters},
    errors::Errors,
    spelling::single_ident,
};

pub fn declaration(declaration: &mut Declaration, errors: &mut Errors) -> Analysis {
    generics(declaration, errors);
    field::check_all(&mut declaration.fields, errors);
    contract::check_all(declaration, errors);
    cpp::check(&declaration.options, errors);
    levels::check(&declaration.options.levels, false, errors);
    let parameters = parameters(&declaration.item.generics);
    let (family, arguments) = name::template(declaration, &parameters, errors);
    Analysis { family, arguments, instances: instances::list(declaration, &parameters, errors) }
}

fn generics(declaration: &mut Declaration, errors: &mut Errors) {
    let (generics, before) = (&declaration.item.generics, errors.len());
    let is_bounded_later = |ident: &syn::Ident| {
        let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        predicates.any(|predicate| matches!(predicate, WherePredicate::Type(bound) if single_ident(&bound.bounded_ty) == Some(ident)))
    };
    for parameter in &generics.params {
        match parameter {
            GenericParam::Lifetime(lifetime) => {
                errors.at(lifetime, "a vertex has no lifetime parameters: its edges need none")
            }
            GenericParam::Type(parameter) if parameter.bounds.is_empty() && !is_bounded_later(&parameter.ident) => {
                let ident = &parameter.ident;
                errors.at(
                    ident,
                    format!("a type parameter is an element type: write `{ident}: Element`, `Number` or `Float`"),
                );
            }
            _ => {}
        }
    }
    if errors.len() > before {
        declaration.fields.iter_mut().for_each(|field| field.broken = true);
    }
}
