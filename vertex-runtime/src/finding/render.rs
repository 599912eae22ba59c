//! A finding as text, in the manner of the compiler.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::{Access, Finding, Kind, Location, Severity, Source, underline::underline};

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let group = level
            .primary_title(&self.message)
            .id(self.kind.name())
            .elements(self.excerpts())
            .element(Level::NOTE.message(self.context()))
            .elements(self.in_graph.as_ref().map(|place| Level::NOTE.message(place.describe(self.field))))
            .element(Level::HELP.message(self.hint.unwrap_or(self.kind.hint())));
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
        let mark = |access: &Access, kind| Some(Mark { location: access.location?, label: access.label.clone(), kind });
        let other = self.other.as_ref().and_then(|other| mark(other, AnnotationKind::Context));
        let source_of = |mark: &Mark| Source::containing(mark.location).map(std::ptr::from_ref);
        let groups = match (mark(&self.access, AnnotationKind::Primary), other) {
            (Some(later), Some(earlier)) if later.location == earlier.location => {
                vec![vec![Mark { label: format!("{}, and {}", earlier.label, later.label), ..later }]]
            }
            (Some(later), Some(earlier)) if source_of(&later).is_some_and(|it| Some(it) == source_of(&earlier)) => {
                vec![vec![later, earlier]]
            }
            (later, earlier) => later.into_iter().chain(earlier).map(|mark| vec![mark]).collect(),
        };
        let is_operation = self.field.is_none()
            && (self.kind.is_arithmetic() || matches!(self.kind, Kind::Trap | Kind::DoublePrecision));
        groups.into_iter().flat_map(|marks| excerpt(marks, is_operation)).collect()
    }
}

struct Mark {
    location: Location,
    label: String,
    kind: AnnotationKind,
}

/// `marks` are one or more, in one item.
fn excerpt(mut marks: Vec<Mark>, is_operation: bool) -> Vec<Element<'static>> {
    let location = marks[0].location;
    let Some(source) = Source::containing(location) else {
        let origin = Origin::path(location.file).line(location.line as usize).char_column(location.column as usize);
        return vec![origin.into(), Level::NOTE.message(marks.remove(0).label).into()];
    };
    let text = source.aligned_text();
    let annotation = |Mark { location, label, kind }| {
        let line = location.line.checked_sub(source.start.line)?;
        Some(kind.span(underline(&text, line, location.column, is_operation)?).label(label))
    };
    let annotations: Vec<_> = marks.into_iter().filter_map(annotation).collect();
    let snippet = Snippet::source(text).line_start(source.start.line as usize).path(location.file);
    vec![snippet.annotations(annotations).into()]
}
