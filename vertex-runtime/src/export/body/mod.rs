//! Translates the bodies of vertices from Rust to C++.
//!
//! | Step | Module |
//! |---|---|
//! | Parse the files that `#[vertex]` has embedded, and index their items | `files`, `items` |
//! | Find an instantiation's struct and its `compute` | `declaration` |
//! | Resolve the names of a function and infer its types, against the one table of what exports | `check`, `table` |
//! | Write it as C++, and each function that it calls in the same way | `write` |
//! | Gather the support code that the result uses | `support` |

mod check;
mod declaration;
mod evaluate;
mod files;
mod items;
mod layout;
mod support;
pub(super) mod table;
mod tree;
mod types;
mod write;

use self::{
    declaration::Declaration,
    files::{File, Problem},
    items::Items,
    write::{Class, OWN, Unit},
};
use super::{Remark, cpp::Definition};
use crate::vertex::Instance;

/// The C++ of some instantiations' bodies.
pub(super) struct Translation {
    /// The support code, and the user's helpers, types and constants.
    pub shared: String,
    /// One for each instantiation.
    pub bodies: Vec<Definition>,
    pub warnings: Vec<Remark>,
    /// The identity of each entry of the table that was used.
    pub entries: Vec<String>,
}

/// Parsing and translating recurse as deeply as the code is nested, which rustc has done on a stack of 8 MiB or more.
const STACK_BYTES: usize = 256 << 20;

/// The error has every refusal.
pub(super) fn translate(instances: &[&'static Instance]) -> Result<Translation, Vec<Remark>> {
    // The parser keeps the text of each file for as long as its thread lives.
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || translate_here(instances));
        thread.map_or_else(
            |_| translate_here(instances),
            |it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    })
}

fn translate_here(instances: &[&'static Instance]) -> Result<Translation, Vec<Remark>> {
    let files = File::all();
    let items = Items::new(&files);
    let declarations: Vec<_> = instances.iter().map(|instance| Declaration::find(&items, instance)).collect();
    let (mut unit, mut bodies) = (Unit::new(&items), Vec::new());
    let (mut refusals, mut warnings) = (Vec::new(), Vec::new());
    for (instance, declaration) in instances.iter().zip(&declarations) {
        let at_vertex = |message: String, remedy: String| Remark {
            location: instance.descriptor().location,
            message,
            remedy,
            excerpt: None,
        };
        match declaration {
            Some(Ok(declaration)) => {
                let mut class = Class::new(declaration);
                match class.compute(&mut unit) {
                    Ok(compute) => bodies.push(Definition { methods: class.methods, compute }),
                    Err(problem) => unit.notes.problems.push(problem),
                }
            }
            Some(Err(problem)) => unit.notes.problems.push(problem.clone()),
            None if instance.copies().is_some() => refusals.push(at_vertex(
                "the text of this vertex is not in a source file as it is compiled".to_owned(),
                "write its struct and its `impl` out in a `.rs` file, outside any macro".to_owned(),
            )),
            None => refusals.push(at_vertex(
                "this vertex has no body in Rust".to_owned(),
                "give it an `impl` with a `compute`".to_owned(),
            )),
        }
        let remark = |problem: Problem| match files.iter().find(|file| file.has(problem.span)) {
            Some(file) => file.remark(problem),
            None => at_vertex(problem.message, problem.remedy),
        };
        refusals.extend(unit.notes.problems.drain(..).map(remark));
        warnings.extend(unit.warnings.drain(..).map(remark));
    }
    if !refusals.is_empty() {
        return Err(in_order(refusals));
    }
    let entries = unit.notes.entries.iter().map(|entry| entry.identity()).collect();
    Ok(Translation { shared: shared(&unit, &bodies), bodies, warnings: in_order(warnings), entries })
}

/// One remark for each place, although several instantiations may have reached it.
fn in_order(mut remarks: Vec<Remark>) -> Vec<Remark> {
    remarks.sort_by_key(|remark| (remark.location.file, remark.location.line, remark.location.column));
    remarks.dedup_by_key(|remark| remark.location);
    remarks
}

fn shared(unit: &Unit<'_>, bodies: &[Definition]) -> String {
    let of_classes = bodies.iter().flat_map(|body| body.methods.iter().chain([&body.compute]));
    let mut text = support::used_by(unit.definitions.iter().chain(of_classes), &unit.pieces);
    if !unit.capitals.is_empty() {
        text += "\n// A system header may have macros of these names.\n";
        text.extend(unit.capitals.iter().map(|name| format!("#undef {name}\n")));
    }
    if !unit.definitions.is_empty() {
        text += &format!(
            "\nnamespace {{\nnamespace {OWN} {{\n\n{}\n\n}} // namespace {OWN}\n}} // namespace\n",
            unit.definitions.join("\n\n")
        );
    }
    text
}
