//! Reaches the expressions inside the standard library's macros. Any other macro's tokens may mean anything.

use quote::{ToTokens, quote};
use syn::{
    Expr, Macro, Token,
    parse::{ParseStream, Parser},
    visit_mut::VisitMut,
};

use crate::spelling::as_written;

const OF_EXPRESSIONS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

pub fn visit_arguments(visitor: &mut impl VisitMut, call: &mut Macro) {
    let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
    let tokens = call.tokens.clone();
    if name == "matches" {
        let scrutinee =
            |input: ParseStream<'_>| Ok((input.parse::<Expr>()?, input.parse::<proc_macro2::TokenStream>()?));
        if let Ok((mut scrutinee, pattern)) = scrutinee.parse2(tokens) {
            visitor.visit_expr_mut(&mut scrutinee);
            call.tokens = quote!(#scrutinee #pattern);
        }
    } else if OF_EXPRESSIONS.contains(&name.as_str()) {
        match syn::parse2(quote!([#tokens])) {
            Ok(Expr::Array(mut list)) => {
                // Left to itself, `assert!` would quote the rewritten condition.
                if name.ends_with("assert") && list.elems.len() == 1 {
                    let message = format!("assertion failed: {}", as_written(&list.elems[0]));
                    list.elems.extend::<[Expr; 2]>([syn::parse_quote!("{}"), syn::parse_quote!(#message)]);
                }
                list.elems.iter_mut().for_each(|argument| visitor.visit_expr_mut(argument));
                call.tokens = list.elems.into_token_stream();
            }
            Ok(Expr::Repeat(mut repeat)) => {
                visitor.visit_expr_mut(&mut repeat.expr);
                visitor.visit_expr_mut(&mut repeat.len);
                let (value, semicolon, count): (_, Token![;], _) = (repeat.expr, repeat.semi_token, repeat.len);
                call.tokens = quote!(#value #semicolon #count);
            }
            _ => {}
        }
    }
}

/// The two methods that every rewriting visitor shares: it enters std's macros, and no nested item.
macro_rules! within_one_function {
    () => {
        fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
            $crate::rewrite::macros::visit_arguments(self, call);
        }

        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    };
}
pub(crate) use within_one_function;

/// For a visitor that inserts calls: those two, and no entry to any place where the compiler needs a constant.
macro_rules! outside_constants {
    () => {
        $crate::rewrite::macros::within_one_function!();

        fn visit_type_mut(&mut self, _: &mut syn::Type) {}

        fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

        fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}

        fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

        fn visit_expr_repeat_mut(&mut self, repeat: &mut syn::ExprRepeat) {
            self.visit_expr_mut(&mut repeat.expr);
        }
    };
}
pub(crate) use outside_constants;
