//! The chips that can be emulated, and the address space of one tile on each.

use std::{fmt, ops::Range, str::FromStr};

/// Worker threads on a tile.
pub const WORKERS: usize = 6;

/// Bytes that a tile stores at once. A narrower store loads the word, merges and stores it back.
pub(crate) const WORD: u32 = 4;

/// A generation of IPU.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// assert_eq!(Target::Ipu2.tiles(), 1472);
/// assert_eq!(Tile::new(Target::Ipu1).target().tile_bytes(), 256 << 10);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Target {
    /// Colossus Mk1: 1,216 tiles of 256 KiB.
    Ipu1,
    /// Colossus Mk2: 1,472 tiles of 624 KiB.
    #[default]
    Ipu2,
    /// Mk2 with quarter-precision hardware.
    Ipu21,
}

impl Target {
    /// Every target, oldest first.
    pub const ALL: [Self; 3] = [Self::Ipu1, Self::Ipu2, Self::Ipu21];

    /// The name that Poplar and the command line use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ipu1 => "ipu1",
            Self::Ipu2 => "ipu2",
            Self::Ipu21 => "ipu21",
        }
    }

    /// Tiles on one chip.
    pub const fn tiles(self) -> usize {
        match self {
            Self::Ipu1 => 1216,
            Self::Ipu2 | Self::Ipu21 => 1472,
        }
    }

    /// The addresses of a tile's memory.
    pub const fn memory(self) -> Range<u32> {
        match self {
            Self::Ipu1 => 0x4_0000..0x8_0000,
            Self::Ipu2 | Self::Ipu21 => 0x4_C000..0xE_8000,
        }
    }

    /// The addresses of region 1, the only memory that 128-bit loads can read. Region 0 is all below it.
    pub const fn interleaved(self) -> Range<u32> {
        let start = match self {
            Self::Ipu1 => 0x6_0000,
            Self::Ipu2 | Self::Ipu21 => 0x8_0000,
        };
        start..self.memory().end
    }

    /// Bytes of memory on one tile.
    pub const fn tile_bytes(self) -> usize {
        (self.memory().end - self.memory().start) as usize
    }

    /// The region that holds `address`.
    pub const fn region_at(self, address: u32) -> Range<u32> {
        let interleaved = self.interleaved();
        if address < interleaved.start { self.memory().start..interleaved.start } else { interleaved }
    }

    /// The memory element that holds `address`: 16 KiB in region 0, and 32 KiB in region 1.
    pub const fn element_at(self, address: u32) -> Range<u32> {
        let bytes = if address < self.interleaved().start { 16 << 10 } else { 32 << 10 };
        let start = address / bytes * bytes;
        start..start + bytes
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("no target is named `{name}`: use ipu1, ipu2 or ipu21"))
    }
}
