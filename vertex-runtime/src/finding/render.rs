//! A finding as text, in the manner of the compiler.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::{Access, Finding, Severity, Source};

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let group = level
            .primary_title(&self.message)
            .id(self.kind.name())
            .elements(self.excerpts())
            .element(Level::NOTE.message(self.context()))
            .element(Level::HELP.message(self.kind.hint()));
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        f.write_str(&renderer.render(&[group]))
    }
}

impl Finding {
    fn context(&self) -> String {
        let parts = [
            Some(format!("in {}", self.vertex)),
            self.tile.map(|tile| format!("on tile {tile}")),
            self.address.map(|address| format!("at address {address:#x}")),
            (self.count > 1).then(|| format!("{} times in all", self.count)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// One excerpt for accesses in the same item, and a bare location for one whose source is not embedded.
    fn excerpts(&self) -> Vec<Element<'_>> {
        let source_of = |access: &Access| access.location.and_then(Source::containing);
        let primary = (&self.access, AnnotationKind::Primary);
        let Some(other) = &self.other else { return excerpt(&[primary]) };
        match (source_of(&self.access), source_of(other)) {
            (Some(a), Some(b)) if std::ptr::eq(a, b) => excerpt(&[primary, (other, AnnotationKind::Context)]),
            _ => [excerpt(&[primary]), excerpt(&[(other, AnnotationKind::Context)])].into_iter().flatten().collect(),
        }
    }
}

fn excerpt<'a>(accesses: &[(&'a Access, AnnotationKind)]) -> Vec<Element<'a>> {
    let (first, _) = accesses[0];
    let Some(location) = first.location else { return Vec::new() };
    let Some(source) = Source::containing(location) else {
        let origin = Origin::path(location.file).line(location.line as usize).char_column(location.column as usize);
        return vec![origin.into(), Level::NOTE.message(&first.label).into()];
    };
    let text = source.aligned_text();
    let annotations: Vec<_> = accesses
        .iter()
        .filter_map(|(access, kind)| Some(kind.span(source.extent(&text, access.location?)?).label(&access.label)))
        .collect();
    vec![
        Snippet::source(text)
            .line_start(source.start.line as usize)
            .path(location.file)
            .annotations(annotations)
            .into(),
    ]
}
