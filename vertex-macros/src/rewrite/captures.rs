//! Lets a lane closure capture an argument of a generic type, such as another closure.
//!
//! What such a closure captures must have no `Cell`. Of a generic type that is known only if a bound says so, and the
//! bound is no part of what the function means, so it is added here. Callers are then held to it.

use syn::{
    FnArg, Generics, Ident, Signature, Token, Type, TypeParamBound, WherePredicate, parse_quote, punctuated::Punctuated,
};

use crate::spelling::single_ident;

pub fn bound_arguments(signature: &mut Signature) {
    let bound: TypeParamBound = parse_quote!(::core::panic::RefUnwindSafe);
    for input in &mut signature.inputs {
        let FnArg::Typed(argument) = input else { continue };
        let mut ty = &mut *argument.ty;
        // A closure cannot change what it captures, so it has no use for a `&mut`.
        let is_reference = matches!(ty, Type::Reference(_));
        if let Type::Reference(reference) = ty {
            if reference.mutability.is_some() {
                continue;
            }
            ty = &mut *reference.elem;
        }
        let bounds = match ty {
            Type::ImplTrait(opaque) => Some(&mut opaque.bounds),
            Type::TraitObject(object) => Some(&mut object.bounds),
            _ => single_ident(ty).and_then(|ident| bounds_of(ident, &mut signature.generics)),
        };
        let is_consumed = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(it) if ["FnMut", "FnOnce", "Iterator"].iter().any(|name| it.path.segments[0].ident == name));
        if let Some(bounds) = bounds.filter(|bounds| !bounds.iter().any(is_consumed)) {
            bounds.push(bound.clone());
            if is_reference && matches!(ty, Type::ImplTrait(_) | Type::TraitObject(_)) {
                *ty = parse_quote!((#ty));
            }
        }
    }
}

/// The bounds of one of the function's type parameters, wherever they are written.
fn bounds_of<'a>(ident: &Ident, generics: &'a mut Generics) -> Option<&'a mut Punctuated<TypeParamBound, Token![+]>> {
    let inline = generics.params.iter_mut().find_map(|parameter| match parameter {
        syn::GenericParam::Type(parameter) if parameter.ident == *ident => Some(&mut parameter.bounds),
        _ => None,
    })?;
    let later =
        generics.where_clause.iter_mut().flat_map(|clause| &mut clause.predicates).find_map(
            |predicate| match predicate {
                WherePredicate::Type(bounded) if single_ident(&bounded.bounded_ty) == Some(ident) => {
                    Some(&mut bounded.bounds)
                }
                _ => None,
            },
        );
    Some(later.unwrap_or(inline))
}
