//! What the spelling of a function says about its local variables.

use syn::{Expr, Ident, Pat, Type};

use crate::spelling::{bare, last_segment};

#[derive(Clone)]
pub struct Local {
    pub ident: Ident,
    pub mutable: bool,
    /// Whether it may be a `&mut`, for all that its declaration shows.
    pub may_be_unique: bool,
    /// How many indices certainly apply to arrays, slices or vectors. Those need no rewriting.
    pub native_depth: usize,
    /// How many closures enclose its declaration.
    pub closure_depth: usize,
}

/// The `native_depth` of those names in `pattern` of which its type, or else `value`, says something.
pub fn depths(pattern: &Pat, value: Option<&Expr>) -> Vec<(Ident, usize)> {
    match (pattern, value) {
        (Pat::Ident(binding), Some(value)) => vec![(binding.ident.clone(), depth_of_value(value))],
        (Pat::Type(typed), _) => match &*typed.pat {
            Pat::Ident(binding) => vec![(binding.ident.clone(), depth_of_type(&typed.ty))],
            untyped => depths(untyped, value),
        },
        (Pat::Tuple(parts), Some(Expr::Tuple(values))) if parts.elems.len() == values.elems.len() => {
            parts.elems.iter().zip(&values.elems).flat_map(|(part, value)| depths(part, Some(value))).collect()
        }
        _ => Vec::new(),
    }
}

fn depth_of_type(ty: &Type) -> usize {
    match (bare(ty), last_segment(ty)) {
        (Type::Array(array), _) => 1 + depth_of_type(&array.elem),
        (Type::Slice(slice), _) => 1 + depth_of_type(&slice.elem),
        (Type::Reference(reference), _) => depth_of_type(&reference.elem),
        (_, Some(segment)) if segment.ident == "Vec" => 1,
        _ => 0,
    }
}

pub fn depth_of_value(value: &Expr) -> usize {
    match value {
        Expr::Array(array) => 1 + array.elems.first().map_or(0, depth_of_value),
        Expr::Repeat(repeat) => 1 + depth_of_value(&repeat.expr),
        Expr::Reference(reference) => depth_of_value(&reference.expr),
        Expr::Macro(call) if call.mac.path.is_ident("vec") => 1,
        _ => 0,
    }
}

/// Whether the value of a `let` is certainly a view of tile memory, or at least no `&mut`.
pub fn is_shared(value: &Expr) -> bool {
    match value {
        Expr::MethodCall(call) => {
            ["cast", "slice", "skip", "as_input", "as_output"].iter().any(|view| call.method == view)
        }
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_shared),
        Expr::Field(_) | Expr::Index(_) => true,
        _ => false,
    }
}
