//! The values that a launch left, as text and as JSON.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::console::{FAINT, STRONG, columns, styled};
use crate::{
    descriptor::{FieldDescriptor, FieldRow, Form},
    files::Outputs,
    numbers::{ElementType, Precision, Value, Values},
};

/// More elements or rows than this are abbreviated, to so many at each end.
const IN_FULL: usize = 16;
const AT_EACH_END: usize = 4;

/// The state that has changed, and the edges if they are wanted.
pub(super) fn text(before: &Outputs, after: &Outputs, shows_edges: bool) -> String {
    let mut lines = Vec::new();
    for ((field, rows), (_, old_rows)) in after.iter().zip(before.iter()) {
        let is_shown = if field.role.is_state() { rows != old_rows } else { shows_edges };
        if !is_shown {
            continue;
        }
        if rows.is_empty() {
            lines.push([styled(STRONG, field.name), styled(FAINT, field.element), "no rows".to_owned()]);
        }
        lines.extend(abbreviated(rows.len()).map(|row| match row {
            Some(row) => line(FieldRow(field, row), &rows[row], &old_rows[row]),
            None => ["...".to_owned(), String::new(), String::new()],
        }));
    }
    columns("", &lines)
}

fn line(row @ FieldRow(field, _): FieldRow, values: &Values, old: &Values) -> [String; 3] {
    let len = if is_single(field) { String::new() } else { format!("[{}]", values.len()) };
    let was = if field.role.is_state() { format!(" (was {})", elements(field, old)) } else { String::new() };
    [styled(STRONG, row), styled(FAINT, format!("{}{len}", field.element)), elements(field, values) + &was]
}

fn is_single(field: &FieldDescriptor) -> bool {
    matches!(field.form, Form::Value | Form::Scalar | Form::ScalarRows)
}

/// The positions to show, with `None` for those that are left out.
fn abbreviated(len: usize) -> impl Iterator<Item = Option<usize>> {
    let (head, tail) = if len > IN_FULL { (AT_EACH_END, len - AT_EACH_END) } else { (len, len) };
    (0..head).map(Some).chain((head < tail).then_some(None)).chain((tail..len).map(Some))
}

fn elements(field: &FieldDescriptor, values: &Values) -> String {
    let show =
        |at| shortest(Value::decode(field.element, &values.bytes()[at * field.element.bytes()..]), field.element);
    let shown: Vec<_> = abbreviated(values.len()).map(|at| at.map_or("...".to_owned(), show)).collect();
    if is_single(field) { shown.concat() } else { format!("[{}]", shown.join(", ")) }
}

/// A number in the fewest digits that give it back as an `element`.
fn shortest(value: Value, element: ElementType) -> String {
    let (Value::Float(exact), ElementType::Half) = (value, element) else { return value.to_string() };
    let as_half = |number| Values::convert([Value::Float(number)], element, Precision::Rounded).ok();
    let mut shorter = (0..5).filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok());
    // A whole number such as 65504 reads better than the shorter 65500.
    let found = shorter.find(|&near| exact.fract() != 0.0 && as_half(near) == as_half(exact));
    Value::Float(found.unwrap_or(exact)).to_string()
}

/// Each field in full, in a form that `--set` takes. JSON has no NaN or infinity, so those are strings.
pub(super) fn json<'a>(
    fields: impl Iterator<Item = (&'static FieldDescriptor, &'a [Values])>,
) -> BTreeMap<&'static str, Json> {
    let number = |value| match value {
        Value::Bool(flag) => Json::from(flag),
        Value::Integer(whole) => u64::try_from(whole).map_or(Json::from(whole as i64), Json::from),
        Value::Float(float) if float.is_finite() => Json::from(float),
        Value::Float(float) => Json::from(float.to_string()),
    };
    let gather = |is_list, mut items: Vec<Json>| if is_list { Json::Array(items) } else { items.swap_remove(0) };
    let field = |(field, rows): (&'static FieldDescriptor, &[Values])| {
        let rows = rows.iter().map(|values| gather(!is_single(field), values.iter().map(number).collect()));
        (field.name, gather(field.form.is_nested(), rows.collect()))
    };
    fields.map(field).collect()
}
