//! The embedded source files, and places in them.

use proc_macro2::Span;
use syn::spanned::Spanned;

use crate::{
    export::{Remark, embedded::EmbeddedFile},
    finding::Location,
};

/// A source file, with what each of its marked items has registered.
pub(super) struct File {
    pub name: &'static str,
    lines: Vec<&'static str>,
    pub syntax: syn::File,
    pub marked: Vec<&'static EmbeddedFile>,
    /// Any one span in the file.
    anchor: Span,
}

impl File {
    /// Every file that has a marked item. One that does not parse is left out, and so is never found.
    pub fn all() -> Vec<Self> {
        let mut marked: Vec<_> = inventory::iter::<EmbeddedFile>().collect();
        let identity = |it: &EmbeddedFile| (it.item.file, it.module.split("::").next(), it.is_program, it.text);
        marked.sort_by_key(|it| (identity(it), it.item.line, it.module));
        let parse = |marked: &[&'static EmbeddedFile]| {
            let (name, text) = (marked[0].item.file, marked[0].text);
            let syntax = syn::parse_file(text).ok()?;
            Some(Self {
                name,
                lines: text.lines().collect(),
                anchor: syntax.items.first()?.span(),
                syntax,
                marked: marked.to_vec(),
            })
        };
        marked.chunk_by(|a, b| identity(a) == identity(b)).filter_map(parse).collect()
    }

    pub fn location(&self, span: Span) -> Location {
        let start = span.start();
        Location { file: self.name, line: start.line as u32, column: start.column as u32 + 1 }
    }

    /// What the item whose name or `impl` is at `span` has registered, if it is marked.
    pub fn mark_at(&self, span: Span) -> Option<&'static EmbeddedFile> {
        let location = self.location(span);
        self.marked.iter().copied().find(|it| it.item == location)
    }

    /// Whether `span` is in this file. Spans of two files cannot be joined.
    pub fn has(&self, span: Span) -> bool {
        self.anchor.join(span).is_some()
    }

    pub fn remark(&self, problem: Problem) -> Remark {
        let (location, end) = (self.location(problem.span), problem.span.end());
        let line = self.lines.get(location.line.saturating_sub(1) as usize).copied().unwrap_or_default();
        let end = if end.line == location.line as usize { end.column } else { line.chars().count() };
        let width = (end + 1).saturating_sub(location.column as usize);
        Remark { location, message: problem.message, remedy: problem.remedy, excerpt: Some((line, width)) }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.lines.iter().any(|line| line.contains(word))
    }

    /// Whether only spaces come before `span` in its line.
    pub fn starts_line(&self, span: Span) -> bool {
        let start = span.start();
        self.lines
            .get(start.line.wrapping_sub(1))
            .is_some_and(|line| line.chars().take(start.column).all(char::is_whitespace))
    }

    /// The text of the `//` comments just above a line.
    pub fn comments_above(&self, line: usize) -> Vec<&'static str> {
        let lines = self.lines.get(..line.saturating_sub(1)).unwrap_or_default();
        let comments = lines.iter().rev().map_while(|line| line.trim().strip_prefix("//"));
        let mut comments: Vec<_> = comments.map(|text| text.trim_start_matches('/').trim()).collect();
        comments.reverse();
        comments
    }
}

/// Why something is refused, and what to do about it.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub span: Span,
    pub message: String,
    pub remedy: String,
}

pub(super) type Checked<T> = Result<T, Problem>;

impl Problem {
    pub fn new(at: &(impl Spanned + ?Sized), message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { span: at.span(), message: message.into(), remedy: remedy.into() }
    }
}

pub(super) fn refuse<T>(
    at: &(impl Spanned + ?Sized),
    message: impl Into<String>,
    remedy: impl Into<String>,
) -> Checked<T> {
    Err(Problem::new(at, message, remedy))
}

/// An identifier without its `r#`.
pub(super) fn name_of(ident: &syn::Ident) -> String {
    syn::ext::IdentExt::unraw(ident).to_string()
}

pub(super) fn words_of(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| name_of(&segment.ident)).collect()
}

/// Refuses any attribute that might remove or rewrite what it is on.
pub(super) fn check_attributes(attributes: &[syn::Attribute]) -> Checked<()> {
    const INERT: &str = "allow automatically_derived cold default deny deprecated derive doc expect forbid inline \
                         must_use non_exhaustive plain repr rustfmt clippy track_caller vertex warn";
    let is_inert = |path: &syn::Path| words_of(path).iter().any(|word| INERT.split(' ').any(|known| known == word));
    match attributes.iter().find(|attribute| !is_inert(attribute.path())) {
        Some(attribute) => refuse(
            attribute,
            format!("what `#[{}]` does to this code is not known", words_of(attribute.path()).join("::")),
            "remove it; a const parameter can choose between two forms of a body",
        ),
        None => Ok(()),
    }
}

/// The words in the lists of the attributes called `name`, such as the traits of each `derive`.
pub(super) fn listed_in(attributes: &[syn::Attribute], name: &str) -> Vec<String> {
    let lists = attributes.iter().filter(|it| it.path().is_ident(name)).filter_map(|it| it.meta.require_list().ok());
    let tokens = lists.flat_map(|list| list.tokens.clone());
    tokens.filter(|token| matches!(token, proc_macro2::TokenTree::Ident(_))).map(|it| it.to_string()).collect()
}
