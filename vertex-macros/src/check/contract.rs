//! The names in lengths, ranges of values, requirements, cycle estimates and constraints.

use syn::{Expr, Ident};

use super::field::is_edge;
use crate::{
    ast::Declaration,
    errors::Errors,
    rewrite::replace_free_names,
    spelling::{element_type, last_segment, remedy},
};

pub fn check_all(declaration: &mut Declaration, errors: &mut Errors) {
    let options = &declaration.options;
    for contract in options.requires.iter().chain(&options.cycles) {
        names(declaration, contract, false, errors);
    }
    for constraint in &options.constraints {
        constraint.fields.iter().for_each(|ident| constrained(declaration, ident, errors));
        if constraint.fields[0] == constraint.fields[1] {
            errors.at(&constraint.fields[1], "a field cannot be kept apart from itself: name two fields");
        }
        constraint.condition.iter().for_each(|condition| constant(declaration, condition, errors));
    }
    for at in 0..declaration.fields.len() {
        let (field, before) = (&declaration.fields[at], errors.len());
        for (placement, has_row) in [(&field.outer, false), (&field.rows, true)] {
            placement.len.iter().for_each(|len| number(declaration, len, has_row, errors));
            placement.align.iter().chain(&placement.interleaved).for_each(|expr| constant(declaration, expr, errors));
        }
        let ends = field.values.iter().flat_map(|range| range.start.iter().chain(&range.end));
        ends.for_each(|end| number(declaration, end, false, errors));
        declaration.fields[at].broken |= errors.len() > before;
    }
}

fn no_field(declaration: &Declaration, ident: &Ident, errors: &mut Errors) {
    let fields: Vec<String> = declaration.fields.iter().map(|field| field.ident.to_string()).collect();
    let remedy = remedy(&ident.to_string(), &fields.iter().map(String::as_str).collect::<Vec<_>>());
    errors.at(ident, format!("`{}` has no field `{ident}`: {remedy}", declaration.item.ident));
}

fn number(declaration: &Declaration, expr: &Expr, has_row: bool, errors: &mut Errors) {
    let field =
        if let Expr::Path(path) = expr { path.path.get_ident().and_then(|it| declaration.field(it)) } else { None };
    match field.filter(|field| is_edge(field)) {
        Some(edge) => errors.at(expr, format!("`{0}` is an edge, not a count: write `{0}.len()`", edge.ident)),
        None => names(declaration, expr, has_row, errors),
    }
}

fn names(declaration: &Declaration, contract: &Expr, has_row: bool, errors: &mut Errors) {
    replace_free_names(&mut contract.clone(), |ident| {
        match ident.to_string().as_str() {
            _ if declaration.field(ident).is_some() => {}
            "row" if has_row => {}
            "row" => errors.at(ident, "`row` is the number of a row, and only the `len` of `#[rows(..)]` has one"),
            "self" => errors.at(ident, "a contract names fields directly: remove `self.`"),
            name if name.starts_with(char::is_uppercase) => {}
            _ => no_field(declaration, ident, errors),
        }
        None
    });
}

fn constant(declaration: &Declaration, expr: &Expr, errors: &mut Errors) {
    replace_free_names(&mut expr.clone(), |ident| {
        if declaration.field(ident).is_some() {
            errors.at(
                ident,
                "this is fixed for each instantiation, so it cannot depend on a field: use a const parameter",
            );
        }
        None
    });
}

fn constrained(declaration: &Declaration, ident: &Ident, errors: &mut Errors) {
    let Some(field) = declaration.field(ident) else { return no_field(declaration, ident, errors) };
    let name = last_segment(&field.ty).map(|segment| segment.ident.to_string()).unwrap_or_default();
    if name == "usize" || element_type(&name).is_some() {
        errors.at(ident, format!("`{ident}` is kept in the vertex state, and a constraint is between two edges"));
    }
}
