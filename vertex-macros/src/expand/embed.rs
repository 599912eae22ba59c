//! What an export needs of a marked item: the text of its file, and the values of the constants that it names.
//!
//! The translator is in the runtime, and works when a program runs. Nothing here repeats a body, so it costs the
//! compiler next to nothing and cannot add an error.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{
    Expr, Item, Path,
    visit::{self, Visit},
};

use crate::{
    ast::Runtime,
    spelling::{is_among, mentions},
};

/// Registers the file of `item`. An item whose text is in no file, as in a documentation test, gets nothing.
pub fn file(item: &Item, runtime: &Runtime) -> Option<TokenStream> {
    let (keyword, is_function) = match item {
        Item::Struct(item) => (item.ident.span(), false),
        Item::Enum(item) => (item.ident.span(), false),
        Item::Impl(item) => (item.impl_token.span, false),
        Item::Fn(item) => (item.sig.ident.span(), true),
        _ => return None,
    };
    let keyword = keyword.unwrap();
    let path =
        std::path::absolute(keyword.local_file().filter(|path| path.extension().is_some_and(|it| it == "rs"))?).ok()?;
    let text = std::fs::read_to_string(&path).ok()?;
    let line = text.lines().nth(keyword.line().checked_sub(1)?)?;
    let rest: String = line.chars().skip(keyword.column().checked_sub(1)?).collect();
    if !rest.starts_with(&keyword.source_text()?) {
        return None;
    }
    // A method that is marked by itself may use a parameter of its `impl`, which an item inside it cannot name.
    let may_be_parameter = |name: &Ident| is_function && is_parameter_in(&text, name);
    let constants = constants(item).into_iter().filter(|(_, path)| !may_be_parameter(&path.segments[0].ident));
    let constants = constants.map(|(name, path)| quote!((#name, #path)));
    let (path, name, line) = (path.to_str()?, keyword.file(), keyword.line() as u32);
    let (column, crate_name) = (keyword.column() as u32, runtime.0.segments.last()?.ident.to_string());
    Some(quote!(#runtime::embed_file! { #path, #name, #line, #column, #crate_name, [#(#constants),*] }))
}

fn is_parameter_in(text: &str, name: &Ident) -> bool {
    text.match_indices(&format!("const {name}")).any(|(at, _)| text[..at].trim_end().ends_with(['<', ',']))
}

/// The constants that `item` names, and that certainly mean the same beside it as they do inside it.
fn constants(item: &Item) -> BTreeMap<String, Path> {
    let may_change_names = |word: &Ident| is_among(word, &["cfg", "cfg_attr", "macro_rules", "mod", "unsafe", "use"]);
    let mut names = Names::default();
    if !mentions(item.to_token_stream(), &may_change_names) {
        names.visit_item(item);
    }
    let Names { mut used, declared, has_unknown_macro } = names;
    used.retain(|_, path| !has_unknown_macro && !declared.contains(&path.segments[0].ident));
    used
}

#[derive(Default)]
struct Names {
    used: BTreeMap<String, Path>,
    declared: Vec<Ident>,
    /// Such a macro may declare a constant.
    has_unknown_macro: bool,
}

impl Visit<'_> for Names {
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    /// A constant is in capitals, and is reached through modules alone. One of a type may need its arguments inferred.
    fn visit_expr_path(&mut self, expr: &syn::ExprPath) {
        let words: Vec<_> = expr.path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if let (None, Some((last, modules))) = (&expr.qself, words.split_last())
            && expr.path.segments.iter().all(|segment| segment.arguments.is_none())
            && last.starts_with(char::is_uppercase)
            && !last.contains(char::is_lowercase)
            && modules.iter().all(|module| !module.contains(char::is_uppercase))
        {
            self.used.insert(words.join("::"), expr.path.clone());
        }
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if !matches!(*call.func, Expr::Path(_)) {
            self.visit_expr(&call.func);
        }
        call.args.iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        if let syn::Pat::Ident(binding) = pattern {
            self.declared.push(binding.ident.clone());
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_const_param(&mut self, parameter: &syn::ConstParam) {
        self.declared.push(parameter.ident.clone());
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        match statement {
            syn::Stmt::Item(Item::Const(item)) => self.declared.push(item.ident.clone()),
            syn::Stmt::Item(Item::Static(item)) => self.declared.push(item.ident.clone()),
            syn::Stmt::Item(Item::Struct(item)) => self.declared.push(item.ident.clone()),
            syn::Stmt::Item(Item::Fn(item)) => self.declared.push(item.sig.ident.clone()),
            syn::Stmt::Macro(statement) => {
                let name = statement.mac.path.get_ident().map(Ident::to_string).unwrap_or_default();
                self.has_unknown_macro |= !["assert", "panic", "unreachable"].iter().any(|known| name.contains(known));
            }
            _ => {}
        }
        visit::visit_stmt(self, statement);
    }
}
