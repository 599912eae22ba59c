//! Exported bodies, held against the Rust that they were made from. These need clang.

mod cases;
mod clang;
mod compilers;
mod refusals;
mod twins;

#[path = "../../../codelets/benches/plain_loops/cases/mod.rs"]
mod plain_loops;

#[expect(dead_code, reason = "only their vertices are wanted")]
#[path = "../../../codelets/examples"]
mod examples {
    #[path = "lattice_boltzmann/vertices.rs"]
    mod lattice_boltzmann;
    #[path = "matrix_vector/program.rs"]
    mod matrix_vector;
    #[path = "stencil/program.rs"]
    mod stencil;
    #[path = "suffix_sums/program.rs"]
    mod suffix_sums;
}

use codelets as _;
use vertex_runtime::{export, prelude::*, registry, vertex::Instance};

/// The instantiations that are declared in files whose paths have `folder` in them.
fn declared_in(folder: &str) -> Vec<&'static Instance> {
    let all = registry::all().unwrap().into_iter().map(|instance| instance.twin().unwrap_or(instance));
    let mut chosen: Vec<_> = all.filter(|instance| instance.descriptor().location.file.contains(folder)).collect();
    chosen.sort_by_key(|instance| instance.descriptor().family);
    chosen
}

/// The library, less what needs a supervisor, random numbers or quarters.
fn library() -> Vec<&'static Instance> {
    let mut library = declared_in("codelets/src");
    library.retain(|instance| !["Supervisor", "Uniform", "quarter"].iter().any(|word| instance.name().contains(word)));
    library
}

fn exported(instances: &[&'static Instance]) -> export::Codelets {
    export::codelets(instances, Target::Ipu2).unwrap_or_else(|error| panic!("{error}"))
}
