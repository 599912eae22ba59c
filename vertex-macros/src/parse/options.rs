//! `#[vertex(..)]`.

use proc_macro2::TokenStream;
use syn::{
    Error, Expr, GenericArgument, Ident, LitStr, Path, Result, Token, bracketed, parenthesized,
    parse::{Parse, ParseStream},
};

use super::list::{each_option, flag, items, levels, text, value};
use crate::{
    ast::{Constraint, Options, Product, Runtime},
    errors::Errors,
};

/// What the attribute is on.
#[derive(Clone, Copy)]
pub enum Place {
    Struct,
    Impl,
    Function,
    Enum,
    Plain,
}

pub fn options(tokens: TokenStream, place: Place, errors: &mut Errors) -> Options {
    const OF_STRUCT: &[&str] = &[
        "name",
        "instances",
        "except",
        "requires",
        "constraints",
        "cycles",
        "assembly",
        "generate",
        "cpp",
        "cpp_flags",
        "tolerance",
        "allow",
        "warn",
        "deny",
        "crate",
    ];
    let (attribute, known): (_, &[_]) = match place {
        Place::Struct => ("`#[vertex]`", OF_STRUCT),
        Place::Impl => ("`#[vertex]` on an `impl`", &["helpers", "crate"]),
        Place::Function => ("`#[vertex]` on a function", &["crate"]),
        Place::Enum => ("`#[vertex]` on an enum", &["name", "crate"]),
        Place::Plain => ("`#[plain]`", &["crate"]),
    };
    let (mut options, before) = (Options::default(), errors.len());
    each_option(tokens, attribute, known, errors, |key, input| {
        let product = || Ok::<_, Error>(Product { keyword: key.clone(), choices: items(key, input, choices)? });
        match key.to_string().as_str() {
            "name" => options.name = Some(text(key, input)?),
            "instances" => options.instances.push(product()?),
            "except" => options.except.push(product()?),
            "requires" => options.requires.extend(items(key, input, Expr::parse)?),
            "constraints" => options.constraints.extend(items(key, input, constraint)?),
            "cycles" => options.cycles = Some(value(key, input)?),
            "assembly" => options.assembly = Some(flag(key, input)?),
            "generate" => options.generate = Some(value(key, input)?),
            "tolerance" => options.tolerance = Some(value(key, input)?),
            "cpp" => options.cpp = Some(text(key, input)?),
            "cpp_flags" => options.cpp_flags.extend(items(key, input, <LitStr as Parse>::parse)?),
            "helpers" => options.helpers = true,
            "crate" => options.runtime = runtime(value(key, input)?)?,
            _ => options.levels.extend(levels(key, input)?),
        }
        Ok(())
    });
    Options { incomplete: errors.len() > before, ..options }
}

fn runtime(path: Path) -> Result<Runtime> {
    if path.segments.iter().any(|segment| segment.ident == "Self" || !segment.arguments.is_none()) {
        return Err(Error::new_spanned(path, "`crate` is the path to `vertex_runtime`, under its new name"));
    }
    Ok(Runtime(path))
}

/// One argument, or `[several]`.
fn choices(input: ParseStream<'_>) -> Result<Vec<GenericArgument>> {
    if !input.peek(syn::token::Bracket) {
        return Ok(vec![input.parse()?]);
    }
    let inside;
    let brackets = bracketed!(inside in input);
    if inside.is_empty() {
        return Err(Error::new(brackets.span.join(), "an empty list makes no instances: give at least one argument"));
    }
    Ok(inside.parse_terminated(GenericArgument::parse, Token![,])?.into_iter().collect())
}

fn constraint(input: ParseStream<'_>) -> Result<Constraint> {
    let sides = || {
        let side = || {
            let (separation, inside): (Ident, _);
            separation = input.parse()?;
            if !input.peek(syn::token::Paren) {
                return Err(Error::new_spanned(separation, ""));
            }
            parenthesized!(inside in input);
            // Poplar writes `*a` and `**a`.
            while inside.parse::<Option<Token![*]>>()?.is_some() {}
            Ok::<(Ident, Ident), Error>((separation, inside.parse()?))
        };
        let (left, _, right) = (side()?, input.parse::<Token![!=]>()?, side()?);
        if left.0 != "elem" && left.0 != "region" {
            Err(Error::new_spanned(left.0, ""))
        } else if right.0 != left.0 {
            Err(Error::new_spanned(right.0, ""))
        } else {
            Ok((left, right.1))
        }
    };
    let form = "a constraint is `elem(a) != elem(b)` or `region(a) != region(b)`";
    let ((separation, first), second) = sides().map_err(|error| Error::new(error.span(), form))?;
    let condition = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    Ok(Constraint { separation, fields: [first, second], condition })
}
