//! `vertex export`.

use super::{choices::targets, console, failure::Failure};
use crate::{
    export,
    registry::{self, LookupError},
    target::Target,
    vertex::Instance,
};

/// Print a declaration as a Poplar C++ class, or as a header for assembly
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  vertex export ReduceAdd --as cpp > ReduceAdd.hpp\n  \
                        vertex export 'ReduceAdd<float,half,false,false>' --as asm --target ipu1 > ReduceAdd.h")]
pub(super) struct ExportArgs {
    /// The vertex, as `list` shows it. For C++, a name without arguments gives the whole family
    name: String,
    /// What to write
    #[arg(long = "as", value_name = "LANGUAGE")]
    language: Language,
    /// The chip, which decides the offsets
    #[arg(long, default_value_t, value_parser = targets())]
    target: Target,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Cpp,
    Asm,
}

impl ExportArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        console::print(&match self.language {
            Language::Cpp => export::cpp(&one_or_family(&self.name)?, self.target)?,
            Language::Asm => export::asm(registry::find(&self.name)?, self.target)?,
        })
    }
}

fn one_or_family(name: &str) -> Result<Vec<&'static Instance>, LookupError> {
    registry::find(name).map(|instance| vec![instance]).or_else(|miss| {
        let ending = format!("::{}", name.trim().trim_start_matches("::"));
        let mut family = registry::all()?;
        family.retain(|instance| format!("::{}", instance.descriptor().family).ends_with(&ending));
        if family.is_empty() { Err(miss) } else { Ok(family) }
    })
}
