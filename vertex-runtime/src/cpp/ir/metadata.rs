//! Debug information, which describes the file's classes and says where each instruction came from.

use std::path::{Component, Path, PathBuf};

use super::{
    Module,
    tokens::{token_len, unquote},
};

/// Chains of scopes, bases and type aliases are followed no further than this.
const MAX_LINKS: usize = 256;

/// One node, such as `!DILocation(line: 3, column: 5, scope: !7)`, or a list such as `!{!1, !2}`.
#[derive(Clone, Copy)]
pub(in crate::cpp) struct Node<'a> {
    pub(super) module: &'a Module,
    pub(super) text: &'a str,
}

impl<'a> Node<'a> {
    /// Whether it is of this kind, such as `DINamespace`.
    pub fn is(self, kind: &str) -> bool {
        let text = self.text.strip_prefix("distinct ").unwrap_or(self.text);
        text.strip_prefix('!').and_then(|text| text.strip_prefix(kind)).is_some_and(|rest| rest.starts_with('('))
    }

    /// The text of a field.
    pub fn get(self, key: &str) -> Option<&'a str> {
        let mut rest = self.text.split_once('(')?.1;
        loop {
            let (name, after) = rest.split_once(": ")?;
            let len = if after.starts_with('"') { token_len(after) } else { after.find([',', ')'])? };
            if name == key {
                return Some(&after[..len]);
            }
            rest = after[len..].trim_start_matches([',', ' ']);
        }
    }

    /// Its DWARF tag, without the `DW_TAG_`.
    pub fn tag(self) -> &'a str {
        self.get("tag").and_then(|tag| tag.strip_prefix("DW_TAG_")).unwrap_or_default()
    }

    pub fn string(self, key: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&unquote(self.get(key)?)).into_owned())
    }

    pub fn name(self) -> String {
        self.string("name").unwrap_or_default()
    }

    /// A number, which may have a type before it.
    pub fn number<T: TryFrom<i128>>(self, key: &str) -> Option<T> {
        let number = match self.get(key)?.rsplit(' ').next()? {
            "true" => 1,
            "false" => 0,
            digits => digits.parse().ok()?,
        };
        T::try_from(number).ok()
    }

    pub fn has_flag(self, flag: &str) -> bool {
        self.get("flags").is_some_and(|flags| flags.contains(flag))
    }

    pub fn child(self, key: &str) -> Option<Self> {
        self.module.node(self.get(key)?)
    }

    /// The items of the list that a field refers to. A `null` among them is `None`.
    pub fn items(self, key: &str) -> impl Iterator<Item = Option<Self>> {
        let list = self.child(key).and_then(|list| list.text.strip_prefix("!{")?.strip_suffix('}'));
        list.into_iter().flat_map(|list| list.split_terminator(", ")).map(|item| self.module.node(item))
    }

    pub fn children(self, key: &str) -> impl Iterator<Item = Self> {
        self.items(key).flatten()
    }

    /// This node, then the one that its field `key` refers to, and so on.
    pub fn chain(self, key: &str) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |node| node.child(key)).take(MAX_LINKS)
    }

    /// Its name after those of its namespaces and classes, all without their template arguments.
    pub fn qualified_name(self) -> String {
        let names = self.chain("scope").map(Self::name).filter(|name| !name.is_empty());
        let mut parts: Vec<_> = names.map(|name| name.split('<').next().unwrap_or_default().to_owned()).collect();
        parts.reverse();
        parts.join("::")
    }

    /// The file that it is in, as clang was given it or found it.
    pub fn file(self) -> Option<PathBuf> {
        let file = self.chain("scope").find_map(|node| node.child("file"))?;
        Some(tidy(&Path::new(&file.string("directory")?).join(file.string("filename")?)))
    }
}

/// Two nodes are equal if they are one node.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.text, other.text)
    }
}

/// `path` without any `.`, since clang writes those in some places and not in others.
pub(in crate::cpp) fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|&part| part != Component::CurDir).collect()
}
