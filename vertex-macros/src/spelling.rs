//! Names and source text: Poplar's spellings, suggestions, and tokens as the user wrote them.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Ident, Lit, PathSegment, Type, ext::IdentExt};

/// `num_partials` as `numPartials`. Written capitals stay, since Poplar has fields such as `A` and `scaleB`.
pub fn camel_case(ident: &Ident) -> String {
    let name = ident.unraw().to_string();
    let (written, converted) = (name.replace('_', ""), name.to_lower_camel_case());
    let keep_capital = |(written, converted): (char, char)| if written.is_uppercase() { written } else { converted };
    if written.is_empty() { name } else { written.chars().zip(converted.chars()).map(keep_capital).collect() }
}

/// `word_race` as `WordRace`.
pub fn pascal_case(name: &str) -> String {
    name.to_upper_camel_case()
}

/// `LessThan` as `LESS_THAN`.
pub fn screaming_case(ident: &Ident) -> String {
    ident.unraw().to_string().to_shouty_snake_case()
}

/// The one of `known` that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.replace('_', "").to_lowercase();
    let scored = known.into_iter().map(|candidate| (strsim::jaro_winkler(&fold(name), &fold(candidate)), candidate));
    scored.filter(|&(likeness, _)| likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// "did you mean `x`?", or else the whole list.
pub fn remedy(name: &str, known: &[&str]) -> String {
    match (closest(name, known.iter().copied()), known) {
        (Some(near), _) => format!("did you mean `{near}`?"),
        (None, []) => "there are none".to_owned(),
        (None, [only]) => format!("expected `{only}`"),
        (None, _) => format!("expected one of `{}`", known.join("`, `")),
    }
}

/// The text of `tokens`, with a space wherever the source has a gap.
pub fn as_written(tokens: impl ToTokens) -> String {
    fn write(tokens: TokenStream, text: &mut String, end: &mut Option<(usize, usize)>) {
        let put = |piece: &str, span: Span, text: &mut String, end: &mut Option<(usize, usize)>| {
            let position = |span: proc_macro::Span| (span.line(), span.column());
            let gap = end.is_some_and(|end| end != position(span.unwrap().start()));
            if gap && !text.ends_with(['(', '[']) && !matches!(piece, ")" | "]" | ".") {
                text.push(' ');
            }
            text.push_str(piece);
            *end = Some(position(span.unwrap().end()));
        };
        for token in tokens {
            let TokenTree::Group(group) = token else {
                put(&token.to_string(), token.span(), text, end);
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::None => {
                    write(group.stream(), text, end);
                    continue;
                }
            };
            put(open, group.span_open(), text, end);
            write(group.stream(), text, end);
            put(close, group.span_close(), text, end);
        }
    }
    let mut text = String::new();
    write(tokens.into_token_stream(), &mut text, &mut None);
    text
}

/// The doc comment among `attributes`.
pub fn doc_comment(attributes: &[Attribute]) -> String {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match literal(&doc.meta.require_name_value().ok()?.value)? {
        Lit::Str(line) => Some(line.value()),
        _ => None,
    });
    lines.map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned()).collect::<Vec<_>>().join("\n")
}

/// The `cfg` attributes among `attributes`, which whatever is generated for their owner must carry.
pub fn conditions(attributes: &[Attribute]) -> TokenStream {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).map(ToTokens::to_token_stream).collect()
}

/// The literal that `expr` is, even if a `macro_rules!` has wrapped it.
pub fn literal(expr: &Expr) -> Option<&Lit> {
    match expr {
        Expr::Group(group) => literal(&group.expr),
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        _ => None,
    }
}

/// `ty` without the parentheses or the invisible group that a `macro_rules!` puts round it.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The last part of the path that `ty` is.
pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        _ => None,
    }
}

/// The one word that `ty` is.
pub fn single_ident(ty: &Type) -> Option<&Ident> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// Whether any word in `tokens` passes `test`.
pub fn mentions(tokens: TokenStream, test: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => false,
    })
}

/// The variant of `ElementType` that `name` stands for, in Rust's spelling or Poplar's.
pub fn element_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "bool" => "Bool",
        "u8" | "unsigned char" => "U8",
        "i8" | "signed char" => "I8",
        "u16" | "unsigned short" => "U16",
        "i16" | "short" => "I16",
        "u32" | "unsigned int" | "unsigned" => "U32",
        "i32" | "int" => "I32",
        "u64" | "unsigned long long" => "U64",
        "i64" | "long long" => "I64",
        "Quarter" | "quarter" => "Quarter",
        "Half" | "half" => "Half",
        "f32" | "float" => "F32",
        _ => return None,
    })
}

pub fn is_among(ident: &Ident, names: &[&str]) -> bool {
    names.iter().any(|name| ident == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ident(name: &str) -> Ident {
        Ident::new(name, Span::call_site())
    }

    #[test]
    fn fields_and_variants_have_poplars_names() {
        let fields = ["in1_out", "i_std_dev", "x_2d", "_spare", "A", "scale_B", "inXY"];
        let names = fields.map(|name| camel_case(&ident(name)));
        assert_eq!(names, ["in1Out", "iStdDev", "x2d", "spare", "A", "scaleB", "inXY"]);
        let names = ["TakeAway", "Log1p", "Conv2D", "F16Add", "GELUErf"].map(|name| screaming_case(&ident(name)));
        assert_eq!(names, ["TAKE_AWAY", "LOG1P", "CONV2_D", "F16_ADD", "GELU_ERF"]);
    }
}
