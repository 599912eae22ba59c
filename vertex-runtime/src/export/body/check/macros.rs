//! The standard macros that a body can use.

use syn::{Token, parse::ParseStream, punctuated::Punctuated, spanned::Spanned};

use super::Checker;
use crate::export::body::{
    files::{Checked, refuse, words_of},
    tree::{Expr, Kind},
    types::{Head, Ty},
};

impl Checker<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Checked<Expr> {
        let (words, span) = (words_of(&call.path), call.span());
        let name = match &words[..] {
            [name] if !self.is_own_macro(name) => name,
            [library, name] if library == "std" || library == "core" => name,
            _ => "",
        };
        let arguments =
            || call.parse_body_with(Punctuated::<syn::Expr, Token![,]>::parse_terminated).unwrap_or_default();
        let message = |at: usize| match arguments().iter().nth(at) {
            Some(syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. })) => text.value(),
            _ => String::new(),
        };
        let (condition, message) =
            match (name.trim_start_matches("debug_"), &arguments().into_iter().collect::<Vec<_>>()[..]) {
                ("panic" | "unreachable" | "todo" | "unimplemented", _) => {
                    return Ok(Expr::new(Kind::Assert(None, message(0)), Head::Never, span));
                }
                ("assert", [condition, ..]) => (condition.clone(), message(1)),
                (name @ ("assert_eq" | "assert_ne"), [left, right, ..]) => {
                    let op = if name == "assert_eq" {
                        syn::BinOp::Eq(Token![==](span))
                    } else {
                        syn::BinOp::Ne(Token![!=](span))
                    };
                    let (left, right) = (Box::new(left.clone()), Box::new(right.clone()));
                    (syn::Expr::Binary(syn::ExprBinary { attrs: Vec::new(), left, op, right }), message(2))
                }
                ("matches", _) if let Ok((subject, arms)) = call.parse_body_with(matches_as_arms) => {
                    return Ok(self.choice(&subject, &arms, None, span));
                }
                ("print" | "println" | "eprint" | "eprintln" | "dbg", _) => {
                    return refuse(
                        &call.path,
                        "printing does not export",
                        "remove it, or add a `printf` to the C++ afterwards",
                    );
                }
                ("vec" | "format", _) => {
                    return refuse(
                        &call.path,
                        format!("`{name}!` needs a heap, which a tile does not have"),
                        "use an array, or an edge for scratch",
                    );
                }
                _ => {
                    return refuse(
                        &call.path,
                        format!("the macro `{}!` does not export", words.join("::")),
                        "write it as a function or a closure",
                    );
                }
            };
        let condition = self.expr_as(&condition, &Head::Bool.into());
        // Whether a `debug_assert!` runs depends on the profile, and a tile's code is optimised.
        if name.starts_with("debug_") {
            return Ok(Expr::block(Vec::new(), None, span));
        }
        Ok(Expr::new(Kind::Assert(Some(condition), message), Ty::unit(), span))
    }

    fn is_own_macro(&self, name: &str) -> bool {
        let is_it =
            |item: &syn::Item| matches!(item, syn::Item::Macro(syn::ItemMacro { ident: Some(own), .. }) if own == name);
        self.context.items.all().any(|(_, definition)| is_it(definition.item))
    }
}

/// The arguments of `matches!`, as those of the `match` that it stands for.
fn matches_as_arms(input: ParseStream<'_>) -> syn::Result<(syn::Expr, [syn::Arm; 2])> {
    let (subject, _) = (input.parse()?, input.parse::<Token![,]>()?);
    let mut pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    if let Some(if_token) = input.parse()? {
        pattern = syn::Pat::Guard(syn::PatGuard {
            attrs: Vec::new(),
            pat: Box::new(pattern),
            if_token,
            guard: input.parse()?,
        });
    }
    input.parse::<Option<Token![,]>>()?;
    Ok((subject, [syn::Arm { pat: pattern, ..syn::parse_str("_ => true")? }, syn::parse_str("_ => false")?]))
}
