//! The name of the running program, for examples and commands to replay.

use std::path::Path;

/// The name that the program was started by, which is not `vertex` in a user's own crate.
pub(super) fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("vertex".into(), |name| name.to_string_lossy().into_owned())
}
