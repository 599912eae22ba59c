//! `#[edge(..)]`, `#[state(..)]` and `#[rows(..)]`.

use quote::ToTokens;
use syn::{Attribute, Fields, ItemStruct, LitInt, Meta};

use super::list::{each_option, flag, levels, range, text, value};
use crate::{
    ast::{Field, Placement},
    errors::Errors,
    spelling::{closest, mentions},
};

const OURS: [&str; 3] = ["edge", "state", "rows"];

pub fn fields(item: &ItemStruct, errors: &mut Errors) -> Vec<Field> {
    if let Fields::Unnamed(unnamed) = &item.fields {
        errors.at(unnamed, "a vertex's fields are bound by name: write `struct Name { field: .. }`");
    }
    item.fields.iter().filter_map(|field| one_field(field, errors)).collect()
}

fn one_field(parsed: &syn::Field, errors: &mut Errors) -> Option<Field> {
    let before = errors.len();
    let mut field = Field {
        attributes: Vec::new(),
        visibility: parsed.vis.clone(),
        ident: parsed.ident.clone()?,
        ty: parsed.ty.clone(),
        name: None,
        stored: None,
        over_read: None,
        values: None,
        outer: Placement::default(),
        rows: Placement::default(),
        levels: Vec::new(),
        broken: false,
    };
    for attribute in &parsed.attrs {
        let name = attribute.path().get_ident().map(ToString::to_string).unwrap_or_default();
        if OURS.contains(&name.as_str()) {
            read_attribute(attribute, &name, &mut field, errors);
        } else if name == "vertex" {
            errors.at(attribute.path(), "a field takes `#[edge(..)]`, `#[state(..)]` or `#[rows(..)]`");
        } else if name == "cfg_attr" && mentions(attribute.to_token_stream(), &|word| OURS.iter().any(|it| word == it))
        {
            errors.at(attribute.path(), "`cfg_attr` cannot hold a field's options: declare it once under each `cfg`");
        } else if let Some(near) = closest(&name, OURS).filter(|_| name != "stable") {
            errors.at(attribute.path(), format!("a field has no attribute `{name}`: did you mean `{near}`?"));
        } else {
            field.attributes.push(attribute.clone());
        }
    }
    field.broken = errors.len() > before;
    Some(field)
}

/// A tile keeps so many bytes mapped after any variable, for loads that run ahead.
const MOST_OVER_READ: u8 = 24;

fn over_read(bytes: LitInt) -> syn::Result<u8> {
    let refusal =
        || syn::Error::new(bytes.span(), format!("a tile allows an over-read of at most {MOST_OVER_READ} bytes"));
    bytes.base10_parse().ok().filter(|&bytes| bytes <= MOST_OVER_READ).ok_or_else(refusal)
}

fn read_attribute(attribute: &Attribute, name: &str, field: &mut Field, errors: &mut Errors) {
    let known: &[_] = match name {
        "edge" => &["layout", "align", "interleaved", "len", "values", "over_read", "name", "allow", "warn", "deny"],
        "state" => &["stored", "layout", "align", "interleaved", "len", "values", "name", "allow", "warn", "deny"],
        _ => &["layout", "align", "interleaved", "len"],
    };
    let placement = if name == "rows" { &mut field.rows } else { &mut field.outer };
    if placement.attribute.is_some() {
        let which = if name == "rows" { "`#[rows]`" } else { "`#[edge]` or `#[state]`" };
        return errors.at(attribute, format!("a field has one {which}: merge this into the first"));
    }
    placement.attribute = Some(attribute.clone());
    let tokens = match &attribute.meta {
        Meta::List(list) => list.tokens.clone(),
        Meta::Path(_) => return,
        Meta::NameValue(pair) => return errors.at(pair, format!("options go in parentheses: write `#[{name}(..)]`")),
    };
    each_option(tokens, &format!("`#[{name}]`"), known, errors, |key, input| {
        match key.to_string().as_str() {
            "layout" => placement.layout = Some(value(key, input)?),
            "align" => placement.align = Some(value(key, input)?),
            "interleaved" => placement.interleaved = Some(flag(key, input)?),
            "len" => placement.len = Some(value(key, input)?),
            "values" => field.values = Some(range(key, input)?),
            "name" => field.name = Some(text(key, input)?),
            "over_read" => field.over_read = Some(over_read(value(key, input)?)?),
            "stored" => field.stored = Some(value(key, input)?),
            _ => field.levels.extend(levels(key, input)?),
        }
        Ok(())
    });
}
