//! The one table of the methods, functions and constants that an exported body can use.
//!
//! In `table.txt`, a line `= Title: Receiver` starts a group. Each other line has up to four columns:
//!
//! 1. Names. One that starts with `::` is reached through the receiver's type.
//! 2. The signature, less the receiver, or the type of a constant. `T`, `N` and the like stand for any type or size,
//!    and `Int`, `Float` and the other [classes](class_admits) for some. `check/signature.rs` has the other special types.
//! 3. The C++, or a constant's value. `$0` is the first operand, `$T` a type, `$result` the result's type, and `$order`
//!    says whether a closure has effects that must keep their order. By default it is `vx::name(operands)`.
//! 4. [Flags](Flag).

use std::sync::LazyLock;

use super::types::{Head, Ty};

/// What the translator must know of an entry beyond its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flag {
    /// It changes its receiver, which is passed by reference.
    Changes,
    /// It writes to memory.
    Stores,
    /// How often it calls its closure, and when, is not fixed. So the closure must have no effects.
    Lazy,
    /// Its result depends on the width of a `usize`, which only a marked function takes to be 32 bits.
    Wide,
    /// The same, but only for an `isize`.
    WideIfSigned,
    /// The standard library's form of it varies by host, and only a marked function takes the tile's.
    Inexact,
    /// It is a lane loop.
    Loops,
    /// Its lanes differ by their position.
    Pattern,
    /// It reads whole elements of an edge, with any padding that they have.
    Whole,
    /// Its result's type must have the same bytes in C++.
    Layout,
}

#[derive(Debug)]
pub(in crate::export) struct Entry {
    pub title: &'static str,
    /// It is empty for a free function.
    pub receiver: &'static str,
    pub name: &'static str,
    pub is_method: bool,
    pub signature: &'static str,
    pub cpp: &'static str,
    flags: Vec<Flag>,
}

impl Entry {
    pub(super) fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn is_constant(&self) -> bool {
        !self.signature.starts_with(['(', '<'])
    }

    /// A name that no other entry has.
    pub fn identity(&self) -> String {
        format!("{} {}", self.receiver, self.name)
    }
}

pub(in crate::export) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let (mut entries, mut group) = (Vec::new(), ("", ""));
    for line in include_str!("table.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix("= ") {
            group = heading.split_once(':').expect("a heading has a receiver");
            continue;
        }
        let column = |at| line.split('|').nth(at).unwrap_or_default().trim();
        let (title, receiver) = (group.0, group.1.trim());
        entries.extend(column(0).split(' ').map(|name| Entry {
            title,
            receiver,
            name: name.trim_start_matches("::"),
            is_method: !name.starts_with("::") && !receiver.is_empty(),
            signature: column(1),
            cpp: column(2),
            flags: column(3).split_whitespace().map(flag).collect(),
        }));
    }
    entries
});

fn flag(word: &str) -> Flag {
    use Flag::*;
    let all = [Changes, Stores, Lazy, Wide, WideIfSigned, Inexact, Loops, Pattern, Whole, Layout];
    all.into_iter().find(|flag| format!("{flag:?}").eq_ignore_ascii_case(word)).expect("the table has only these flags")
}

/// Whether the letter of a signature can stand for `ty`, as far as that is known. `Int2` is a second `Int`.
pub(super) fn class_admits(letter: &str, ty: &Ty) -> bool {
    let int = ty.int();
    ty.is_open()
        || ty.is(Head::Refused)
        || match letter.trim_end_matches('2') {
            "Int" => ty.is_integer(),
            "Fixed" => ty.is_integer() && int.is_none_or(|int| !int.is_pointer_sized()),
            "Uint" => ty.is_integer() && int.is_none_or(|int| !int.is_signed()),
            "Sint" => ty.is_integer() && int.is_none_or(|int| int.is_signed()),
            "Float" => ty.is_float(),
            "Number" => ty.is_integer() || ty.is_float(),
            "Convert" => ty.is_scalar(),
            "Key" => is_key(ty),
            _ => true,
        }
}

/// Whether the support code orders values of `ty` as Rust does.
pub(super) fn is_key(ty: &Ty) -> bool {
    match ty.head() {
        Some(Head::Ref | Head::Option) => is_key(&ty.argument(0)),
        Some(Head::Tuple) => (2..=3).contains(&ty.arguments().len()) && ty.arguments().iter().all(is_key),
        Some(Head::Ordering | Head::Refused) | None => true,
        _ => ty.is_scalar(),
    }
}

/// The manual's list of the entries, as the rows of a Markdown table.
pub(in crate::export) fn manual() -> String {
    let row = |entries: &[Entry]| {
        let mut names = Vec::new();
        for name in entries.iter().map(|entry| format!("`{}`", entry.name)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        format!("| {} | {} |\n", entries[0].title, names.join(" "))
    };
    ENTRIES.chunk_by(|a, b| a.title == b.title).map(row).collect()
}
