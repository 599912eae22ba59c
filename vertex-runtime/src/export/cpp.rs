//! Poplar class declarations.

use super::{
    ExportError,
    comment::comment,
    field_type::declaration,
    names::{is_global, is_reserved},
    template::{enum_definitions, in_namespace, parameters, share_a_template, split},
};
use crate::{
    binding::unavailable,
    descriptor::{Descriptor, FieldDescriptor, TemplateArgument, VertexKind},
    registry,
    target::Target,
    vertex::Instance,
};

const PREAMBLE: &str = "\
// Exported from Rust declarations. Define each `compute` in C++, or its symbol in assembly.

#include <poplar/HalfFloat.hpp>
#include <poplar/Vertex.hpp>

using namespace poplar;
";

/// The members of a class that its Rust body has been translated to.
pub(super) struct Definition {
    /// The definitions of the methods other than `compute`.
    pub methods: Vec<String>,
    /// The parameters and the block of `compute`.
    pub compute: String,
}

/// One C++ file that declares and instantiates a Poplar class for each of `instances`, with no bodies.
///
/// The layouts are as declared, so the classes serve every target. `target` decides the offsets in the comments.
///
/// # Errors
/// If a name means something else in C++, one template cannot take a family's arguments, or `target` lacks a layout.
pub fn cpp(instances: &[&Instance], target: Target) -> Result<String, ExportError> {
    Ok(format!("{PREAMBLE}\n{}", classes(&in_order(instances), &[], target)?))
}

/// Each instantiation once, with those of a family together.
pub(super) fn in_order<'a>(instances: &[&'a Instance]) -> Vec<&'a Instance> {
    let mut instances = instances.to_vec();
    instances.sort_by_cached_key(|instance| (instance.descriptor().family, instance.name()));
    instances.dedup_by_key(|instance| instance.name());
    instances
}

/// The classes of `instances`, which are [in order](in_order). There is a definition for each, or else none.
pub(super) fn classes(
    instances: &[&Instance],
    definitions: &[Definition],
    target: Target,
) -> Result<String, ExportError> {
    let exported: Vec<_> = instances.iter().map(|instance| instance.descriptor()).collect();
    exported.iter().try_for_each(|descriptor| check_names(descriptor))?;
    let known: Vec<_> = registry::registered().map(Instance::descriptor).chain(exported.iter().copied()).collect();

    let (mut parts, definitions) = (enum_definitions(&exported, &known), &mut definitions.iter());
    for instances in instances.chunk_by(|a, b| a.descriptor().family == b.descriptor().family) {
        parts.push(family(instances, definitions, &known, target)?);
    }
    Ok(parts.join("\n"))
}

fn check_names(descriptor: &Descriptor) -> Result<(), ExportError> {
    let enums = descriptor.arguments.iter().filter_map(|argument| match argument {
        TemplateArgument::Variant { of, .. } => Some(*of),
        _ => None,
    });
    let outer = enums.chain([descriptor.family]).flat_map(|name| name.split("::"));
    let fields = || descriptor.fields.iter().map(|field| field.name);
    let reserved = outer.chain(fields()).find(|&name| is_reserved(name));
    let reserved = reserved.or(descriptor.family.split("::").next().filter(|name| is_global(name)));
    match reserved.or_else(|| fields().find(|&name| name == split(descriptor.family).1)) {
        Some(name) => Err(ExportError::Reserved { vertex: descriptor.name(), name: name.to_owned() }),
        None => Ok(()),
    }
}

/// Each instantiation is a specialisation of its own, since its fields may depend on its arguments in any way.
fn family<'a>(
    instances: &[&Instance],
    definitions: &mut impl Iterator<Item = &'a Definition>,
    known: &[&Descriptor],
    target: Target,
) -> Result<String, ExportError> {
    let first = instances[0].descriptor();
    if let Some(other) = instances.iter().find(|other| !share_a_template(first, other.descriptor())) {
        return Err(ExportError::Parameters { first: first.name(), second: other.name() });
    }
    let (namespace, name) = split(first.family);
    let mut parts: Vec<_> = instances.iter().map(|instance| class(instance, definitions.next(), target)).collect();
    if !first.arguments.is_empty() {
        parts.insert(0, format!("template <{}> class {name};\n", parameters(first, known)));
        let each = instances.iter().map(|instance| format!("template class {};\n", class_name(instance.descriptor())));
        parts.push(format!(
            "#pragma clang diagnostic push\n\
             #pragma clang diagnostic ignored \"-Winstantiation-after-specialization\"\n\
             {}#pragma clang diagnostic pop\n",
            each.collect::<String>()
        ));
    }
    let margin = if namespace.is_some() { "\n" } else { "" };
    Ok(in_namespace(namespace, &format!("{margin}{}{margin}", parts.join("\n"))))
}

