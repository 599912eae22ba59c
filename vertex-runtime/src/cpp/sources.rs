//! The files to load, and how to compile them.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// C++ files that are loaded together, and may call each other's functions.
///
/// `__IPU__` and `__POPC__` are defined and `__IPU_ARCH_VERSION__` is 2, unless the macros here say otherwise.
///
/// The [module](super) has an example.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sources {
    pub(super) files: Vec<PathBuf>,
    pub(super) includes: Vec<PathBuf>,
    /// clang's `-D` and `-U` arguments, in order.
    macros: Vec<String>,
}

impl Sources {
    /// Adds a file.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// Adds a directory in which to look for headers, as `-I` does.
    #[must_use]
    pub fn include(mut self, directory: impl Into<PathBuf>) -> Self {
        self.includes.push(directory.into());
        self
    }

    /// Defines a macro from `NAME` or `NAME=VALUE`, as `-D` does.
    #[must_use]
    pub fn define(mut self, definition: &str) -> Self {
        self.macros.push(format!("-D{definition}"));
        self
    }

    /// Leaves a macro undefined, as `-U` does.
    #[must_use]
    pub fn undefine(mut self, name: &str) -> Self {
        self.macros.push(format!("-U{name}"));
        self
    }

    /// Adds one item of a declaration's `cpp_flags`: a `-I`, `-D` or `-U`, or else a file. Paths start from `root`.
    pub(super) fn with_flag(self, flag: &str, root: &Path) -> Self {
        match flag.split_at_checked(2) {
            Some(("-I", directory)) => self.include(root.join(directory)),
            Some(("-D", definition)) => self.define(definition),
            Some(("-U", name)) => self.undefine(name),
            _ => self.file(root.join(flag)),
        }
    }

    /// The `cpp_flags` of a declaration whose `cpp` is the file at `position`.
    pub(super) fn flags_for(&self, position: usize) -> Vec<String> {
        let others =
            self.files.iter().filter(|&file| *file != self.files[position]).map(|file| file.display().to_string());
        let includes = self.includes.iter().map(|directory| format!("-I{}", directory.display()));
        others.chain(includes).chain(self.macros.iter().cloned()).collect()
    }

    /// The arguments for clang's preprocessor.
    pub(super) fn arguments(&self) -> Vec<OsString> {
        let includes = self.includes.iter().flat_map(|directory| ["-I".into(), directory.into()]);
        // A `-D` with nothing after it would take the next argument for its own.
        let macros = self.macros.iter().flat_map(|flag| [flag[..2].into(), flag[2..].into()]);
        includes.chain(macros).collect()
    }
}
