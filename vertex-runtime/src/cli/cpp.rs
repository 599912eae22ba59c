//! The flags that load C++, and `vertex import`.

use std::path::PathBuf;

use super::{
    console::{self, WARNING, styled},
    failure::Failure,
};
use crate::{
    cpp::{self, Skipped, Sources},
    vertex::Instance,
};

#[derive(clap::Args)]
struct CompilerFlags {
    /// A directory in which to look for headers
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Leave a macro undefined. `-U __IPU__` chooses the code for Poplar's CPU target
    #[arg(short = 'U', value_name = "NAME")]
    undefine: Vec<String>,
}

impl CompilerFlags {
    fn sources(&self, files: &[PathBuf]) -> Sources {
        let sources = self.include.iter().fold(files.iter().fold(Sources::default(), Sources::file), Sources::include);
        let sources = self.define.iter().fold(sources, |sources, definition| sources.define(definition));
        self.undefine.iter().fold(sources, |sources, name| sources.undefine(name))
    }

    /// The flags that say the same again.
    fn words(&self) -> impl Iterator<Item = String> {
        let includes = self.include.iter().map(|directory| format!("-I{}", directory.display()));
        let macros =
            self.define.iter().map(|it| format!("-D{it}")).chain(self.undefine.iter().map(|it| format!("-U{it}")));
        includes.chain(macros)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "C++")]
#[command(mut_group("CompilerFlags", |group| group.requires("cpp")))]
pub(super) struct CppFlags {
    /// A Poplar C++ file. Its classes become vertices, and take the place of Rust bodies of the same names
    #[arg(long, value_name = "FILE")]
    cpp: Vec<PathBuf>,
    #[command(flatten)]
    compiler: CompilerFlags,
}

impl CppFlags {
    /// Registers the files' vertices, and gives them. `None` if there are no files.
    pub fn load(&self) -> Result<Option<Vec<&'static Instance>>, Failure> {
        if self.cpp.is_empty() {
            return Ok(None);
        }
        let loaded = cpp::load(&self.compiler.sources(&self.cpp))?;
        warn(loaded.skipped);
        Ok(Some(loaded.instances))
    }

    /// The flags that load the same again.
    pub fn words(&self) -> Vec<String> {
        self.cpp.iter().map(|file| format!("--cpp={}", file.display())).chain(self.compiler.words()).collect()
    }
}

fn warn(skipped: &[Skipped]) {
    skipped.iter().for_each(|class| console::complain(&format!("{}: {class}", styled(WARNING, "warning"))));
}

/// Print a Rust declaration of each class in a Poplar C++ file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  vertex import scale.cpp > src/scale.rs\n  vertex import reduce.cpp 'Reduce*half' -I include"
)]
pub(super) struct ImportArgs {
    /// The file, from the root of the crate that the declarations are for
    file: PathBuf,
    /// Part of a name, in any case, with * for any text
    pattern: Option<String>,
    #[command(flatten)]
    compiler: CompilerFlags,
}

impl ImportArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let imported = cpp::import(&self.compiler.sources(std::slice::from_ref(&self.file)), self.pattern.as_deref())?;
        warn(imported.skipped);
        console::print(&imported.declarations)
    }
}
