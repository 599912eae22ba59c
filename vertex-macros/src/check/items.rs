//! The mistakes of an enum that is a parameter, and of a struct that derives `Plain`.

use syn::{Data, DeriveInput, Fields, ItemEnum};

use super::name::is_qualified_name;
use crate::{ast::Options, errors::Errors, spelling::mentions};

pub fn enumeration(item: &ItemEnum, options: &Options, errors: &mut Errors) {
    if options.name.as_ref().is_some_and(|name| !is_qualified_name(&name.value())) {
        errors.at(&options.name, "a name is a C++ one, such as \"popops::Operation\"");
    }
    for variant in item.variants.iter().filter(|variant| !matches!(variant.fields, Fields::Unit)) {
        errors
            .at(&variant.fields, "a parameter's variants hold no data: make this a parameter or a field of the vertex");
    }
    if !item.generics.params.is_empty() {
        errors.at(&item.generics, "an enum that is a parameter has no parameters of its own");
    }
}

/// The struct's fields, if it is a struct.
pub fn plain<'a>(item: &'a DeriveInput, errors: &mut Errors) -> Option<&'a Fields> {
    let Data::Struct(data) = &item.data else {
        errors.at(&item.ident, "only a struct can be `Plain`: any bytes must be a valid value");
        return None;
    };
    let mut representations =
        item.attrs.iter().filter(|it| it.path().is_ident("repr")).filter_map(|it| it.meta.require_list().ok());
    if !representations.any(|list| mentions(list.tokens.clone(), &|word| word == "C" || word == "transparent")) {
        errors.at(&item.ident, "a view needs the layout that C++ gives the struct: add `#[repr(C)]`");
    }
    Some(&data.fields)
}
