//! The stand-ins for the Poplar SDK's headers, which are embedded in the program.

use std::{fs, path::PathBuf};

use super::{
    cache::{self, Cache},
    error::LoadError,
};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("include/", $name)))),*] };
}

const HEADERS: &[(&str, &str)] = embedded![
    "ipu_builtins.h",
    "ipu_intrinsics",
    "ipu_memory_intrinsics",
    "ipu_vector_math",
    "ipudef.h",
    "poplar/AvailableVTypes.h",
    "poplar/IeeeHalf.hpp",
    "poplar/QuarterFloat.hpp",
    "poplar/StackSizeDefs.hpp",
    "poplar/TileConstants.hpp",
    "poplar/Vertex.hpp",
    "print.h",
    "vertex_half.hpp",
    "vertex_prelude.hpp",
];

/// The SDK's other headers, each with the one of ours that has its contents.
const ALIASES: &[(&str, &str)] = &[
    ("StackSizeDefs.hpp", "poplar/StackSizeDefs.hpp"),
    ("colossus/tilearch.h", "poplar/TileConstants.hpp"),
    ("colossus/tileimplconsts.h", "poplar/TileConstants.hpp"),
    ("poplar/Alignment.hpp", "poplar/Vertex.hpp"),
    ("poplar/FieldTypes.hpp", "poplar/Vertex.hpp"),
    ("poplar/HalfFloat.hpp", "poplar/Vertex.hpp"),
    ("poplar/Loops.hpp", "poplar/Vertex.hpp"),
    ("poplar/VectorTypes.hpp", "poplar/Vertex.hpp"),
];

/// The directory that has them.
pub(super) fn install(cache: &Cache) -> Result<PathBuf, LoadError> {
    cache.entry(&(HEADERS, ALIASES), "include", |directory| {
        for folder in ["colossus", "poplar"] {
            fs::create_dir_all(directory.join(folder)).map_err(LoadError::io("create", directory))?;
        }
        HEADERS.iter().try_for_each(|(name, text)| cache::write(&directory.join(name), text))?;
        ALIASES.iter().try_for_each(|(name, ours)| cache::write(&directory.join(name), &format!("#include <{ours}>\n")))
    })
}
