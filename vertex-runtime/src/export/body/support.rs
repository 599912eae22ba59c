//! Picks the pieces of the support code that an export uses.
//!
//! In the headers of `../support`, a line `//: names` starts a piece, which is taken if any of those names is used. With
//! `//: names with Other`, the piece `Other` must be in use as well. What comes before a header's first piece is only
//! for compiling it alone.

use std::collections::BTreeSet;

const HEADERS: [&str; 9] = [
    include_str!("../support/values.hpp"),
    include_str!("../support/integers.hpp"),
    include_str!("../support/floats.hpp"),
    include_str!("../support/iterators.hpp"),
    include_str!("../support/consumers.hpp"),
    include_str!("../support/views.hpp"),
    include_str!("../support/packed.hpp"),
    include_str!("../support/lanes.hpp"),
    include_str!("../support/lane_loops.hpp"),
];
const PREAMBLE: &str = include_str!("../support/preamble.hpp");
const NAMESPACE_END: &str = "} // namespace vx";

struct Piece {
    names: Vec<&'static str>,
    also_needs: Option<&'static str>,
    text: &'static str,
}

fn pieces() -> impl Iterator<Item = Piece> {
    HEADERS.into_iter().flat_map(|header| header.split("\n//: ").skip(1)).map(|piece| {
        let (names, text) = piece.split_once('\n').expect("a piece has text");
        let (names, also_needs) =
            names.split_once(" with ").map_or((names, None), |(names, other)| (names, Some(other)));
        Piece {
            names: names.split(' ').collect(),
            also_needs,
            text: text.trim_end().trim_end_matches(NAMESPACE_END).trim_end(),
        }
    })
}

/// Each word of `code` outside its comments, with the text before it and after it in its line.
fn words(code: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    code.lines().map(|line| line.split("//").next().unwrap_or_default()).flat_map(|line| {
        let words =
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        words.map(move |word| {
            let start = word.as_ptr().addr() - line.as_ptr().addr();
            (&line[..start], word, &line[start + word.len()..])
        })
    })
}

/// The includes, and the pieces that are `asked` for or that `code` names, with all that they use in turn.
pub(super) fn used_by<'c>(code: impl Iterator<Item = &'c String>, asked: &BTreeSet<&'static str>) -> String {
    let named =
        code.flat_map(|code| words(code)).filter(|(before, ..)| before.ends_with("vx::")).map(|(_, word, _)| word);
    let (mut used, pieces): (BTreeSet<_>, Vec<_>) = (named.chain(asked.iter().copied()).collect(), pieces().collect());
    let is_used = |piece: &Piece, used: &BTreeSet<&str>| {
        piece.names.iter().any(|name| used.contains(name)) && piece.also_needs.is_none_or(|other| used.contains(other))
    };
    // Inside the namespace, a piece is a type or a macro, which has capitals, or else it is called or given arguments.
    let is_reference = |&(before, word, after): &(&str, &str, &str)| {
        !before.ends_with('.')
            && !before.ends_with("std::")
            && (word.starts_with(char::is_uppercase) || after.starts_with(['(', '<']))
    };
    loop {
        let taken = pieces.iter().filter(|piece| is_used(piece, &used));
        let references = taken.flat_map(|piece| words(piece.text).filter(is_reference).map(|(_, word, _)| word));
        let more: Vec<_> = references.filter(|word| !used.contains(word)).collect();
        if more.is_empty() {
            break;
        }
        used.extend(more);
    }
    let texts: Vec<_> = pieces.iter().filter(|piece| is_used(piece, &used)).map(|piece| piece.text).collect();
    let preamble = PREAMBLE.split_once("#pragma once\n\n").map_or(PREAMBLE, |(_, rest)| rest);
    format!("{preamble}\nnamespace {{\nnamespace vx {{\n\n{}\n\n{NAMESPACE_END}\n}} // namespace\n", texts.join("\n\n"))
}
