//! Finds the vertices that a command is about, among those that are linked and those in the files that it names.

use super::failure::Failure;
use crate::{
    registry::{self, LookupError},
    vertex::Instance,
};

#[derive(clap::Args)]
pub(super) struct Selection {
    #[cfg(feature = "cpp")]
    #[command(flatten)]
    cpp: super::cpp::CppFlags,
}

impl Selection {
    /// The vertices of the files, if there are files.
    fn load(&self) -> Result<Option<Vec<&'static Instance>>, Failure> {
        #[cfg(feature = "cpp")]
        return self.cpp.load();
        #[cfg(not(feature = "cpp"))]
        Ok(None)
    }

    /// The flags that load the same files again.
    pub fn words(&self) -> Vec<String> {
        #[cfg(feature = "cpp")]
        return self.cpp.words();
        #[cfg(not(feature = "cpp"))]
        Vec::new()
    }

    /// With files, the name must be that of a class of theirs, so that a Rust body is never run in its place.
    pub fn find(&self, name: &str) -> Result<&'static Instance, Failure> {
        let instance = match self.load()? {
            Some(loaded) => find_among(name, &loaded)?,
            None => registry::find(name)?,
        };
        instance.runnable().map_err(Failure::Body)
    }

    /// With files, only their vertices are taken.
    pub fn matching(&self, pattern: Option<&str>) -> Result<Vec<&'static Instance>, Failure> {
        Ok(match (self.load()?, pattern) {
            (Some(loaded), None) => loaded,
            (Some(loaded), Some(pattern)) => {
                let matching: Vec<_> =
                    loaded.iter().copied().filter(|it| registry::is_match(pattern, &it.name())).collect();
                if matching.is_empty() { vec![find_among(pattern, &loaded)?] } else { matching }
            }
            (None, pattern) => pattern.map_or_else(registry::all, registry::matching)?,
        })
    }
}

fn find_among(name: &str, loaded: &[&'static Instance]) -> Result<&'static Instance, Failure> {
    let names: Vec<_> = loaded.iter().map(|instance| instance.name()).collect();
    let meant = match registry::find(name) {
        Ok(instance) => vec![instance.name()],
        Err(LookupError::Ambiguous { candidates, .. }) => candidates,
        Err(_) => Vec::new(),
    };
    match (0..loaded.len()).filter(|&at| meant.contains(&names[at])).collect::<Vec<_>>()[..] {
        [only] => Ok(loaded[only]),
        _ => Err(Failure::NotInFiles { name: name.to_owned(), names }),
    }
}
