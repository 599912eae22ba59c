//! A field's type and attributes, as far as their spelling shows. An alias passes, and the compiler judges it.

use syn::{GenericArgument, Lit, PathArguments, Type};

use super::{levels, name::is_qualified_name};
use crate::{
    ast::{Field, LAYOUTS, Placement},
    errors::Errors,
    spelling::{as_written, bare, closest, element_type, last_segment, literal, single_ident},
};

const MAX_FIELDS: usize = 64;
const EDGES: &[&str] = &["Input", "Output", "InOut", "InOutIf"];

pub fn check_all(fields: &mut [Field], errors: &mut Errors) {
    if let Some(extra) = fields.get(MAX_FIELDS) {
        errors.at(&extra.ident, format!("a vertex has at most {MAX_FIELDS} fields: group some into an array or rows"));
    }
    for at in 0..fields.len() {
        let (field, before) = (&fields[at], errors.len());
        field_type(&field.ty, errors);
        attributes(field, errors);
        levels::check(&field.levels, true, errors);
        let name = field.poplar_name();
        let always = |field: &Field| field.conditions().is_empty();
        if let Some(name) =
            field.name.as_ref().filter(|name| name.value().contains(':') || !is_qualified_name(&name.value()))
        {
            errors.at(name, "a field's name must be a C++ identifier");
        } else if always(field) && fields[..at].iter().any(|earlier| always(earlier) && earlier.poplar_name() == name) {
            errors.at(&field.ident, format!("an earlier field is also named `{name}` on the tile: rename one"));
        }
        fields[at].broken |= errors.len() > before;
    }
}

/// Whether `name` is one of the words that field types are made of.
pub fn is_known_type(name: &str) -> bool {
    EDGES.contains(&name) || ["Rows", "State", "usize"].contains(&name) || element_type(name).is_some()
}

/// Whether the field's spelling shows that it has a length, and not a value.
pub fn is_edge(field: &Field) -> bool {
    wrapper(&field.ty).is_some_and(|(name, _)| EDGES.contains(&name.as_str()) || name == "Rows")
}

/// The type's name and its last type argument.
fn wrapper(ty: &Type) -> Option<(String, Option<&Type>)> {
    let segment = last_segment(ty)?;
    let PathArguments::AngleBracketed(list) = &segment.arguments else {
        return Some((segment.ident.to_string(), None));
    };
    let inner = list.args.iter().nth(usize::from(segment.ident == "InOutIf"));
    Some((segment.ident.to_string(), if let Some(GenericArgument::Type(inner)) = inner { Some(inner) } else { None }))
}

fn field_type(ty: &Type, errors: &mut Errors) {
    let (name, inner) = wrapper(ty).unwrap_or_default();
    let is_edge = EDGES.contains(&name.as_str()) || name == "State";
    let arguments = match last_segment(ty).map(|segment| &segment.arguments) {
        Some(PathArguments::AngleBracketed(list)) => list.args.len(),
        _ => 0,
    };
    match (bare(ty), inner.map(bare)) {
        _ if (is_edge || name == "Rows") && arguments > 1 + usize::from(name == "InOutIf") => {
            errors
                .at(ty, "a field's layout and alignment go in its attribute: write `#[edge(layout = .., align = ..)]`");
        }
        (_, Some(Type::Slice(slice))) if is_edge => element(&slice.elem, errors),
        (_, Some(Type::Array(array))) if is_edge => {
            errors.at(array, "a vector is `[T]`: give its length as `len = ..` in the attribute")
        }
        (_, Some(inner)) if is_edge => element(inner, errors),
        (_, Some(row)) if name == "Rows" => match wrapper(row) {
            Some((row_name, _)) if row_name == "Rows" => errors.at(row, "rows cannot have rows: flatten one level"),
            Some((row_name, _)) if row_name != "State" && element_type(&row_name).is_none() => field_type(row, errors),
            _ => errors.at(row, "rows are edges: write `Rows<Input<[T]>>`, or the same with `Output` or `InOut`"),
        },
        (Type::Array(array), _) => element(&array.elem, errors),
        (Type::Reference(_) | Type::Ptr(_) | Type::Slice(_), _) => {
            errors.at(ty, "a vertex reaches memory through edges: use `Input<[T]>`, `Output<[T]>` or `InOut<[T]>`");
        }
        _ if name == "Vec" => errors.at(ty, "a tile has no heap: use an edge such as `Input<[T]>`, or `State<[T]>`"),
        (_, Some(row)) if name == "Vector" && wrapper(row).is_some_and(|(row, _)| EDGES.contains(&row.as_str())) => {
            errors.at(ty, "a vector of edges is `Rows<..>`");
        }
        _ if name == "usize" || name == "Vector" => {}
        _ => element(ty, errors),
    }
}

