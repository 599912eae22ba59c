//! A header for an assembly codelet.

use super::{ExportError, comment::comment, field_type::declaration, template::split};
use crate::{
    descriptor::{LayoutKind, TemplateArgument},
    target::Target,
    vertex::Instance,
};

/// Macros for the symbol that an assembly codelet must define, and for the offsets of its fields on `target`.
///
/// They are named after the class, as in `ReduceAdd_SYMBOL`, `ReduceAdd_STATE_BYTES` and `ReduceAdd_OFFSET_out`.
/// A SPAN also has a `_LENGTH_OFFSET_`.
///
/// # Errors
/// If `target` lacks one of its layouts, or its name has a negative argument.
pub fn asm(instance: &Instance, target: Target) -> Result<String, ExportError> {
    let (descriptor, vertex) = (instance.descriptor(), instance.name());
    if descriptor.arguments.iter().any(|argument| matches!(argument, TemplateArgument::Integer(..0))) {
        return Err(ExportError::Symbol { vertex });
    }
    let (_, class) = split(descriptor.family);
    let state = descriptor.state_layout(target);
    let mut text = comment("//", &format!("The vertex state of {vertex}, a {}, on {target}.", instance.kind()));
    text += &comment("//", descriptor.doc);
    text += &format!("\n#define {class}_SYMBOL {}\n", descriptor.symbol());
    text += &format!("#define {class}_STATE_BYTES {}\n", state.bytes);
    for (field, bytes) in descriptor.fields.iter().zip(state.fields) {
        let name = field.name;
        let missing = |layout| ExportError::Layout { vertex: vertex.clone(), field: name, layout, target };
        let (layout, _) = field.layouts(target).map_err(missing)?;
        let resolved = declaration(field, |level| level.layout.on(target, level.align).unwrap_or(level.layout));
        text += &format!("\n{}// {resolved}\n", comment("//", field.doc));
        text += &format!("#define {class}_OFFSET_{name} {}\n", bytes.start);
        if layout == LayoutKind::Span {
            text += &format!("#define {class}_LENGTH_OFFSET_{name} {}\n", bytes.start + size_of::<u32>());
        }
    }
    Ok(text)
}
