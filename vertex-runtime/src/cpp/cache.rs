//! The user's cache of compiled files. An entry is named after a digest of all that it depends on, and never changes.

use std::{
    env, fs,
    hash::{Hash, Hasher},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::error::LoadError;

#[derive(Clone, Debug)]
pub(super) struct Cache {
    directory: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Self, LoadError> {
        let chosen = env::var_os("VERTEX_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let Some(directory) = chosen.or_else(|| Some(dirs::cache_dir()?.join("vertex"))) else {
            let error = std::io::Error::other("there is no home directory, so set it to a directory of your own");
            return Err(LoadError::io("do without", "VERTEX_CACHE")(error));
        };
        let directory = std::path::absolute(&directory).map_err(LoadError::io("find the cache at", directory))?;
        fs::create_dir_all(&directory).map_err(LoadError::io("create the cache at", &directory))?;
        Ok(Self { directory })
    }

    pub fn path(&self, key: &impl Hash, extension: &str) -> PathBuf {
        self.directory.join(digest(key)).with_extension(extension)
    }

    /// The path of an entry. If there is none yet, `build` writes a file or a directory to the path that it is given.
    pub fn entry(
        &self,
        key: &impl Hash,
        extension: &str,
        build: impl FnOnce(&Path) -> Result<(), LoadError>,
    ) -> Result<PathBuf, LoadError> {
        let path = self.path(key, extension);
        if !path.exists() {
            self.replace(&path, build)?;
        }
        Ok(path)
    }

    /// Builds beside `path` and then renames, so that no other process or thread sees half of an entry.
    pub fn replace(&self, path: &Path, build: impl FnOnce(&Path) -> Result<(), LoadError>) -> Result<(), LoadError> {
        let scratch = tempfile::tempdir_in(&self.directory).map_err(LoadError::io("write to", &self.directory))?;
        let built = scratch.path().join("entry");
        build(&built)?;
        match fs::rename(built, path) {
            // Someone else has built the same directory meanwhile.
            Err(_) if path.is_dir() => Ok(()),
            renamed => renamed.map_err(LoadError::io("write", path)),
        }
    }
}

pub(super) fn write(path: &Path, text: &str) -> Result<(), LoadError> {
    fs::write(path, text).map_err(LoadError::io("write", path))
}

/// 32 hexadecimal digits that stand for `value`.
pub(super) fn digest(value: &impl Hash) -> String {
    struct Sha(Sha256);

    impl Hasher for Sha {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("the whole digest is taken from the field")
        }
    }

    let mut hasher = Sha(Sha256::new());
    value.hash(&mut hasher);
    hasher.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
