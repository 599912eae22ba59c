//! The comma-separated options of any of our attributes.

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Error, Expr, ExprRange, Ident, Lit, LitStr, Result, Token,
    ext::IdentExt,
    parenthesized,
    parse::{Parse, ParseStream, Parser},
    punctuated::Punctuated,
};

use crate::{
    ast::LevelSetting,
    errors::Errors,
    spelling::{literal, remedy},
};

/// The options that may be given more than once, and add up.
const LISTS: &[&str] = &["cpp_flags", "instances", "except", "requires", "constraints", "allow", "warn", "deny"];

/// Calls `read` after the key of each option in `tokens`. `attribute` names the place for errors.
pub fn each_option(
    tokens: TokenStream,
    attribute: &str,
    known: &[&str],
    errors: &mut Errors,
    mut read: impl FnMut(&Ident, ParseStream<'_>) -> Result<()>,
) {
    let mut seen = Vec::new();
    let mut one = |input: ParseStream<'_>| {
        let key =
            Ident::parse_any(input).map_err(|error| Error::new(error.span(), "expected the name of an option"))?;
        let name = key.to_string();
        if !known.contains(&name.as_str()) {
            return Err(Error::new_spanned(
                key,
                format!("{attribute} has no option `{name}`: {}", remedy(&name, known)),
            ));
        }
        if seen.contains(&name) && !LISTS.contains(&name.as_str()) {
            return Err(Error::new_spanned(key, format!("`{name}` is given twice: remove one")));
        }
        seen.push(name);
        read(&key, input)?;
        if input.is_empty() || input.peek(Token![,]) {
            Ok(())
        } else {
            Err(input.error("expected `,` before the next option"))
        }
    };
    let all = |input: ParseStream<'_>| {
        while !input.is_empty() {
            errors.keep(one(input));
            while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                input.parse::<TokenTree>()?;
            }
        }
        Ok(())
    };
    let leftover = all.parse2(tokens);
    errors.keep(leftover);
}

/// `= value`.
pub fn value<T: Parse>(key: &Ident, input: ParseStream<'_>) -> Result<T> {
    if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() || input.peek(Token![,]) {
        return Err(Error::new_spanned(key, format!("`{key}` needs a value: write `{key} = ..`")));
    }
    input.parse()
}

/// `= "text"`.
pub fn text(key: &Ident, input: ParseStream<'_>) -> Result<LitStr> {
    let given: Expr = value(key, input)?;
    match literal(&given) {
        Some(Lit::Str(text)) => Ok(text.clone()),
        _ => Err(Error::new_spanned(given, format!("`{key}` is a string: write `{key} = \"..\"`"))),
    }
}

/// `= start..end`, or any other form of range that has an end.
pub fn range(key: &Ident, input: ParseStream<'_>) -> Result<ExprRange> {
    let mut given = value(key, input)?;
    while let Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) = given {
        given = *expr;
    }
    match given {
        Expr::Range(range) if range.start.is_some() || range.end.is_some() => Ok(range),
        _ => {
            Err(Error::new_spanned(given, format!("`{key}` is a range: write `{key} = start..end`, or `start..=last`")))
        }
    }
}

/// `= condition`, or nothing for true.
pub fn flag(key: &Ident, input: ParseStream<'_>) -> Result<Expr> {
    if input.peek(Token![=]) { value(key, input) } else { Ok(syn::parse_quote_spanned!(key.span()=> true)) }
}

/// `(item, ..)`.
pub fn items<T>(key: &Ident, input: ParseStream<'_>, item: fn(ParseStream<'_>) -> Result<T>) -> Result<Vec<T>> {
    if !input.peek(syn::token::Paren) {
        return Err(Error::new_spanned(key, format!("`{key}` takes a list: write `{key}(..)`")));
    }
    let inside;
    parenthesized!(inside in input);
    // Parsed apart, so that an error leaves no tokens unread to be reported again.
    let list = |input: ParseStream<'_>| Punctuated::<T, Token![,]>::parse_terminated_with(input, item);
    Ok(list.parse2(inside.parse()?)?.into_iter().collect())
}

pub fn levels(level: &Ident, input: ParseStream<'_>) -> Result<Vec<LevelSetting>> {
    Ok(items(level, input, Ident::parse)?.into_iter().map(|kind| LevelSetting { level: level.clone(), kind }).collect())
}
