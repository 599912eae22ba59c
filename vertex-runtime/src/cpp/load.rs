//! Makes vertices of the classes in some files, under any declarations that they have in Rust.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use super::{
    agreement,
    body::Body,
    class::{Class, Skipped},
    declare,
    error::LoadError,
    program::Program,
    sources::Sources,
};
use crate::{
    finding::Source,
    registry,
    vertex::{CppFile, Instance},
};

/// The vertices that [`load`] has registered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// In order of name.
    pub instances: Vec<&'static Instance>,
    /// The vertex classes that cannot be emulated.
    pub skipped: &'static [Skipped],
}

/// What [`import`] has written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The text of a Rust module.
    pub declarations: String,
    /// The vertex classes that cannot be declared.
    pub skipped: &'static [Skipped],
}

/// Compiles `sources`, and registers each of their vertex classes by its name.
///
/// A class that has a Rust declaration of the same name takes on its contracts, and its place in the
/// [registry](crate::registry). A Rust body becomes its twin. If the two disagree, every binding of that name is
/// refused, and the other classes still run. A program reads a set of files only once.
///
/// # Errors
/// If there is no clang, a file cannot be read or does not compile, or two files have a class of one name.
pub fn load(sources: &Sources) -> Result<Loaded, LoadError> {
    static LOADED: Memo<Loaded> = Memo::new(Mutex::default);
    let loaded = remember(&LOADED, sources, || vertices(sources))?;
    registry::supersede(&loaded.instances);
    Ok(loaded)
}

/// The classes in `text`, as twins of their Rust bodies. They are not registered.
#[cfg(feature = "export")]
pub(crate) fn twins_in(text: &str) -> Result<Vec<&'static Instance>, LoadError> {
    // The file stays in the cache, so that a finding can point into it.
    let path = super::cache::Cache::open()?.entry(&text, "cpp", |path| super::cache::write(path, text))?;
    Ok(vertices(&Sources::default().file(path))?.instances)
}

fn vertices(sources: &Sources) -> Result<Loaded, LoadError> {
    let program = program(sources)?;
    let declared: HashMap<_, _> = registry::linked().map(|instance| (instance.name(), instance)).collect();
    let make = |class: &'static Class| {
        let declared = declared.get(&class.descriptor.name()).copied();
        let descriptor = declared.map_or(class.descriptor, Instance::descriptor);
        let refuse = |error: LoadError| Instance::refused(descriptor, class.kind, error.to_string().leak());
        &*Box::leak(Box::new(instance(program, class, declared).unwrap_or_else(refuse)))
    };
    let instances = program.classes.iter().map(make).collect();
    Ok(Loaded { instances, skipped: &program.skipped })
}

/// Rust declarations of the classes in `sources`, or of those whose names [match](registry::matching) `pattern`.
///
/// # Errors
/// As for [`load`], or if no class matches.
pub fn import(sources: &Sources, pattern: Option<&str>) -> Result<Imported, LoadError> {
    let program = program(sources)?;
    let is_chosen =
        |class: &&Class| pattern.is_none_or(|pattern| registry::is_match(pattern, &class.descriptor.name()));
    let classes: Vec<_> = program.classes.iter().filter(is_chosen).collect();
    if classes.is_empty() {
        return Err(program.lacks(pattern.unwrap_or("*")));
    }
    Ok(Imported { declarations: declare::declarations(&classes, sources), skipped: &program.skipped })
}

/// What `#[vertex]` makes of `cpp = file` and `cpp_flags(..)`, in the crate at `root`.
#[doc(hidden)]
pub const fn cpp_file(
    root: &'static str,
    file: &'static str,
    flags: &'static [&'static str],
    declared: &'static Instance,
) -> CppFile {
    CppFile::new(root, file, flags, declared, |file| load_declared(file).map_err(|error| error.to_string()))
}

fn load_declared(file: &CppFile) -> Result<Instance, LoadError> {
    // Findings name a file as briefly as they can, and a test runs in its crate's root.
    let root =
        Path::new(if std::env::current_dir().is_ok_and(|it| it == Path::new(file.root)) { "" } else { file.root });
    let sources = Sources::default().file(root.join(file.path));
    let program = program(&file.flags.iter().fold(sources, |sources, flag| sources.with_flag(flag, root)))?;
    let name = file.declared.name();
    let class = program.classes.iter().find(|class| class.descriptor.name() == name);
    instance(program, class.ok_or_else(|| program.lacks(&name))?, Some(file.declared))
}

fn instance(
    program: &'static Program,
    class: &'static Class,
    declared: Option<&'static Instance>,
) -> Result<Instance, LoadError> {
    let descriptor = declared.map_or(class.descriptor, Instance::descriptor);
    let differences =
        if declared.is_some() { agreement::differences(descriptor, class.descriptor) } else { Vec::new() };
    if !differences.is_empty() {
        let (name, declared, class) = (descriptor.name(), descriptor.location, class.descriptor.location);
        return Err(LoadError::Disagreement { name, declared, class, differences });
    }
    let (body, compute) = (Box::leak(Box::new(Body::new(program, class, descriptor))), &class.compute);
    let twin = declared.filter(|declared| declared.copies().is_some());
    Ok(Instance::foreign(descriptor, class.kind, compute.location, compute.returns_bool, body, twin))
}

fn program(sources: &Sources) -> Result<&'static Program, LoadError> {
    static PROGRAMS: Memo<&'static Program> = Memo::new(Mutex::default);
    remember(&PROGRAMS, sources, || {
        let program: &'static _ = Box::leak(Box::new(Program::compile(sources)?));
        program.units.iter().flat_map(|unit| unit.users.values()).for_each(Source::register);
        Ok(program)
    })
}

/// Each set of files has a lock of its own, so that threads wait only for a compilation that they need.
type Memo<T> = LazyLock<Mutex<HashMap<Sources, Arc<Mutex<Option<T>>>>>>;

fn remember<T: Clone>(
    memo: &Memo<T>,
    sources: &Sources,
    make: impl FnOnce() -> Result<T, LoadError>,
) -> Result<T, LoadError> {
    let entry = Arc::clone(memo.lock().unwrap_or_else(PoisonError::into_inner).entry(sources.clone()).or_default());
    let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
    match &*entry {
        Some(made) => Ok(made.clone()),
        None => Ok(entry.insert(make()?).clone()),
    }
}
