//! Places in a codelet's source, and the text that the macro embeds to quote them.

use std::{fmt, ops::Range};

/// A place in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Location {
    /// The path as the compiler saw it.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, in characters from 1.
    pub column: u32,
}

impl From<&'static std::panic::Location<'static>> for Location {
    fn from(site: &'static std::panic::Location<'static>) -> Self {
        Self { file: site.file(), line: site.line(), column: site.column() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The text between the braces of an item marked `#[vertex]`.
#[derive(Debug)]
pub struct Source {
    /// Where the opening brace is.
    pub start: Location,
    /// The text, braces included.
    pub text: &'static str,
}

inventory::collect!(Source);

impl Source {
    /// The embedded source that holds `location`.
    pub(crate) fn containing(location: Location) -> Option<&'static Self> {
        inventory::iter::<Self>().find(|source| {
            let lines = source.start.line..source.start.line + source.text.lines().count() as u32;
            source.start.file == location.file && lines.contains(&location.line)
        })
    }

    /// The text, indented so that its first line has the columns that it has in the file.
    pub(super) fn aligned_text(&self) -> String {
        " ".repeat(self.start.column.saturating_sub(1) as usize) + self.text
    }

    /// The bytes of `aligned_text` to underline for `location`: `self.x[i]` for its bracket, and otherwise one term.
    pub(super) fn extent(&self, text: &str, location: Location) -> Option<Range<usize>> {
        let mut lines = text.split_inclusive('\n');
        let line_start: usize =
            lines.by_ref().take(location.line.checked_sub(self.start.line)? as usize).map(str::len).sum();
        let line = lines.next()?.trim_end();
        let (at, first) = line.char_indices().nth(location.column.checked_sub(1)? as usize)?;
        let start = if first == '[' { term_start(&line[..at]) } else { at };
        let end = at + term_len(&line[at..]).max(first.len_utf8());
        Some(line_start + start..line_start + end)
    }
}

/// Whether `letter` continues a path with indices and calls, given the depth of brackets so far.
fn continues_term(depth: &mut i32, letter: char, opening: &str, closing: &str) -> bool {
    *depth += i32::from(opening.contains(letter)) - i32::from(closing.contains(letter));
    *depth > 0 || *depth == 0 && (letter.is_alphanumeric() || "_.#!".contains(letter) || closing.contains(letter))
}

fn term_start(before: &str) -> usize {
    let mut depth = 0;
    let term = before.char_indices().rev().take_while(|&(_, letter)| continues_term(&mut depth, letter, ")]", "(["));
    term.last().map_or(before.len(), |(at, _)| at)
}

fn term_len(from: &str) -> usize {
    let mut depth = 0;
    let index_only = from.starts_with('[');
    let mut len = 0;
    for letter in from.chars() {
        if !continues_term(&mut depth, letter, "([", ")]") {
            break;
        }
        len += letter.len_utf8();
        if index_only && depth == 0 {
            break;
        }
    }
    len
}
