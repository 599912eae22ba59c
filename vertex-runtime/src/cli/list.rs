//! `vertex list`.

use serde::Serialize;

use super::{
    console::{self, FAINT, STRONG, styled},
    failure::Failure,
    selection::Selection,
};
use crate::{descriptor::VertexKind, vertex::Instance};

/// List the vertices, by family
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  vertex list\n  vertex list 'reduce*half' --json")]
pub(super) struct ListArgs {
    /// Part of a name, in any case, with * for any text
    pattern: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct ListedVertex {
    name: String,
    family: &'static str,
    kind: VertexKind,
    summary: String,
}

impl ListedVertex {
    fn of(instance: &Instance) -> Self {
        let descriptor = instance.descriptor();
        let paragraph = descriptor.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        let summary = paragraph.collect::<Vec<_>>().join(" ");
        Self { name: instance.name(), family: descriptor.family, kind: instance.kind(), summary }
    }
}

impl ListArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let instances = self.selection.matching(self.pattern.as_deref())?;
        let mut entries: Vec<_> = instances.into_iter().map(ListedVertex::of).collect();
        if self.json {
            return console::print_json(&entries);
        }
        // Specialisations of one family each have their own summary.
        entries.sort_by(|a, b| (a.family, &a.summary).cmp(&(b.family, &b.summary)));
        let families = entries.chunk_by(|a, b| a.family == b.family).map(|family| {
            let mut text = styled(STRONG, family[0].family) + "\n";
            for alike in family.chunk_by(|a, b| a.summary == b.summary) {
                if !alike[0].summary.is_empty() {
                    text += &format!("  {}\n", styled(FAINT, &alike[0].summary));
                }
                text.extend(alike.iter().map(|entry| format!("    {}\n", entry.name)));
            }
            text
        });
        console::print(&families.collect::<Vec<_>>().join("\n"))
    }
}
