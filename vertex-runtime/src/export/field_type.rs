//! A field in Poplar's C++.

use crate::descriptor::{FieldDescriptor, Form, LayoutKind, Placement, Role};

/// The type and the name of the member, with the layout that `layout_of` gives to each level.
pub(super) fn declaration(field: &FieldDescriptor, layout_of: impl Fn(&Placement) -> LayoutKind) -> String {
    let FieldDescriptor { name, element, role, outer, .. } = field;
    let vector = |class: &str, of: &str, layout: LayoutKind, level: &Placement| {
        let interleaved = if level.interleaved { ", true" } else { "" };
        format!("{class}<{of}, {class}Layout::{layout}, {}{interleaved}>", level.align)
    };
    let edge = |data: String| if role.is_state() { data } else { format!("{role}<{data}>") };
    let data = field.data();
    // A scalar edge can ask nothing of its placement. A bare pointer to one element can, and has the same bytes.
    let is_scalar = field.form.fixed_len().is_some() && data.align == element.bytes() && !data.interleaved;
    let piece = if is_scalar { element.to_string() } else { vector("Vector", element.name(), layout_of(data), data) };
    let constant = if *role == Role::Constant { "const " } else { "" };
    match field.form {
        Form::Value => format!("{constant}{element} {name}"),
        Form::Array(len) => format!("{constant}{element} {name}[{len}]"),
        Form::Scalar | Form::Vector => format!("{} {name}", edge(piece)),
        Form::Rows if outer.layout.is_list() => {
            format!("{} {name}", edge(vector("VectorList", element.name(), layout_of(outer), data)))
        }
        Form::Rows | Form::ScalarRows => format!("{} {name}", vector("Vector", &edge(piece), layout_of(outer), outer)),
    }
}
