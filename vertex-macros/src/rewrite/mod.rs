//! The four changes that `#[vertex]` makes to a function: index expressions, the hidden parameter, enum parameters
//! and forced inlining. Nested items are left alone.

mod enums;
mod index;
mod inline;
mod locals;
pub mod macros;
mod methods;
mod mode;
mod names;

pub use enums::{lower_generics, lower_uses};
pub(crate) use macros::within_one_function;
pub use mode::{add_mode_parameter, mode_ident};
pub use names::replace_free_names;

use syn::{Attribute, Block, Signature, parse_quote, visit_mut::VisitMut};

use crate::ast::{Parameter, Runtime, parameters};

/// Rewrites a method, whose `impl` has `outer` parameters and the hidden one, or else a free function.
pub fn function(
    attributes: &mut Vec<Attribute>,
    signature: &mut Signature,
    body: &mut Block,
    outer: Option<&[Parameter]>,
    runtime: &Runtime,
) {
    let parameters = [outer.unwrap_or_default(), &parameters(&signature.generics)].concat();
    lower_generics(&mut signature.generics);
    enums::Uses { parameters: &parameters, runtime }.visit_block_mut(body);
    // A `const fn` cannot call a trait's methods, and so has no edges to index.
    if signature.constness.is_some() {
        return;
    }

    let mut annotate = mode::Annotate { runtime, changed: false };
    annotate.visit_signature_mut(signature);
    let has_mode = outer.is_some() || annotate.changed;
    if has_mode {
        annotate.visit_block_mut(body);
    }
    if has_mode && outer.is_none() {
        add_mode_parameter(&mut signature.generics, runtime, false);
    }

    inline::Closures.visit_block_mut(body);
    if index::rewrite(signature, body) {
        body.stmts.insert(
            0,
            parse_quote!(use #runtime::{IndexShared as _, IndexUnique as _, IndexView as _, Iterated as _};),
        );
    }
    inline::function(attributes, body, has_mode.then_some(runtime));
}
