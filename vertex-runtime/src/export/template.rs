//! What must be declared before a family's classes: its template, and the enums among its arguments.
//!
//! Both come from every registered instantiation, so that headers exported one at a time agree with each other.

use std::collections::{BTreeMap, BTreeSet};

use crate::descriptor::{Descriptor, TemplateArgument};

/// The namespace of a qualified name, if it has one, and its last part.
pub(super) fn split(name: &str) -> (Option<&str>, &str) {
    name.rsplit_once("::").map_or((None, name), |(namespace, last)| (Some(namespace), last))
}

pub(super) fn in_namespace(namespace: Option<&str>, body: &str) -> String {
    let parts = || namespace.into_iter().flat_map(|namespace| namespace.split("::"));
    let open: String = parts().map(|part| format!("namespace {part} {{\n")).collect();
    let close: Vec<_> = parts().map(|part| format!("}} // namespace {part}\n")).collect();
    open + body + &close.into_iter().rev().collect::<String>()
}

/// Whether one C++ template can take the arguments of both.
pub(super) fn share_a_template(a: &Descriptor, b: &Descriptor) -> bool {
    let kinds = |descriptor: &Descriptor| descriptor.arguments.iter().map(kind).collect::<Vec<_>>();
    a.family == b.family && kinds(a) == kinds(b)
}

fn kind(argument: &TemplateArgument) -> &'static str {
    match argument {
        TemplateArgument::Type(_) => "typename",
        TemplateArgument::Bool(_) => "bool",
        TemplateArgument::Integer(_) => "int",
        TemplateArgument::Variant { of, .. } => of,
    }
}

/// The parameters of the template of `descriptor`. An integer takes the first type that holds all of its values.
pub(super) fn parameters(descriptor: &Descriptor, known: &[&Descriptor]) -> String {
    let parameter = |(at, argument)| {
        let kin = known.iter().filter(|other| share_a_template(descriptor, other));
        let values = kin.filter_map(|other| match other.arguments[at] {
            TemplateArgument::Integer(value) => Some(value),
            _ => None,
        });
        let all = |fits: fn(i128) -> bool| values.clone().all(fits);
        match argument {
            &TemplateArgument::Integer(_) if all(|value| u32::try_from(value).is_ok()) => "unsigned",
            TemplateArgument::Integer(_) if all(|value| i32::try_from(value).is_ok()) => "int",
            TemplateArgument::Integer(_) if all(|value| value >= 0) => "unsigned long long",
            TemplateArgument::Integer(_) => "long long",
            other => kind(other),
        }
    };
    descriptor.arguments.iter().enumerate().map(parameter).collect::<Vec<_>>().join(", ")
}

/// The enums among the arguments of `descriptors`, each with the variants that they use.
fn enums(descriptors: &[&Descriptor]) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let mut enums = BTreeMap::<_, BTreeSet<_>>::new();
    for argument in descriptors.iter().flat_map(|descriptor| descriptor.arguments) {
        if let TemplateArgument::Variant { of, name } = *argument {
            enums.entry(of).or_default().insert(name);
        }
    }
    enums
}

/// A definition of each enum that `exported` uses. Symbols name variants, so their values do not matter.
pub(super) fn enum_definitions(exported: &[&Descriptor], known: &[&Descriptor]) -> Vec<String> {
    let used = enums(exported);
    let define = |(of, variants): (&str, BTreeSet<&str>)| {
        let ((namespace, name), guard) = (split(of), format!("VERTEX_ENUM_{}", of.replace("::", "_")));
        let variants: String = variants.into_iter().map(|variant| format!("  {variant},\n")).collect();
        let definition = in_namespace(namespace, &format!("enum class {name} {{\n{variants}}};\n"));
        format!(
            "// Define the guard to use a definition of your own.\n#ifndef {guard}\n#define {guard}\n{definition}#endif\n"
        )
    };
    enums(known).into_iter().filter(|(of, _)| used.contains_key(of)).map(define).collect()
}
