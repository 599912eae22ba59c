//! One file as clang's front end sees it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::ir::{Module, Node, tidy};
use crate::finding::{Location, Source};

#[derive(Debug)]
pub(super) struct Unit {
    pub module: Module,
    /// The user's own text after preprocessing, with clang's line markers.
    pub preprocessed: String,
    /// The file itself, and the headers that are neither the system's nor ours. Findings quote them.
    pub users: BTreeMap<PathBuf, Source>,
    /// Those of their lines that are not ASCII, by file and number.
    wide_lines: BTreeMap<(&'static str, u32), &'static str>,
}

impl Unit {
    pub fn new(ir: String, preprocessed: String) -> Self {
        let mut users = BTreeMap::<_, Source>::new();
        for marker in preprocessed.lines().filter_map(LineMarker::parse) {
            users.entry(marker.file).or_insert_with_key(|file| Source {
                start: Location { file: file.display().to_string().leak(), line: 1, column: 1 },
                text: String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned().leak(),
            });
        }
        let lines =
            users.values().flat_map(|it| (1..).zip(it.text.lines()).map(|(at, line)| ((it.start.file, at), line)));
        let wide_lines = lines.filter(|(_, line)| !line.is_ascii()).collect();
        Self { module: Module::new(ir), preprocessed, users, wide_lines }
    }

    /// The source of the file that a node of debug information is in, if that is the user's.
    pub fn source_of(&self, node: Node<'_>) -> Option<&Source> {
        self.users.get(&node.file()?)
    }

    /// The place of a declaration's name. Debug information gives only its line.
    pub fn declared_at(&self, node: Node<'_>) -> Location {
        let (line, name) = (node.number("line").unwrap_or(1_u32).max(1), node.name());
        let Some(source) = self.source_of(node) else { return Location { file: "<header>", line, column: 1 } };
        let text = source.text.lines().nth(line as usize - 1).unwrap_or_default();
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let name = name.split('<').next().unwrap_or_default();
        let mut starts = text.match_indices(name).map(|(start, _)| start);
        let start = starts.find(|&at| !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word));
        let before = &text[..start.unwrap_or(text.len() - text.trim_start().len())];
        Location { line, column: before.chars().count() as u32 + 1, ..source.start }
    }

    /// The place of a `DILocation`, if that is in the user's code.
    pub fn location(&self, node: Node<'_>) -> Option<Location> {
        let line = node.number("line").filter(|&line| line != 0)?;
        let (source, mut column) = (self.source_of(node)?, node.number("column").unwrap_or(1_u32).max(1));
        // clang counts bytes, and a location counts characters.
        if let Some(text) = self.wide_lines.get(&(source.start.file, line)) {
            column = text.char_indices().take_while(|&(at, _)| at + 1 < column as usize).count() as u32 + 1;
        }
        Some(Location { line, column, ..source.start })
    }
}

/// A line such as `# 12 "scale.cpp" 2`, which says where the next came from.
pub(super) struct LineMarker {
    pub line: u32,
    pub file: PathBuf,
    pub is_system: bool,
}

impl LineMarker {
    pub fn parse(text: &str) -> Option<Self> {
        let (line, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
        let (name, flags) = rest.rsplit_once('"')?;
        Some(Self { line: line.parse().ok()?, file: tidy(Path::new(&unescape(name))), is_system: flags.contains('3') })
    }
}

/// Decodes a name in which clang has put a backslash before quotes and backslashes, and other bytes in octal.
fn unescape(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    loop {
        let byte;
        (byte, rest) = match rest {
            [b'\\', a @ b'0'..=b'3', b, c, rest @ ..] => ((a & 3) << 6 | (b & 7) << 3 | c & 7, rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
    }
}
