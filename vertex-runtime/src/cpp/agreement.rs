//! Compares a Rust declaration with its C++ class.

use std::collections::BTreeSet;

use crate::descriptor::{Descriptor, FieldDescriptor, Form, LayoutKind, Placement, Role, fold_spelling};

/// One line for each way in which they differ.
pub(super) fn differences(declared: &Descriptor, class: &Descriptor) -> Vec<String> {
    let position = |within: &Descriptor, name| {
        within.fields.iter().position(|field| fold_spelling(field.name).eq(fold_spelling(name)))
    };
    let only_in = |one: &Descriptor, other: &Descriptor, place: &str| {
        let lone = one.fields.iter().filter(|field| position(other, field.name).is_none());
        lone.map(|field| format!("`{}` is only in {place}", field.name)).collect::<Vec<_>>()
    };
    let mut lines = [only_in(declared, class, "the declaration"), only_in(class, declared, "the class")].concat();
    let has_same_names = lines.is_empty();
    for (at, field) in declared.fields.iter().enumerate() {
        let is_same_place =
            class.fields.get(at).is_some_and(|theirs| fold_spelling(theirs.name).eq(fold_spelling(field.name)));
        let Some(their_at) = is_same_place.then_some(at).or(position(class, field.name)) else { continue };
        let mut differ = |what: &str, ours: String, theirs: String| {
            if ours != theirs {
                lines.push(format!(
                    "`{}`: its {what} is {ours} in the declaration, and {theirs} in the class",
                    field.name
                ));
            }
        };
        if has_same_names {
            differ("position", (at + 1).to_string(), (their_at + 1).to_string());
        }
        compare_fields(field, &class.fields[their_at], &mut differ);
    }
    if has_same_names && declared.fields.len() != class.fields.len() {
        lines.push("two fields differ only in their spelling, and one is missing".to_owned());
    }
    if lines.is_empty() {
        let (ours, theirs) = (constraints(declared, declared), constraints(class, declared));
        lines.extend(ours.difference(&theirs).map(|text| format!("`{text}` is only in the declaration")));
        lines.extend(theirs.difference(&ours).map(|text| format!("`{text}` is only in the class")));
    }
    lines
}

fn compare_fields(declared: &FieldDescriptor, class: &FieldDescriptor, differ: &mut impl FnMut(&str, String, String)) {
    differ("element type", declared.element.to_string(), class.element.to_string());
    // Whether a class changes its state is only inferred, so the declaration decides.
    let role = |field: &FieldDescriptor| if field.role.is_state() { Role::State } else { field.role };
    if role(declared) != role(class) {
        differ("role", declared.role.to_string(), class.role.to_string());
    }
    // A bare pointer is how C++ gives an alignment to an edge of one value.
    let form = match (declared.form, class.form, class.data().layout) {
        (Form::Scalar, Form::Vector, LayoutKind::OnePtr) | (Form::ScalarRows, Form::Rows, LayoutKind::OnePtr) => {
            declared.form
        }
        _ => class.form,
    };
    if form != declared.form {
        return differ("form", form_text(declared.form), form_text(form));
    }
    let mut compare = |level: &str, ours: &Placement, theirs: &Placement| {
        differ(&format!("{level}layout"), ours.layout.to_string(), theirs.layout.to_string());
        // Two natural alignments differ only because the elements do, which has been said.
        if (ours.align, theirs.align) != (declared.element.bytes(), class.element.bytes()) {
            differ(&format!("{level}alignment"), ours.align.to_string(), theirs.align.to_string());
        }
        let memory = |it: &Placement| if it.interleaved { "interleaved" } else { "any" }.to_owned();
        differ(&format!("{level}memory"), memory(ours), memory(theirs));
    };
    compare("", &declared.outer, &class.outer);
    if let (Some(ours), Some(theirs)) = (&declared.rows, &class.rows) {
        compare("rows' ", ours, theirs);
    }
}

fn form_text(form: Form) -> String {
    match form {
        Form::Value | Form::Scalar => "one value".to_owned(),
        Form::Array(len) => format!("an array of {len}"),
        Form::Vector => "a vector".to_owned(),
        Form::ScalarRows => "rows of one value".to_owned(),
        Form::Rows => "rows".to_owned(),
    }
}

/// The constraints of `of`, in the names of `named`, and whichever way round each is written.
fn constraints(of: &Descriptor, named: &Descriptor) -> BTreeSet<String> {
    let ordered = of.constraints().copied().map(|mut constraint| {
        constraint.fields.sort_unstable();
        constraint
    });
    ordered.map(|constraint| named.constraint_text(&constraint)).collect()
}
