//! A set of files that has been through clang's front end, and the classes in it.

use std::collections::HashMap;

use super::{
    class::{Class, Skipped},
    discover,
    error::LoadError,
    sources::Sources,
    toolchain::Toolchain,
    unit::Unit,
};
use crate::registry::listed;

#[derive(Debug)]
pub(super) struct Program {
    pub sources: Sources,
    pub toolchain: Toolchain,
    pub units: Vec<Unit>,
    /// In order of name.
    pub classes: Vec<Class>,
    pub skipped: Vec<Skipped>,
}

impl Program {
    pub fn compile(sources: &Sources) -> Result<Self, LoadError> {
        let toolchain = Toolchain::find()?;
        let units = sources.files.iter().map(|file| toolchain.unit(file, sources)).collect::<Result<Vec<_>, _>>()?;
        let (mut named, mut skipped) = (HashMap::<_, Class>::new(), Vec::new());
        for found in units.iter().enumerate().flat_map(|(position, unit)| discover::classes(unit, position)) {
            let Ok(class) = found.map_err(|class| skipped.push(class)) else { continue };
            let (name, location) = (class.descriptor.name(), class.descriptor.location);
            // One name is met again in a header that two files include, and for `char` beside `signed char`.
            match named.get(&name) {
                Some(first) if first.unit != class.unit && first.compute.location != class.compute.location => {
                    return Err(LoadError::Duplicate { name, first: first.descriptor.location, second: location });
                }
                Some(_) => {}
                None => _ = named.insert(name, class),
            }
        }
        let mut classes: Vec<_> = named.into_values().collect();
        classes.sort_by_cached_key(|class| (class.descriptor.family, class.descriptor.name()));
        Ok(Self { sources: sources.clone(), toolchain, units, classes, skipped })
    }

    /// The error for a name or a pattern that none of its classes has.
    pub fn lacks(&self, name: &str) -> LoadError {
        let names: Vec<_> = self.classes.iter().map(|class| class.descriptor.name()).collect();
        let skipped: String = self.skipped.iter().map(|class| format!("\n{class}")).collect();
        let (name, path) = (name.to_owned(), self.sources.files.first().cloned().unwrap_or_default());
        LoadError::Missing { name, path, others: listed("; it has:", &names) + &skipped }
    }
}
