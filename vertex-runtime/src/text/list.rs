//! Lists of elements, as an edge and a tensor show them.

use std::fmt;

/// Anything with more elements than this shows only the ends of each axis.
const MOST_IN_FULL: usize = 1000;
/// The items at each end of a shortened list.
const AT_EACH_END: usize = 3;

/// Writes `len` items in brackets. They are one axis of `total` elements, and `{:#}` shows all however many those are.
pub(crate) fn write_list(
    f: &mut fmt::Formatter<'_>,
    len: usize,
    total: usize,
    separator: &str,
    write_item: impl Fn(&mut fmt::Formatter<'_>, usize) -> fmt::Result,
) -> fmt::Result {
    let is_shortened = total > MOST_IN_FULL && len > 2 * AT_EACH_END && !f.alternate();
    let left_out = if is_shortened { AT_EACH_END..len - AT_EACH_END } else { 0..0 };
    f.write_str("[")?;
    for at in (0..left_out.start).chain(left_out.end..len) {
        if is_shortened && at == left_out.end {
            write!(f, "{separator}...")?;
        }
        f.write_str(if at == 0 { "" } else { separator })?;
        write_item(f, at)?;
    }
    f.write_str("]")
}

/// Writes an element, or the mark of one that nothing has written.
pub(crate) fn write_element(f: &mut fmt::Formatter<'_>, element: Option<impl fmt::Debug>) -> fmt::Result {
    match element {
        Some(value) => value.fmt(f),
        None => f.write_str("unwritten"),
    }
}
