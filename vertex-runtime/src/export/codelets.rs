//! Whole codelets: classes with their bodies.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{
    ExportError, body,
    cpp::{classes, in_order},
    names::is_used_by_bodies,
};
use crate::{finding::Location, target::Target, vertex::Instance};

const HEADING: &str = "\
// Exported from Rust by `vertex export`. `vertex sweep --cpp` holds it against the Rust bodies.
// The support code comes first, and the vertices are at the end.
";

/// A C++ file with the classes and the bodies of some vertices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Codelets {
    /// The file, which needs only Poplar's headers.
    pub text: String,
    /// What will make it slow on a tile.
    pub warnings: Vec<Remark>,
    /// The entries of the table that it uses.
    #[doc(hidden)]
    pub entries: Vec<String>,
}

/// A refusal or a warning, at a place in the Rust.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// Where it is.
    pub location: Location,
    /// What is the matter.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    /// Its line, and the characters that it covers there.
    pub(super) excerpt: Option<(&'static str, usize)>,
}

impl Remark {
    /// As rustc would show a warning.
    pub fn as_warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'_>) -> String {
        let Location { file, line, column } = self.location;
        let group = Group::with_title(level.primary_title(&self.message));
        let group = match self.excerpt {
            Some((text, width)) => {
                let offset = |characters| text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset);
                let span = offset(column as usize - 1)..offset(column as usize - 1 + width);
                group.element(
                    Snippet::source(text)
                        .line_start(line as usize)
                        .path(file)
                        .annotation(AnnotationKind::Primary.span(span)),
                )
            }
            None => group.element(Origin::path(file).line(line as usize).char_column(column as usize)),
        };
        Renderer::plain().render(&[group.element(Level::HELP.message(&self.remedy))])
    }
}

impl fmt::Display for Remark {
    /// As rustc would show an error.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Level::ERROR))
    }
}

/// One C++ file that defines a Poplar class for each of `instances`, with its Rust body translated.
///
/// The file serves every target that has its layouts. `target` decides the offsets in the comments.
///
/// ```no_run
/// # use vertex_runtime::{export, prelude::*, registry};
/// let exported = export::codelets(&registry::matching("Scale")?, Target::Ipu2)?;
/// std::fs::write("scale.cpp", exported.text)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As for [`cpp`](super::cpp()), and with every part of the bodies that is not known to mean the same in C++.
pub fn codelets(instances: &[&'static Instance], target: Target) -> Result<Codelets, ExportError> {
    // Once a C++ file has been loaded, a name gives that file's class.
    let instances = in_order(&instances.iter().map(|instance| instance.twin().unwrap_or(instance)).collect::<Vec<_>>());
    for descriptor in instances.iter().map(|instance| instance.descriptor()) {
        let fields = descriptor.fields.iter().map(|field| field.name).filter(|name| !["vx", "own"].contains(name));
        if let Some(name) = descriptor.family.split("::").chain(fields).find(|name| is_used_by_bodies(name)) {
            return Err(ExportError::Reserved { vertex: descriptor.name(), name: name.to_owned() });
        }
    }
    let translation = body::translate(&instances).map_err(ExportError::Refused)?;
    let text = format!(
        "{HEADING}\n{}\nusing namespace poplar;\n\n{}",
        translation.shared,
        classes(&instances, &translation.bodies, target)?
    );
    Ok(Codelets { text, warnings: translation.warnings, entries: translation.entries })
}

/// The rows of the manual's table of what exports, and the identity of each entry.
#[doc(hidden)]
pub fn table() -> (String, Vec<String>) {
    (body::table::manual(), body::table::ENTRIES.iter().map(body::table::Entry::identity).collect())
}
