//! The signature of `compute`.

use syn::{FnArg, ImplItem, ImplItemFn, ItemImpl, ReceiverKind, ReturnType, Safety, Signature, Type};

use crate::{
    ast::Runner,
    errors::Errors,
    spelling::{bare, closest, last_segment},
};

/// A `compute`, with who runs it if it is well formed.
pub struct Compute {
    pub method: ImplItemFn,
    pub runner: Option<Runner>,
}

/// Each `compute` of the impl, since `cfg` may choose among several. It is `None` if the impl is not a vertex's own.
pub fn implementation(block: &ItemImpl, helpers: bool, errors: &mut Errors) -> Option<Vec<Compute>> {
    if block.trait_.is_some() || !matches!(bare(&block.self_ty), Type::Path(_)) {
        errors.at(block.impl_token, "`#[vertex]` goes on the vertex's own `impl`, and not on a trait's");
        return None;
    }
    let methods =
        block.items.iter().filter_map(|item| if let ImplItem::Fn(method) = item { Some(method) } else { None });
    let (computes, others): (Vec<_>, Vec<_>) = methods.partition(|method| method.sig.ident == "compute");
    if computes.is_empty() && !helpers {
        match others.iter().find(|method| closest(&method.sig.ident.to_string(), ["compute"]).is_some()) {
            Some(near) => {
                errors.at(&near.sig.ident, "this `impl` has no `compute`: did you mean to give this that name?")
            }
            None => errors.at(
                &block.self_ty,
                "this `impl` has no `compute`: add `fn compute(&self)`, or mark it `#[vertex(helpers)]`",
            ),
        }
    }
    let check = |method: &ImplItemFn| {
        let before = errors.len();
        if helpers {
            errors.at(&method.sig.ident, "an `impl` marked `helpers` has no `compute`: remove `helpers`");
        }
        form(&method.sig, errors);
        let runner = runner(&method.sig, errors);
        Compute { method: method.clone(), runner: (errors.len() == before).then_some(runner) }
    };
    Some(computes.into_iter().map(check).collect())
}

fn form(signature: &Signature, errors: &mut Errors) {
    match signature.receiver() {
        Some(receiver) if matches!(receiver.kind, ReceiverKind::Reference(_, _, None)) => {}
        Some(receiver) => {
            errors.at(receiver, "`compute` takes `&self`, which the workers share: state that changes is a `State<T>`")
        }
        None => errors.at(&signature.ident, "`compute` takes `&self` first"),
    }
    if signature.constness.is_some() || signature.asyncness.is_some() || !matches!(signature.safety, Safety::Default) {
        errors.at(&signature.ident, "`compute` is a plain `fn`: remove `const`, `async` or `unsafe`");
    }
    if !signature.generics.params.is_empty() {
        errors.at(
            &signature.generics,
            "`compute` has no parameters of its own: put them on the struct, with `instances(..)`",
        );
    }
    if let ReturnType::Type(_, ty) = &signature.output {
        let is_unit = matches!(bare(ty), Type::Tuple(tuple) if tuple.elems.is_empty());
        if !is_unit && last_segment(ty).is_none_or(|segment| segment.ident != "bool") {
            errors.at(ty, "`compute` returns nothing, or a `bool` for success: results go to an `Output`");
        }
    }
}

fn runner(signature: &Signature, errors: &mut Errors) -> Runner {
    let mut arguments =
        signature.inputs.iter().filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
    let Some(first) = arguments.next() else { return Runner::OneWorker };
    if let Some(extra) = arguments.next() {
        errors.at(extra, "`compute` takes at most one argument after `&self`: its data are the vertex's fields");
    }
    match last_segment(&first.ty).map(|segment| segment.ident.to_string()).as_deref() {
        Some("usize") => Runner::EachWorker,
        Some("Team") => Runner::Team,
        Some("Supervisor") => Runner::Supervisor,
        _ => {
            errors.at(
                &first.ty,
                "after `&self`, `compute` takes `worker: usize`, `team: Team` or `supervisor: Supervisor`",
            );
            Runner::EachWorker
        }
    }
}
