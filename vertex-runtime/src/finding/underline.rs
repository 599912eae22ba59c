//! How much of a line to underline. The compiler gives only a column: a method's name, the bracket of an index, or
//! the start of an operation.

use std::ops::Range;

/// The bytes of `text` for `column` of `line`, which count from 1 and from 0. An operation takes in its operands.
pub(super) fn underline(text: &str, line: u32, column: u32, is_operation: bool) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take(line as usize).map(str::len).sum();
    let line = lines.next()?.trim_end();
    let (at, first) = line.char_indices().nth(column.checked_sub(1)? as usize)?;
    let line = without_turbofish(line);

    let is_method = line[..at].ends_with('.');
    let start = if is_method || first == '[' { term_start(&line[..at]) } else { at };
    let stops_at_bracket = is_method || first == '[' && !is_operation;
    let mut end = at + term_len(&line[at..], stops_at_bracket).max(first.len_utf8());
    while let Some(operator) = operator_len(&line[end..]).filter(|_| is_operation && !is_method) {
        end += operator + term_len(&line[end + operator..], false);
    }
    Some(line_start + start..line_start + end)
}

/// `line` with each `::<..>` turned into as many letters, so that its angles are not taken for comparisons.
fn without_turbofish(line: &str) -> String {
    let (mut masked, mut depth) = (String::new(), 0);
    for letter in line.chars() {
        depth += i32::from(letter == '<' && (depth > 0 || masked.ends_with("::")));
        masked.push(if depth > 0 && letter.is_ascii() { '_' } else { letter });
        depth -= i32::from(letter == '>' && depth > 0);
    }
    masked
}

/// The length of ` + ` or ` *= ` or the like, if `text` starts with one.
fn operator_len(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(' ')?.strip_prefix(['+', '-', '*', '/', '%'])?;
    Some(text.len() - rest.trim_start_matches('=').strip_prefix(' ')?.len())
}

/// Whether `letter` continues a path with indices and calls, given the depth of brackets so far.
fn continues_term(depth: &mut i32, letter: char, opening: &str, closing: &str) -> bool {
    *depth += i32::from(opening.contains(letter)) - i32::from(closing.contains(letter));
    *depth > 0 || *depth == 0 && (letter.is_alphanumeric() || "_.#!".contains(letter) || closing.contains(letter))
}

fn term_start(before: &str) -> usize {
    let mut depth = 0;
    let mut continues = |&(at, letter): &(usize, char)| {
        continues_term(&mut depth, letter, ")]", "([") && (depth > 0 || letter != '.' || !before[..at].ends_with('.'))
            || is_path_separator(before, at)
    };
    before.char_indices().rev().take_while(&mut continues).last().map_or(before.len(), |(at, _)| at)
}

fn term_len(from: &str, stops_at_bracket: bool) -> usize {
    let mut depth = 0;
    for (at, letter) in from.char_indices() {
        if !continues_term(&mut depth, letter, "([", ")]") && !is_path_separator(from, at) {
            return at;
        } else if stops_at_bracket && depth == 0 && ")]".contains(letter) {
            return at + 1;
        }
    }
    from.len()
}

fn is_path_separator(text: &str, at: usize) -> bool {
    text[at..].starts_with("::") || text[at..].starts_with(':') && text[..at].ends_with(':')
}

#[cfg(test)]
mod tests {
    use super::underline;

    /// What is underlined for the place that `§` marks.
    fn underlined(marked: &str, is_operation: bool) -> String {
        let (text, column) = (marked.replace('§', ""), marked.chars().position(|letter| letter == '§').unwrap() + 1);
        text[underline(&text, 0, column as u32, is_operation).unwrap()].to_owned()
    }

    #[test]
    fn an_access_is_underlined_from_its_edge_to_its_bracket() {
        assert_eq!(underlined("größe = self.x§[f(i, j)].widen() * 2.0;", false), "self.x[f(i, j)]");
        assert_eq!(underlined("a < x.cast::<[Packed<Ä, 2>; 2]>()§[0] > b", false), "x.cast::<[Packed<Ä, 2>; 2]>()[0]");
        assert_eq!(underlined("for i in 0..self.n.§get().min(3) {", false), "self.n.get()");
    }

    #[test]
    fn an_operation_is_underlined_with_its_operands() {
        assert_eq!(underlined("f(§mean * Half::MAX + x[i], y)", true), "mean * Half::MAX + x[i]");
        assert_eq!(underlined("|i| §x[i] /= (a + b));", true), "x[i] /= (a + b)");
        assert_eq!(underlined("(a + b).§narrow() * c", true), "(a + b).narrow()");
    }
}
