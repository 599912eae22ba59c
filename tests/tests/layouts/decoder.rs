//! Reads vertex state as an assembly codelet would. It shares nothing with the runtime's own decoder.

use vertex_runtime::prelude::*;

/// A copy of all of a tile's memory.
pub struct Dump {
    pub base: u32,
    pub bytes: Vec<u8>,
}

/// An address, and a length if the layout stores one.
pub type Vector = (u32, Option<u32>);

/// The layouts that hardware has.
#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    Span,
    ShortSpan,
    One,
    Scaled32,
    Scaled64,
    Scaled128,
}

#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Flat(Pointer),
    Nested(Pointer, Pointer),
    DeltaN,
    /// With the logarithm of its rows' alignment.
    DeltaNElements(u32),
}

impl Dump {
    pub fn of(tile: &Tile) -> Self {
        Self { base: tile.target().memory().start, bytes: tile.dump() }
    }

    fn u16(&self, address: u32) -> u32 {
        let at = (address - self.base) as usize;
        u32::from(self.bytes[at]) + 256 * u32::from(self.bytes[at + 1])
    }

    fn u32(&self, address: u32) -> u32 {
        self.u16(address) + 65_536 * self.u16(address + 2)
    }

    /// What is at `at`, and how many bytes it takes.
    fn pointer(&self, pointer: Pointer, at: u32) -> (Vector, u32) {
        match pointer {
            Pointer::Span => ((self.u32(at), Some(self.u32(at + 4))), 8),
            Pointer::ShortSpan => ((self.u32(at) & 0xF_FFFF, Some(self.u32(at) >> 20)), 4),
            Pointer::One => ((self.u32(at), None), 4),
            Pointer::Scaled32 => ((self.base + 4 * self.u16(at), None), 2),
            Pointer::Scaled64 => ((8 * self.u16(at), None), 2),
            Pointer::Scaled128 => ((16 * self.u16(at), None), 2),
        }
    }

    /// The field at `at`, or each of its rows. `rows` is used only if the layout does not store their number.
    pub fn field(&self, encoding: Encoding, at: u32, rows: u32) -> Vec<Vector> {
        let entries = |table: u32, count: u32| (0..count).map(move |row| self.u32(table + 4 * row));
        match encoding {
            Encoding::Flat(pointer) => vec![self.pointer(pointer, at).0],
            Encoding::Nested(outer, inner) => {
                let ((mut entry, count), _) = self.pointer(outer, at);
                let next = |_| {
                    let (row, bytes) = self.pointer(inner, entry);
                    entry += bytes;
                    row
                };
                (0..count.unwrap_or(rows)).map(next).collect()
            }
            Encoding::DeltaN => {
                let (base, count) = (self.u32(at) & 0xF_FFFF, self.u32(at) >> 20);
                let ((table, _), _) = self.pointer(Pointer::Scaled32, at + 4);
                entries(table, count).map(|entry| (base + (entry & 0x3_FFFF), Some(entry >> 18))).collect()
            }
            Encoding::DeltaNElements(log) => {
                let (first, second) = (self.u32(at), self.u32(at + 4));
                let (base, table) = (first & 0xFF_FFFF, second & 0xFF_FFFF);
                let (count, offsets) = (256 * (first >> 24) + (second >> 24), 1 << (21 - log));
                entries(table, count).map(|entry| (base + ((entry % offsets) << log), Some(entry / offsets))).collect()
            }
        }
    }
}
