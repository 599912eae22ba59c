//! `vertex export`.

use super::{choices::targets, console, failure::Failure};
use crate::{
    export,
    registry::{self, LookupError},
    target::Target,
    vertex::Instance,
};

/// Print a vertex as Poplar C++ with its body, or as a header for assembly
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  vertex export ReduceAdd --as cpp > ReduceAdd.cpp\n  \
                        vertex export ReduceAdd --as cpp --declaration > ReduceAdd.hpp\n  \
                        vertex export 'ReduceAdd<float,half,false,false>' --as asm --target ipu1 > ReduceAdd.h")]
pub(super) struct ExportArgs {
    /// The vertex, as `list` shows it. For C++, a name without arguments gives the whole family, and
    /// several names give one file
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// What to write
    #[arg(long = "as", value_name = "LANGUAGE")]
    language: Language,
    /// Leave the bodies out of the C++, for you to write. A header for assembly never has any
    #[arg(long)]
    declaration: bool,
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
            Language::Cpp if self.declaration => export::cpp(&self.instances()?, self.target)?,
            Language::Cpp => self.with_bodies()?,
            Language::Asm => {
                let header = |name: &String| Ok(export::asm(registry::find(name)?, self.target)?);
                self.names.iter().map(header).collect::<Result<Vec<_>, Failure>>()?.join("\n")
            }
        })
    }

    fn instances(&self) -> Result<Vec<&'static Instance>, LookupError> {
        Ok(self.names.iter().map(|name| one_or_family(name)).collect::<Result<Vec<_>, _>>()?.concat())
    }

    #[cfg(feature = "export")]
    fn with_bodies(&self) -> Result<String, Failure> {
        match export::codelets(&self.instances()?, self.target) {
            Ok(exported) => {
                exported.warnings.iter().for_each(|warning| console::complain(&format!("{}\n", warning.as_warning())));
                Ok(exported.text)
            }
            Err(export::ExportError::Refused(refusals)) => {
                refusals.iter().for_each(|refusal| console::complain(&format!("{refusal}\n")));
                Err(Failure::Faulted(format!(
                    "cannot export the body of {}; `--declaration` gives its class alone",
                    self.names.join(", ")
                )))
            }
            Err(error) => Err(error.into()),
        }
    }

    #[cfg(not(feature = "export"))]
    fn with_bodies(&self) -> Result<String, Failure> {
        self.instances()?;
        Err(Failure::Body(
            "to export bodies, build with `--features vertex-runtime/export`; `--declaration` gives the class alone",
        ))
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
