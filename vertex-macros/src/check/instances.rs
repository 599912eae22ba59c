//! Multiplies out `instances(..)`, less `except(..)`.

use std::collections::HashSet;

use quote::ToTokens;
use syn::{Expr, GenericArgument, Lit, Type};

use super::field::element;
use crate::{
    ast::{Declaration, Parameter, ParameterKind, Product},
    errors::Errors,
    spelling::{as_written, bare, element_type, last_segment, literal, single_ident},
};

const MAX_INSTANCES: usize = 4096;

pub fn list(declaration: &Declaration, parameters: &[Parameter], errors: &mut Errors) -> Vec<Vec<GenericArgument>> {
    let (options, ident) = (&declaration.options, &declaration.item.ident);
    if options.instances.is_empty() && !parameters.is_empty() && !options.incomplete {
        errors.at(
            ident,
            format!("`{ident}` is generic, so it must list its instances: add `instances(..)` to `#[vertex]`"),
        );
    }
    let before = errors.len();
    options
        .instances
        .iter()
        .chain(&options.except)
        .for_each(|product| arguments(product, declaration, parameters, errors));
    if errors.len() > before || options.instances.is_empty() {
        return vec![Vec::new()];
    }

    let (mut instances, mut seen, mut used) = (Vec::new(), HashSet::new(), vec![false; options.except.len()]);
    for product in &options.instances {
        let count = product.choices.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if count.saturating_add(instances.len()) > MAX_INSTANCES {
            errors.at(
                &product.keyword,
                format!("a vertex has at most {MAX_INSTANCES} instances: split it, or make a parameter a field"),
            );
            return instances;
        }
        let mut repeated = None;
        for instance in multiply(product) {
            let keys: Vec<String> = instance.iter().map(key).collect();
            if let Some(at) = options.except.iter().position(|except| excludes(except, &keys)) {
                used[at] = true;
            } else if seen.insert(keys) {
                instances.push(instance);
            } else {
                repeated.get_or_insert(instance);
            }
        }
        if let Some(instance) = repeated {
            let text = instance.iter().map(as_written).collect::<Vec<_>>().join(", ");
            let tokens =
                if let [only] = &instance[..] { only.to_token_stream() } else { product.keyword.to_token_stream() };
            errors.at(tokens, format!("the instance `{ident}<{text}>` is listed twice: remove one"));
        }
    }
    for (except, _) in options.except.iter().zip(used).filter(|(_, used)| !used) {
        errors.at(&except.keyword, "this excludes no instance: correct it, or remove it");
    }
    if let (Some(except), []) = (options.except.last(), &instances[..]) {
        errors.at(&except.keyword, "this leaves no instance: exclude fewer");
    }
    instances
}

fn multiply(product: &Product) -> Vec<Vec<GenericArgument>> {
    product.choices.iter().fold(vec![Vec::new()], |prefixes, choices| {
        let longer = |prefix: &Vec<_>| {
            choices.iter().map(|choice| [&prefix[..], std::slice::from_ref(choice)].concat()).collect::<Vec<_>>()
        };
        prefixes.iter().flat_map(longer).collect()
    })
}

/// The same for `Add` and `Operation::Add`.
fn key(argument: &GenericArgument) -> String {
    match argument {
        GenericArgument::Type(ty) => last_segment(ty).map_or(as_written(ty), as_written),
        other => as_written(other),
    }
}

fn excludes(except: &Product, keys: &[String]) -> bool {
    except
        .choices
        .iter()
        .zip(keys)
        .all(|(choices, wanted)| choices.iter().map(key).any(|it| it == "_" || it == *wanted))
}

fn arguments(product: &Product, declaration: &Declaration, parameters: &[Parameter], errors: &mut Errors) {
    let (ident, wanted, given) = (&declaration.item.ident, parameters.len(), product.choices.len());
    if wanted == 0 {
        return errors.at(&product.keyword, format!("`{ident}` has no parameters: remove `{}(..)`", product.keyword));
    }
    if wanted != given {
        let names = parameters.iter().map(|parameter| parameter.ident.to_string()).collect::<Vec<_>>().join(", ");
        let s = if wanted == 1 { "" } else { "s" };
        let message = format!(
            "`{ident}<{names}>` takes {wanted} argument{s}, not {given}: write one, or one `[list]`, for each parameter"
        );
        return errors.at(&product.keyword, message);
    }
    for (parameter, choices) in parameters.iter().zip(&product.choices) {
        for choice in choices.iter().filter(|choice| product.keyword != "except" || key(choice) != "_") {
            argument(choice, parameter, errors);
        }
    }
}

fn argument(argument: &GenericArgument, parameter: &Parameter, errors: &mut Errors) {
    let is_constant_name = |ty: &Type| {
        matches!(bare(ty), Type::Path(_))
            && single_ident(ty).is_none_or(|name| element_type(&name.to_string()).is_none())
    };
    let is_literal = |expr: &Expr, test: fn(&Lit) -> bool| literal(expr).is_none_or(test);
    let wanted = match (&parameter.kind, argument) {
        (ParameterKind::Type, GenericArgument::Type(ty)) => return element(ty, errors),
        (ParameterKind::Type, _) => "an element type".to_owned(),
        (_, GenericArgument::Type(ty)) if is_constant_name(ty) => return,
        (ParameterKind::Bool, GenericArgument::Const(expr)) if is_literal(expr, |it| matches!(it, Lit::Bool(_))) => {
            return;
        }
        (ParameterKind::Bool, _) => "`true` or `false`".to_owned(),
        (ParameterKind::Integer, GenericArgument::Const(expr)) if is_literal(expr, |it| matches!(it, Lit::Int(_))) => {
            return;
        }
        (ParameterKind::Integer, _) => "an integer".to_owned(),
        (ParameterKind::Enum(ty), _) => format!("a variant of `{}`", as_written(ty)),
    };
    errors.at(argument, format!("`{}` takes {wanted}, not `{}`", parameter.ident, as_written(argument)));
}
