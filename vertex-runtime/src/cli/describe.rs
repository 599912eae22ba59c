//! `vertex describe`.

use std::collections::BTreeMap;

use super::{
    choices::targets,
    console::{self, FAINT, STRONG, columns, styled},
    description::{Description, FieldDescription, PlacementDescription},
    failure::Failure,
    selection::Selection,
};
use crate::target::Target;

pub(super) const ASSEMBLY_NOTE: &str = "Hardware would run assembly in place of this body, and may round differently.";

/// Show a vertex's fields, vertex state and contracts
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  vertex describe LayerNormApply\n  \
                        vertex describe 'ReduceAdd<f32, f16, false, false>' --target ipu1 --json")]
pub(super) struct DescribeArgs {
    /// The vertex, as `list` shows it. The namespace is optional
    name: String,
    /// The chip, which decides the compact layouts
    #[arg(long, default_value_t, value_parser = targets())]
    target: Target,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    selection: Selection,
}

impl DescribeArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let description = Description::of(self.selection.find(&self.name)?, self.target);
        if self.json { console::print_json(&description) } else { console::print(&page(&description)) }
    }
}

fn page(vertex: &Description) -> String {
    let title = format!("{}, a {}\n", styled(STRONG, &vertex.name), vertex.kind);
    let assembly = if vertex.assembly { format!("{ASSEMBLY_NOTE}\n") } else { String::new() };
    let cycles = vertex.cycles.map_or("unknown".to_owned(), |formula| format!("estimated as {formula}"));
    let mut facts = vec![
        ("declared", vertex.location.to_string()),
        ("symbol", vertex.symbol.clone()),
        ("state", format!("{} bytes on {}, aligned to {}", vertex.state_bytes, vertex.target, vertex.state_align)),
        ("cycles", cycles),
    ];
    facts.extend(vertex.requires.iter().map(|&requirement| ("requires", requirement.to_owned())));
    facts.extend(vertex.constraints.iter().map(|constraint| ("constraint", constraint.clone())));
    facts.extend(levels(&vertex.levels).map(|levels| ("findings", levels)));
    facts.extend(vertex.unavailable.iter().map(|mistake| ("cannot run", mistake.to_string())));
    let facts: Vec<_> = facts.into_iter().map(|(label, fact)| [styled(FAINT, label), fact]).collect();

    let mut table = vec![["offset", "bytes", "field", "type", "layout"].map(|heading| styled(FAINT, heading))];
    table.extend(vertex.fields.iter().map(|field| {
        let layouts = [&field.edge, &field.rows].into_iter().flatten().filter_map(|placement| placement.layout);
        let (offset, bytes) = (format!("{:>6}", field.offset), format!("{:>5}", field.bytes));
        [offset, bytes, styled(STRONG, field.name), field.r#type.clone(), layouts.collect::<Vec<_>>().join(" of ")]
    }));
    let table = if vertex.fields.is_empty() { String::new() } else { columns("", &table) };

    let parts = [title + &indented("", vertex.doc) + &assembly, columns("", &facts), table];
    let parts = parts.into_iter().chain(vertex.fields.iter().map(details)).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n")
}

fn details(field: &FieldDescription) -> String {
    let mut lines = Vec::new();
    match (&field.edge, &field.rows) {
        (Some(edge), Some(rows)) => {
            lines.extend([("table", placement(edge, "rows")), ("each row", placement(rows, "elements"))])
        }
        (Some(edge), None) => lines.push(("data", placement(edge, "elements"))),
        _ => {}
    }
    lines.extend(field.range.map(|(least, greatest)| ("range", format!("{least} to {greatest}"))));
    lines.extend(field.values.map(|values| ("values", values.to_owned())));
    lines.extend(levels(&field.levels).map(|levels| ("findings", levels)));
    let lines: Vec<_> = lines.into_iter().map(|(label, line)| [styled(FAINT, label), line]).collect();
    let body = indented("  ", field.doc) + &columns("  ", &lines);
    if body.is_empty() { body } else { format!("{}\n{body}", styled(STRONG, field.name)) }
}

fn placement(placement: &PlacementDescription, unit: &str) -> String {
    let resolved = placement.declared_layout.zip(placement.layout).filter(|(declared, layout)| declared != layout);
    let parts = [
        placement.len.map(|len| format!("len = {len}")),
        resolved.map(|(declared, layout)| format!("{declared} is {layout} here")),
        Some(format!("aligned to {}", placement.align)),
        placement.interleaved.then(|| "interleaved".to_owned()),
        placement.max_len.map(|most| format!("at most {most} {unit}")),
        placement.reach.map(|end| format!("below {end:#x}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn levels(levels: &BTreeMap<&str, &str>) -> Option<String> {
    let each: Vec<_> = levels.iter().map(|(kind, level)| format!("{level}({kind})")).collect();
    (!each.is_empty()).then(|| each.join(", "))
}

fn indented(indent: &str, text: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n").collect()
}
