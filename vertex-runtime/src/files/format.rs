//! The formats that hold named arrays.

use std::{io, path::Path};

use super::{
    array::{Array, Kept, NamedArray},
    error::invalid,
    npz, safetensors,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Npz,
    Safetensors,
}

impl Format {
    /// A name without an extension, such as that of a pipe, is taken for an .npz.
    pub fn of(path: &Path) -> io::Result<Self> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("npz") => Ok(Self::Npz),
            Some("safetensors") => Ok(Self::Safetensors),
            Some("npy") => Err(invalid(
                "a .npy file holds one array, with no name: use .npz or .safetensors, or read it with --set FIELD=@FILE",
            )),
            Some(_) => Err(invalid("its name must end in .npz or .safetensors")),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> io::Result<Vec<(String, Array)>> {
        match self {
            Self::Npz => npz::decode(bytes),
            Self::Safetensors => safetensors::decode(bytes),
        }
    }

    pub fn encode(self, entries: &[NamedArray<'_>], kept: Option<Kept<'_>>) -> io::Result<Vec<u8>> {
        match self {
            Self::Npz => npz::encode(entries, kept),
            Self::Safetensors => safetensors::encode(entries, kept),
        }
    }
}
