//! Enum parameters. Stable Rust has none, so one is passed as its discriminant and turned back where it is used.

use quote::quote_spanned;
use syn::{
    Expr, GenericArgument, Generics, parse_quote,
    visit_mut::{self, VisitMut},
};

use super::macros::within_one_function;
use crate::ast::{Parameter, ParameterKind, Runtime, parameters};

pub fn lower_generics(generics: &mut Generics) {
    let parameters = parameters(generics);
    for constant in generics.const_params_mut() {
        if parameters.iter().any(|it| it.ident == constant.ident && matches!(it.kind, ParameterKind::Enum(_))) {
            constant.ty = parse_quote!(::core::primitive::u32);
        }
    }
}

pub fn lower_uses(expr: &Expr, parameters: &[Parameter], runtime: &Runtime) -> Expr {
    let mut expr = expr.clone();
    Uses { parameters, runtime }.visit_expr_mut(&mut expr);
    expr
}

pub struct Uses<'a> {
    pub parameters: &'a [Parameter],
    pub runtime: &'a Runtime,
}

impl VisitMut for Uses<'_> {
    within_one_function!();

    /// As a generic argument, it is passed on as it came.
    fn visit_generic_argument_mut(&mut self, _: &mut GenericArgument) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Expr::Path(path) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        let Some(ident) = path.path.get_ident() else { return };
        if let Some(Parameter { kind: ParameterKind::Enum(ty), .. }) =
            self.parameters.iter().find(|it| it.ident == *ident)
        {
            let (runtime, span) = (self.runtime, proc_macro2::Span::call_site().located_at(ident.span()));
            *expr = Expr::Verbatim(quote_spanned!(span=> (const { #runtime::variant::<#ty>(#ident).0 })));
        }
    }
}
