//! Reads `[[poplar::constraint("..")]]` from the preprocessed source, since clang drops an attribute that it does not
//! know.

use std::{ops::RangeInclusive, path::PathBuf};

use crate::{
    cpp::unit::LineMarker,
    descriptor::{Constraint, FieldDescriptor, Separation},
};

/// The constraints that are written on one class or template.
#[derive(Debug)]
pub(super) struct Attribute {
    pub class: String,
    pub file: PathBuf,
    /// From the class's name to its closing brace.
    pub lines: RangeInclusive<u32>,
    /// Each without its spaces.
    pub texts: Vec<String>,
}

struct Token<'a> {
    text: &'a str,
    /// The position of its file among the line markers.
    marker: usize,
    line: u32,
}

fn token_len(text: &str) -> usize {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let first = text.chars().next().unwrap_or(' ');
    if first == '"' || first == '\'' {
        let mut escaped = false;
        let closes = |letter| {
            let closes = !escaped && letter == first;
            escaped = !escaped && letter == '\\';
            closes
        };
        return text[1..].find(closes).map_or(1, |end| end + 2);
    }
    // A number may have quotes between its digits.
    let continues = |letter| is_word(letter) || first.is_ascii_digit() && letter == '\'';
    text.find(|letter| !continues(letter)).unwrap_or(text.len()).max(first.len_utf8())
}

pub(super) fn attributes(preprocessed: &str) -> Vec<Attribute> {
    if !preprocessed.contains("constraint") {
        return Vec::new();
    }
    let (mut files, mut tokens, mut line) = (vec![PathBuf::new()], Vec::new(), 0);
    for text in preprocessed.lines() {
        if let Some(marker) = LineMarker::parse(text) {
            files.push(marker.file);
            line = marker.line;
            continue;
        }
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let (text, after) = rest.split_at(token_len(rest));
            tokens.push(Token { text, marker: files.len() - 1, line });
            rest = after.trim_start();
        }
        line += 1;
    }
    let starts = (0..tokens.len())
        .filter(|&at| tokens[at..].iter().map(|token| token.text).take(5).eq(["poplar", ":", ":", "constraint", "("]));
    starts.filter_map(|start| attribute(&tokens[start + 5..], &files)).collect()
}

/// `tokens` start inside the attribute's parentheses.
fn attribute(tokens: &[Token<'_>], files: &[PathBuf]) -> Option<Attribute> {
    let (arguments, rest) = tokens.split_at(tokens.iter().position(|token| token.text == ")")?);
    let join = |strings: &[Token<'_>]| strings.iter().flat_map(|it| it.text.split(['"', ' '])).collect();
    let texts = arguments.split(|token| token.text == ",").map(join).collect();

    // The name is the last word outside brackets before the arguments, the bases or the body.
    let (mut name, mut at, mut depth) = (None, 1, 2);
    while depth > 0 || !["<", ":", "{", ";", "final"].contains(&rest.get(at)?.text) {
        match rest.get(at)?.text {
            "[" | "(" => depth += 1,
            "]" | ")" => depth -= 1,
            _ if depth == 0 => name = Some(&rest[at]),
            _ => {}
        }
        at += 1;
    }
    let end = rest[at..].iter().find(|token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0 && ["}", ";"].contains(&token.text)
    })?;
    let name = name?;
    Some(Attribute {
        class: name.text.to_owned(),
        file: files[name.marker].clone(),
        lines: name.line..=end.line,
        texts,
    })
}

/// The constraint that `text` is, if it has the form `elem(*a)!=elem(*b)` or that with `region`, and names two edges.
pub(super) fn constraint(text: &str, fields: &[FieldDescriptor]) -> Option<Constraint> {
    let (left, right) = text.split_once("!=")?;
    let separation = [Separation::Element, Separation::Region].into_iter().find(|it| left.starts_with(it.name()))?;
    let position = |side: &str| {
        let name = side.strip_prefix(separation.name())?.strip_prefix('(')?.strip_suffix(')')?.trim_start_matches('*');
        fields.iter().position(|field| field.name == name && !field.form.is_inline())
    };
    Some(Constraint { separation, fields: [position(left)?, position(right)?], applies: true })
}