fn class_name(descriptor: &Descriptor) -> String {
    let arguments: Vec<_> = descriptor.arguments.iter().map(ToString::to_string).collect();
    let name = split(descriptor.family).1;
    if arguments.is_empty() { name.to_owned() } else { format!("{name}<{}>", arguments.join(", ")) }
}

fn class(instance: &Instance, definition: Option<&Definition>, target: Target) -> String {
    let (descriptor, kind) = (instance.descriptor(), instance.kind());
    let lacking = descriptor.fields.iter().find_map(|field| unavailable(field, target));
    let state = descriptor.state_layout(target);
    let mut text = comment("///", descriptor.doc);
    text.extend(
        descriptor.requirements.iter().map(|requirement| comment("//", &format!("Requires {}", requirement.text))),
    );
    text += &match &lacking {
        Some(mistake) => format!("// Not for {target}: it needs {}.\n", mistake.needed),
        None => format!("// Its state takes {} bytes on {target}.\n", state.bytes),
    };
    text += if descriptor.arguments.is_empty() { "" } else { "template <>\n" };
    text += &format!("class {}{} : public {kind} {{\npublic:\n", constraints(descriptor), class_name(descriptor));
    // C++ wants a constructor for const members. Poplar never calls it.
    text += &format!("  {}();\n\n", split(descriptor.family).1);
    for (field, bytes) in descriptor.fields.iter().zip(state.fields) {
        text += &member(field, lacking.is_none().then_some(bytes.start));
    }
    // With this, Poplar would look for assembly in place of a body.
    if descriptor.assembly && definition.is_none() {
        text += "\n#ifdef __IPU__\n  static const bool isExternalCodelet = true;\n#endif\n";
    }
    text += &format!("\n{}", compute(instance));
    let Some(Definition { methods, compute }) = definition else { return text + "};\n" };
    for line in methods.iter().flat_map(|method| [""].into_iter().chain(method.lines())) {
        text += &format!("{}{line}\n", if line.is_empty() { "" } else { "  " });
    }
    format!("{text}}};\n\n{} {}::compute{compute}\n", result(instance), class_name(descriptor))
}

fn result(instance: &Instance) -> &'static str {
    if instance.returns_bool() { "bool" } else { "void" }
}

/// The declaration of `compute`. Without its attribute, a supervisor's would be compiled with a worker's instructions.
fn compute(instance: &Instance) -> String {
    let (attribute, parameter) = match instance.kind() {
        VertexKind::Vertex => ("", ""),
        VertexKind::MultiVertex => ("", "unsigned workerId"),
        VertexKind::SupervisorVertex => ("#ifdef __IPU__\n  __attribute__((target(\"supervisor\")))\n#endif\n", ""),
    };
    format!("{attribute}  {} compute({parameter});\n", result(instance))
}

fn constraints(descriptor: &Descriptor) -> String {
    let quoted = descriptor.constraints().map(|constraint| {
        let [a, b] = constraint.fields.map(|position| {
            let field = &descriptor.fields[position];
            format!(
                "{}({}{})",
                constraint.separation.name(),
                if field.form.is_nested() { "**" } else { "*" },
                field.name
            )
        });
        format!("\"{a} != {b}\"")
    });
    let quoted = quoted.collect::<Vec<_>>().join(", ");
    if quoted.is_empty() { quoted } else { format!("[[poplar::constraint({quoted})]] ") }
}

fn member(field: &FieldDescriptor, offset: Option<usize>) -> String {
    let notes = [
        offset.map(|offset| format!("offset {offset}")),
        field.outer.len.map(|len| format!("len = {}", len.text)),
        field.rows.and_then(|rows| rows.len).map(|len| format!("each row's len = {}", len.text)),
        field.values.map(|values| format!("values = {}", values.text)),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let notes = if notes.is_empty() { "\n".to_owned() } else { comment(" //", &notes) };
    format!("{}  {};{notes}", comment("  ///", field.doc), declaration(field, |level| level.layout))
}
