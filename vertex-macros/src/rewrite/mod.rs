//! The changes that `#[vertex]` makes to a function, one pass each.
//!
//! | Pass | Changes |
//! |---|---|
//! | `enums` | an enum parameter, to the variant that its discriminant stands for |
//! | `mode` | the types of edges and lanes, to take the hidden parameter |
//! | `captures` | generic arguments, to be fit for a lane closure to capture |
//! | `lane_loops` | a lane loop that cannot take 32 indices at once, to take one |
//! | `rows` | a loop over a row, to look the row up first |
//! | `operators`, `numbers` | arithmetic, to be the tile's and to be checked |
//! | `resources` | loops, locals and calls, to be watched for spinning, the heap and the stack |
//! | `effects` | printing and the like, to happen once |
//! | `inline` | functions and closures, to be inlined |
//! | `index` | index expressions and assignments, to calls that edges have |

mod captures;
mod effects;
mod enums;
mod index;
mod inline;
mod lane_loops;
mod locals;
pub mod macros;
mod methods;
mod mode;
mod names;
mod numbers;
mod operators;
mod probe;
mod resources;
mod rows;

pub use enums::{lower_generics, lower_uses};
pub(crate) use macros::within_one_function;
pub use mode::{add_mode_parameter, mode_ident};
pub use names::replace_free_names;

use syn::{
    Attribute, Block, Expr, ItemFn, Signature, parse_quote,
    visit_mut::{self, VisitMut},
};

use self::probe::Probe;
use crate::ast::{Parameter, Runtime, parameters};

/// Makes the overflow of a contract's arithmetic an error in every profile.
pub fn contract(expr: &mut Expr, runtime: &Runtime) {
    operators::Operators(&Probe::of_contract(runtime)).visit_expr_mut(expr);
}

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

    let mut annotate = mode::Annotate::new(runtime, parameters.into_iter().map(|parameter| parameter.ident).collect());
    annotate.visit_signature_mut(signature);
    let has_mode = outer.is_some() || annotate.has_changed();
    if has_mode && outer.is_none() {
        annotate.declare(&mut signature.generics);
    }
    if has_mode {
        captures::bound_arguments(signature);
        annotate.visit_block_mut(body);
    }
    instrument(signature, body, &Probe::of_body(runtime, has_mode));
    inline::function(attributes, body, has_mode.then_some(runtime));
}

fn instrument(signature: &mut Signature, body: &mut Block, probe: &Probe<'_>) {
    let runtime = probe.runtime;
    NestedFunctions(runtime).visit_block_mut(body);
    lane_loops::rewrite(body, probe);
    rows::LookAhead.visit_block_mut(body);
    resources::rewrite(signature, body, probe);
    operators::Operators(probe).visit_block_mut(body);
    numbers::Numbers(probe).visit_block_mut(body);
    effects::Effects(probe).visit_block_mut(body);
    inline::Closures.visit_block_mut(body);
    index::rewrite(signature, body, probe);
    let traits = parse_quote! {
        use #runtime::{
            IndexShared as _, IndexUnique as _, IndexView as _, Iterated as _, LeafShared as _, LeafUnique as _,
            NoFingerprint as _, NotRows as _, NotPrimitive as _,
        };
    };
    body.stmts.insert(0, traits);
}

/// A function inside a body runs on the tile too, so its arithmetic is checked. One that is marked sees to itself.
struct NestedFunctions<'a>(&'a Runtime);

impl VisitMut for NestedFunctions<'_> {
    fn visit_item_fn_mut(&mut self, item: &mut ItemFn) {
        let is_marked =
            item.attrs.iter().any(|it| it.path().segments.last().is_some_and(|last| last.ident == "vertex"));
        if !is_marked && item.sig.constness.is_none() {
            instrument(&mut item.sig, &mut item.block, &Probe::of_body(self.0, false));
        }
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if matches!(item, syn::Item::Fn(_)) {
            visit_mut::visit_item_mut(self, item);
        }
    }
}
