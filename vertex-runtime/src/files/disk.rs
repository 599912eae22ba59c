//! Reading a file of bounded size, and replacing one whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use super::error::{MAX_FILE_BYTES, too_big};

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit) = (File::open(path)?, MAX_FILE_BYTES as u64);
    let (stated, mut bytes) = (file.metadata()?.len(), Vec::new());
    // A pipe reports a length of 0, so the read is limited as well.
    if stated > limit || file.take(limit + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        return Err(too_big("it has"));
    }
    Ok(bytes)
}

/// Writes beside `path`, and renames. A file that is there keeps its permissions, and a link to it stays a link.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, permissions) = match fs::metadata(path) {
        // A rename would put a file in the place of the device or the pipe.
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
        Err(_) => (std::path::absolute(path)?, None),
    };
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(&path)?;
    Ok(())
}