/// Refuses the types that are certainly not elements.
pub fn element(ty: &Type, errors: &mut Errors) {
    let name = last_segment(ty).map(|segment| segment.ident.to_string());
    let remedy = match name.as_deref() {
        Some("f64" | "double" | "float") => "use `f32`",
        Some("f16" | "half") => "use `Half`, which saturates as the tile does",
        Some("usize" | "unsigned") => "use `u32`",
        Some("isize" | "int") => "use `i32`",
        Some("u128" | "i128") => "its widest integers are `u64` and `i64`",
        Some("char") => "use `u8` or `i8`",
        Some("Vec" | "Vector") => "a vector is written `[T]`",
        Some("Float2" | "Float4" | "Half2" | "Half4") => {
            "declare its elements, and view them with `.cast()` in the body"
        }
        Some("String" | "str" | "Option" | "Box" | "bf16") => "use `bool`, an integer, `f32`, `Half` or `Quarter`",
        None if !matches!(bare(ty), Type::Path(_) | Type::Macro(_)) => {
            "use `bool`, an integer, `f32`, `Half` or `Quarter`"
        }
        _ => return,
    };
    errors.at(ty, format!("a tile has no element type `{}`: {remedy}", as_written(ty)));
}

fn attributes(field: &Field, errors: &mut Errors) {
    let name = wrapper(&field.ty).unwrap_or_default().0;
    let is_value = element_type(&name).is_some() || matches!(bare(&field.ty), Type::Array(_));
    match &field.outer.attribute {
        Some(attribute) if attribute.path().is_ident("state") && is_edge(field) => {
            errors.at(attribute.path(), "this field is an edge: use `#[edge(..)]`");
        }
        Some(attribute) if attribute.path().is_ident("edge") && (is_value || name == "usize" || name == "State") => {
            errors.at(attribute.path(), "this field is state: use `#[state(..)]`, or make it an `Input`");
        }
        _ if field.stored.is_some() && (is_value || name == "State") => {
            errors.at(&field.ty, "`stored` is for a count: declare the field as `usize`");
        }
        _ => {}
    }
    let stored = field.stored.as_ref().and_then(single_ident);
    let is_unfit = |name: &str| is_known_type(name) && !["u8", "u16", "u32"].contains(&name);
    if let Some(stored) = stored.filter(|stored| is_unfit(&stored.to_string())) {
        errors.at(stored, format!("a count cannot be stored as `{stored}`: use `u8`, `u16` or `u32`"));
    }
    placement(&field.outer, errors);
    placement(&field.rows, errors);
}

fn placement(placement: &Placement, errors: &mut Errors) {
    match placement.align.as_ref().and_then(literal) {
        Some(Lit::Int(align)) if align.base10_parse().is_ok_and(usize::is_power_of_two) => {}
        Some(other) => errors.at(other, "an alignment must be a power of two, in bytes"),
        None => {}
    }
    if let Some(ident) = placement.layout.as_ref().and_then(single_ident) {
        let name = ident.to_string();
        // Any other name may be the user's alias, or a parameter's associated type.
        let is_slip = |near: &&str| {
            *near != name && strsim::levenshtein(&name.replace('_', "").to_lowercase(), &near.to_lowercase()) <= 4
        };
        if let Some(near) = closest(&name, LAYOUTS.iter().copied()).filter(is_slip) {
            errors.at(ident, format!("no layout is named `{name}`: did you mean `{near}`?"));
        }
    }
}
